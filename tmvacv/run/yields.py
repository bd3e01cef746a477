"""Whether a study's weights can be expected yields, as every significance takes them."""

import math

from tmvacv.errors import first_few
from tmvacv.run.summary import Outline, class_shares


def why_no_yields(outline: Outline) -> str | None:
    """The sign that they are not, if there is one. Without a sign they may still be wrong."""
    samples = [sample for sample in outline["events"]["samples"] if sample["count"]]
    totals = [shares["sum_of_weights"] for shares in class_shares(outline).values()]
    if names := [f'"{s["name"]}"' for s in samples if math.isclose(s["sum_of_weights"], s["count"], rel_tol=1e-6)]:
        sign = f"the events of {first_few(names)} count 1 each"
    elif math.isclose(min(totals), max(totals), rel_tol=1e-6):
        sign = "every class has the same sum of weights"
    else:
        return None
    return (
        f"{sign}. Unless these are the yields that you expect in data, no significance here is an expected one, "
        "and no best cut is the best; give each sample its weight and scale"
    )
