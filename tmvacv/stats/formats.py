"""How values are written in tables and messages."""

import math
from collections.abc import Mapping
from typing import Any

from tmvacv.stats.uncertainty import ROUNDING, Value


def with_error(record: Value | None, sign: str = "") -> str:
    """A value to the second digit of its error."""
    if not record or record["value"] is None:
        return "-"
    value, error = record["value"], record["error"]
    # tmvacv 0.1 stored errors that are only rounding.
    if error is None or error <= (min(ROUNDING, 1e-9 * abs(value)) if value else ROUNDING):
        why = f" (no error: {record['no_error']})" if "no_error" in record else ""
        return f"{value:{sign}.4g}{why}"
    if (digits := max(1 - math.floor(math.log10(error)), 0)) > 8:
        return f"{value:{sign}.4g} ± {error:.2g}"
    return f"{value:{sign}.{digits}f} ± {error:.{digits}f}"


def is_optimistic(value: Value | None) -> bool:
    return bool(value and value["value"] is not None and value.get("optimistic"))


def starred(value: Value | None, sign: str = "") -> str:
    return f"{with_error(value, sign)}*" if is_optimistic(value) else with_error(value, sign)


def pvalue(test: Mapping[str, Any]) -> str:
    """Of a record with a `pvalue`, and any `pvalue_floor`."""
    if test["pvalue"] is None:
        return "-"
    return f"≤{test['pvalue']:.2g}" if _is_at_floor(test) else f"{test['pvalue']:.2g}"


def pvalue_statement(test: Mapping[str, Any]) -> str:
    return f"p {'≤' if _is_at_floor(test) else '='} {test['pvalue']:.2g}"


def _is_at_floor(test: Mapping[str, Any]) -> bool:
    return bool(test["pvalue"] <= test.get("pvalue_floor", 0) * 1.0001)


def plain_number(value: float | None, spec: str = ".2g") -> str:
    """Never with an exponent for a large number."""
    if value is None:
        return "-"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:{spec}}"
