"""Inputs of extreme magnitude, such as a raw matrix element.

TMVA's matrices and histograms have fixed thresholds. They ignore or misread such an input without a word.
"""

import numpy as np

from tmvacv.engines.engine import Engine
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array

_FLOAT_WIDTHS = 1e-37, 1e38  # a float holds such a width, and its inverse
_ORDINARY_WIDTHS = 1e-6, 1e10
# By what first meets the input. Those that go by its order must keep a huge range: it may be a placeholder's.
_SAFE_WIDTHS = {
    "N": (_FLOAT_WIDTHS[0], float(np.finfo(np.float32).max)),
    "BDT": (_FLOAT_WIDTHS[0], np.inf),
    **dict.fromkeys("GU", (_ORDINARY_WIDTHS[0], np.inf)),
}
_LARGEST_OFFSET = 20  # from zero, in widths; TMVA's LD and Likelihood lose their precision beyond it


def columns_to_rescale(engine: Engine, setting: Setting, extremes: Array) -> tuple[int, ...]:
    """The inputs that must be brought to the range from −1 to 1, before the VarTransform if there is one."""
    if not (setting.steps or engine.needs_moderate_inputs):
        return ()
    lows, highs = extremes.astype(np.float64)
    columns = []
    for j, (low, high) in enumerate(zip(lows, highs, strict=True)):
        first = next((step.letter for step in setting.steps if not step.columns or j in step.columns), setting.kind)
        least, most = _SAFE_WIDTHS.get(first, _ORDINARY_WIDTHS)
        is_off_centre = first in ("LD", "Likelihood") and abs(low) > _LARGEST_OFFSET * (high - low)
        if is_off_centre or not least <= high - low <= most:
            columns.append(j)
    return tuple(columns)


def float_ranges(x: Array) -> tuple[Array, Array]:
    """Each column's range, changed where TMVA's normalisation would overflow with it."""
    low = x.min(axis=0).astype(np.float64)
    width = x.max(axis=0) - low
    low = np.where(width > _FLOAT_WIDTHS[1], np.clip(0, low, low + width), low)
    return low, low + np.clip(width, *_FLOAT_WIDTHS)
