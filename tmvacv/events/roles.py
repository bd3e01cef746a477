"""What a column's name suggests that it is for."""

import re

WEIGHT = re.compile(r"w|(event|evt|total|tot)?[_ ]?(weight|wgt)s?", re.IGNORECASE)
EVENT_ID = re.compile(r"(event|evt)[_ ]?(number|num|nr|no|id)?", re.IGNORECASE)
BOOKKEEPING = re.compile(
    r"(?i:.*(weight|wgt|truth).*|w|run_?(number)?|lumi.*|label|class(id)?|target|is_?sig(nal)?|signal|fold|entry|index"
    r"|.*_id|id|dsid|.*channel_?number|unnamed: \d+|__index_level_\d+__)|.*[a-z](Id|ID)|[Gg]en[A-Z_].*"
    r"|.*Gen[A-Z].*|(Generator|Pileup|HTXS)_.*|n?LHE.*"  # NanoAOD's simulation-only branches
)
