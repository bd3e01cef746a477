"""Finds the reason for a failure in TMVA's output, the only place where TMVA gives it."""

import re


def reason(output: str) -> str:
    """The fatal message in `output`, or else its last error or warning; empty if there is none."""
    for level in ("FATAL", "ERROR", "WARNING"):
        if blocks := re.findall(rf"(?:^<{level}>.*\n?)+", output, flags=re.MULTILINE):
            return " ".join(re.sub(rf"<{level}>[^:]*: ?", " ", blocks[-1]).split()).lstrip(": ")[:500]
    return ""
