"""The optional libraries."""

import importlib.util

from tmvacv.errors import InputError


def require(module: str, what: str, place: str = "", *, package: str = "") -> None:
    """Refuse `what` if the module is not installed. It is not imported, which may take seconds.

    package: what to install, if that has another name.
    """
    if not importlib.util.find_spec(module):
        raise InputError(f'{what}; install "{package or module}" with conda or pip', place)
