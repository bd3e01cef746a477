"""Loads this Python's own C++ library, before any other package can load another.

A process gets only one. In a conda environment a wheel from pip, such as awkward's, takes the system's, which may be
too old for ROOT; ROOT then ends the process as it starts.
"""

import contextlib
import ctypes

with contextlib.suppress(OSError):  # not Linux
    ctypes.CDLL("libstdc++.so.6")
