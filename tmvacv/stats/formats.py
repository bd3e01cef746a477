"""How figures are written."""

import math
from collections.abc import Mapping
from typing import Any

Summary = Mapping[str, Any]


def with_error(figure: Mapping[str, Any] | None, sign: str = "") -> str:
    """A value to the second digit of its error, and starred if it is optimistic."""
    if not figure or figure["value"] is None:
        return "-"
    value, error = figure["value"], figure["error"]
    star = "*" if figure.get("optimistic") else ""
    if error is None or error <= 1e-14:
        why = f" (no error: {figure['no_error']})" if "no_error" in figure else ""
        return f"{value:{sign}.4g}{why}{star}"
    if (digits := max(1 - math.floor(math.log10(error)), 0)) > 8:
        return f"{value:{sign}.4g} ± {error:.2g}{star}"
    return f"{value:{sign}.{digits}f} ± {error:.{digits}f}{star}"


def pvalue(test: Mapping[str, Any]) -> str:
    if test["pvalue"] is None:
        return "-"
    return ("≤" if test["pvalue"] <= test.get("pvalue_floor", 0) * 1.0001 else "") + f"{test['pvalue']:.2g}"


def p_is(test: Mapping[str, Any]) -> str:
    return f"p = {pvalue(test)}".replace("= ≤", "≤ ")


def plain_number(value: float | None, spec: str = ".2g") -> str:
    """Never with an exponent for a large number."""
    return "-" if value is None else f"{value:,.0f}" if abs(value) >= 100 else f"{value:{spec}}"


def metric_title(name: str) -> str:
    family, _, argument = name.partition("@")
    titles = {
        "auc": "AUC",
        "significance": "s/√b",
        "ams": "AMS",
        "signal_efficiency": f"signal eff. at bkg. eff. {argument}",
        "background_efficiency": f"bkg. eff. at signal eff. {argument}",
    }
    extra = f" with b + {argument}" if argument and family in ("significance", "ams") else ""
    return titles.get(family, name.replace("_", " ")) + extra
