"""Categories: disjoint parts of the events, each with its own trainings."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tmvacv.errors import InputError, first_few, inside
from tmvacv.events.variable import Variable, expression, parse_variables
from tmvacv.support import values
from tmvacv.support.values import Array

MOST_CATEGORIES = 100
NONE, SEVERAL = -1, -2  # in place of a category's index


def category_cuts(categories: Any, bins: Any, known: Sequence[Variable]) -> dict[str, str]:
    """Each category's cut by its name, from the keys of a study. `known` are its variables and spectators."""
    if categories and bins:
        raise InputError("give either categories or bins", "categories")
    if bins:
        with inside("bins"):
            return _cuts_of_bins(bins, known)
    return {name: expression(cut, f"categories.{name}") for name, cut in by_name(categories, "a cut").items()}


def by_name(categories: Any, what: str) -> dict[str, Any]:
    """With the names checked."""
    if not categories:
        return {}
    if not isinstance(categories, Mapping):
        raise InputError(f"expected a name and {what} for each, got {values.shown(categories)}", "categories")
    if len(categories) > MOST_CATEGORIES:
        raise InputError(f"the limit is {MOST_CATEGORIES} categories, got {len(categories):,}", "categories")
    names = values.plain_names(categories, "category", "a folder", "categories")
    return dict(zip(names, categories.values(), strict=True))


def _cuts_of_bins(bins: Any, known: Sequence[Variable]) -> dict[str, str]:
    """A bin holds its lower edge. Several quantities give every combination of their bins."""
    if not isinstance(bins, Mapping):
        raise InputError(f"expected a quantity and its edges, as in {{pt: [2, 4, 6]}}, got {values.shown(bins)}")
    axes = []
    for text, edges in bins.items():
        with inside(str(text)):
            (quantity,) = parse_variables([text], "")
            quantity = next((variable for variable in known if variable.name == str(quantity)), quantity)
            axes.append([_bin(quantity, low, high) for low, high in itertools.pairwise(_edges(edges))])
    if (count := math.prod(map(len, axes))) > MOST_CATEGORIES:
        raise InputError(f"the limit is {MOST_CATEGORIES} categories, and these bins give {count:,}")
    cells = [zip(*cell, strict=True) for cell in itertools.product(*axes)]
    cuts = {"_".join(names): " && ".join(parts) for names, parts in cells}
    if len(cuts) < count or max(map(len, cuts)) > values.LONGEST_NAME:
        raise InputError('the names of these bins are too long; give each quantity a short one, as in "x := ..."')
    return cuts


def _edges(given: Any) -> list[float]:
    def edge(value: Any) -> float:
        infinite = re.fullmatch(r"([-+]?)\.?inf(inity)?", str(value).lower())
        return float(f"{infinite[1]}inf") if infinite else values.number(value)

    edges = [edge(value) for value in values.listed(given)]
    if len(edges) < 2 or any(low >= high for low, high in itertools.pairwise(edges)):
        raise InputError(f"expected two or more rising edges, got {values.shown(given)}")
    return edges


def _bin(quantity: Variable, low: float, high: float) -> tuple[str, str]:
    """Its name, such as pt_2p5_4, and its cut."""
    operand = quantity.expression if quantity.expression.isidentifier() else f"({quantity.expression})"
    sides = [f"{operand}{sign}{edge:.15g}" for sign, edge in ((">=", low), ("<", high)) if math.isfinite(edge)]
    numbers = f"{low:.15g}_{high:.15g}".translate(str.maketrans(".-", "pm", "+"))
    stem = re.sub(r"\W+", "_", quantity.name, flags=re.ASCII).strip("_")
    return f"{stem}_{numbers}", " && ".join(sides) or "1"


def category_of(passes: Array) -> Array:
    """Each row's category, or NONE or SEVERAL. `passes` is rows × categories."""
    count = passes.sum(axis=1)
    return np.select([count == 1, count == 0], [passes.argmax(axis=1), NONE], SEVERAL).astype(np.int32)


def passing(cuts: Array) -> Array:
    """From the values of cuts. As in TMVA a cut passes from 0.5 on; NaN does not pass."""
    return cuts >= 0.5


def refuse_overlaps(passes: Array, names: Sequence[str]) -> None:
    if not (is_shared := passes.sum(axis=1) > 1).any():
        return
    shared = passes[is_shared].astype(np.float64)
    counts = np.triu(shared.T @ shared, 1).astype(np.int64)
    pairs = [f"{counts[i, j]:,} are in both {names[i]} and {names[j]}" for i, j in np.argwhere(counts)]
    problem = f"of {len(passes):,} events, {first_few(pairs)}"
    raise InputError(f"{problem}; change the cuts, so that no event is in two categories", "categories")
