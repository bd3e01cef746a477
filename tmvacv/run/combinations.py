"""What a summary says about its combinations: their weights, how alike their methods are, and the gain."""

from typing import NamedTuple

from tmvacv.evaluation.comparison import Difference
from tmvacv.run.summary import Summary, task_of, trainings
from tmvacv.stats.formats import starred, with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.support.printing import Block, Table
from tmvacv.tasks.regression import Regression

BETTER = "significantly better"


class Gain(NamedTuple):
    """A combination's metric less that of one of its methods. The verdict is that of the test set, if there is one."""

    over: str
    validation: Difference
    test: Difference | None
    verdict: str


def gains(summary: Summary) -> dict[str, list[Gain]]:
    """For each combination, over each of its methods in the order of the ranking."""
    comparison = summary["comparison"]

    def gain(name: str, over: str) -> Gain:
        pair = next(pair for pair in comparison["pairs"] if {pair["better"], pair["worse"]} == {name, over})
        sign = 1 if pair["better"] == name else -1
        validation, test = _times(sign, pair["validation"]), pair["test"] and _times(sign, pair["test"])
        return Gain(over, validation, test, _verdict(test or validation, comparison["maximize"]))

    return {
        name: [gain(name, over) for over in sorted(of, key=comparison["ranking"].index)]
        for name in comparison["ranking"]
        if (of := summary["study"]["methods"][name].get("of"))
    }


def _times(sign: int, difference: Difference) -> Difference:
    return {**difference, "value": difference["value"] and sign * difference["value"]}


def _verdict(difference: Difference, maximize: bool) -> str:
    if not difference["significant"]:
        return "not significant"
    return BETTER if ((difference["value"] or 0) > 0) == maximize else "significantly worse"


def gain_table(summary: Summary) -> Block:
    comparison, rows = summary["comparison"], []
    for name, own in gains(summary).items():
        for gain in own:
            differences = (starred(difference, "+") for difference in (gain.validation, gain.test) if difference)
            rows.append([f"{name} − {gain.over}", *differences, gain.verdict])
    if not rows:
        return []
    head = [f"{metric_title(comparison['metric'])} gain", comparison["basis"]]
    note = "a combination helps if it is better than each of its methods"
    if comparison["pairs"][0]["test"]:
        return Table([*head, "test, averages", ""], rows, notes=[f"{note}; the verdict is that of the test set"])
    return Table([*head, ""], rows, notes=[note])


def likeness_table(summary: Summary) -> Block:
    rows, task = [], task_of(summary)
    for name, method in trainings(summary).items():
        for pair in method["combination"]["pairs"] if "combination" in method else ():
            weighted = (f"{each} ({method['combination']['weights'][each]:g})" for each in pair["methods"])
            rows.append([name, *weighted, *map(with_error, pair["correlation"].values())])
    columns = ["of the residuals"] if isinstance(task, Regression) else [f"in {name}" for name in task.classes]
    head = ["correlation", "method (weight)", "method (weight)", *columns]
    notes = [
        "the correlation is between the out-of-fold scores; the closer it is to 1, the less there is to gain",
        "the weights are choices, like tuned options, and have no error",
    ]
    return Table(head, rows, notes=notes, left=3) if rows else []
