"""The ranking of methods, and their differences."""

import pytest

pytestmark = pytest.mark.slow


def test_methods_are_ranked_and_compared_in_pairs(broad):
    result = broad[2]
    pairs = {frozenset([pair["better"], pair["worse"]]): pair for pair in result.summary["comparison"]["pairs"]}
    twins, apart = pairs[frozenset(["fisher", "ld"])]["validation"], pairs[frozenset(["fisher", "knn"])]["validation"]
    assert result.ranking[-1] == "knn" and len(pairs) == 6
    # Fisher and LD put the events in one order, so their errors cancel.
    assert abs(twins["value"]) < 1e-12 and (twins["error"], twins["no_error"]) == (None, "no spread")
    assert apart["significant"] and apart["optimistic"] and not twins["significant"] and not twins["optimistic"]
    assert "not significant" in str(result)
    assert any(
        warning.startswith("knn: the optimum is on the edge of its range for nkNN = 3") for warning in result.warnings
    )
