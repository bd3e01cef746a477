"""What a summary says about its combinations: their weights, how alike their methods are, and the gain."""

from typing import NamedTuple

from tmvacv.evaluation.comparison import Difference
from tmvacv.run.summary import Summary, ranked_methods, task_of, trainings
from tmvacv.stats.formats import starred, with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.support.printing import Block, Table
from tmvacv.tasks.regression import Regression


class Gain(NamedTuple):
    """A combination's metric less that of the best of its methods, which is chosen without the test set."""

    over: str
    validation: Difference
    test: Difference | None
    verdict: str


def gains(summary: Summary) -> dict[str, Gain]:
    comparison, found = summary["comparison"], {}
    for name in ranked_methods(summary):
        if of := summary["study"]["methods"][name].get("of"):
            best = min(of, key=comparison["ranking"].index)
            pair = next(pair for pair in comparison["pairs"] if {pair["better"], pair["worse"]} == {name, best})
            sign = 1 if pair["better"] == name else -1
            validation, test = _times(sign, pair["validation"]), pair["test"] and _times(sign, pair["test"])
            found[name] = Gain(best, validation, test, _verdict(test or validation, comparison["maximize"]))
    return found


def _times(sign: int, difference: Difference) -> Difference:
    return {**difference, "value": difference["value"] and sign * difference["value"]}


def _verdict(difference: Difference, maximize: bool) -> str:
    if not difference["significant"]:
        return "not significant"
    if ((difference["value"] or 0) > 0) != maximize:
        return "significantly worse"
    return "significant, but optimistic" if difference.get("optimistic") else "significant"


def gain_table(summary: Summary) -> Block:
    comparison, rows = summary["comparison"], []
    for name, gain in gains(summary).items():
        differences = (starred(difference, "+") for difference in (gain.validation, gain.test) if difference)
        rows.append([f"{name} − {gain.over}", *differences, gain.verdict])
    if not rows:
        return []
    head = [f"{metric_title(comparison['metric'])} gain", comparison["basis"]]
    note = "a combination against the best of its methods"
    if comparison["pairs"][0]["test"]:
        return Table([*head, "test, averages", ""], rows, notes=[f"{note}; the verdict is that of the test set"])
    return Table([*head, ""], rows, notes=[note])


def likeness_table(summary: Summary) -> Block:
    rows, task = [], task_of(summary)
    for name, method in trainings(summary).items():
        for pair in method["combination"]["pairs"] if "combination" in method else ():
            weighted = (f"{each} ({method['combination']['weights'][each]:g})" for each in pair["methods"])
            rows.append([name, *weighted, *map(with_error, pair["correlation"].values())])
    head = ["correlation", "method (weight)", "method (weight)", *(f"in {name}" for name in task.classes)]
    notes = [
        f"the correlation of the out-of-fold {'residuals' if isinstance(task, Regression) else 'scores'}; "
        "the closer it is to 1, the less there is to gain",
        "the weights are choices, like tuned options, and have no error",
    ]
    return Table(head, rows, notes=notes, left=3) if rows else []
