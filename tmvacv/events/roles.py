"""What a column's name, or its values, suggest that it is for."""

import re

import numpy as np

from tmvacv.support.values import Array

WEIGHT = re.compile(r"w|(event|evt|total|tot)?[_ ]?(weight|wgt)s?", re.IGNORECASE)
EVENT_ID = re.compile(r"(event|evt)[_ ]?(number|num|nr|no|id)?", re.IGNORECASE)
BOOKKEEPING = re.compile(
    r"(?i:.*(weight|wgt|truth).*|w|run_?(number)?|lumi.*|label|class(id)?|target|is_?sig(nal)?|signal|fold|entry|index"
    r"|.*_id|id|dsid|.*channel_?number|unnamed: \d+|__index_level_\d+__)|.*[a-z](Id|ID)|[Gg]en[A-Z_].*"
    r"|.*Gen[A-Z].*|(Generator|Pileup|HTXS)_.*|n?LHE.*"  # NanoAOD's simulation-only branches
)
_OTHER_ID = re.compile(
    r"(?i:run[_ ]?(number|num|nr|no)?|lumi(nosity)?[_ ]?(block|section)|entry|index|(.*_)?id)|.*[a-z]I[dD]"
)


def is_id(name: str, column: Array, event_id: Array | None) -> bool:
    """Whether a column only names the events: by its name, or as it is the event id or counts the rows."""
    if EVENT_ID.fullmatch(name) or _OTHER_ID.fullmatch(name) or (event_id is not None and (column == event_id).all()):
        return True
    return bool((column == np.round(column)).all() and np.mean(np.diff(column) > 0) > 0.9)
