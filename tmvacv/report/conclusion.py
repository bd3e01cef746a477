"""What the report says first."""

from tmvacv.evaluation.diagnostics.spectators import Spectators
from tmvacv.run.combinations import BETTER, Gain, gains
from tmvacv.run.result import Result
from tmvacv.run.summary import parts_of
from tmvacv.stats.formats import pvalue_statement, with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.overtraining import GAP_WITHOUT_VERDICT, gap_of, has_unexplained_gap
from tmvacv.stats.scales import SOFTMAX
from tmvacv.stats.sculpting import significant
from tmvacv.stats.two_sample import LEVEL
from tmvacv.tasks.regression import Regression

_STILL_HOLD = (
    "The values above still hold, since they come from unseen events. "
    "But it matters that no model scores the events that it trained on."
)


def conclusion(result: Result, sensitivity: str = "") -> dict[str, str]:
    """Answers by their question."""
    return {
        "Which model": _which(result),
        "How good it is": _how_good(result),
        **_combining(result),
        "Is it overtrained": _overtrained(result),
        **({"How sensitive": sensitivity} if sensitivity else {}),
        **_sculpting(result),
        "Which file": _which_file(result),
    }


def _which(result: Result) -> str:
    comparison, name = result.summary["comparison"], result.ranking[0]
    method = result[name].summary
    members = len(parts_of(method)[0]["member_weights"])
    kind = f"{method['type']} {'regression' if isinstance(result.task, Regression) else 'classifier'}"
    text = f"Use {name}"
    if of := result.summary["study"]["methods"][name].get("of"):
        text, kind = f"{text}, which combines {' and '.join(of)}", "weighted sum"
    text += ": " + (f"{members} {kind}s, one for each fold." if members > 1 else f"one {kind}.")
    if members > 1:
        text += (
            " These are its members. The routed model scores each event with the member that did not train on it, and "
            "the average takes their mean."
        )
    if result.categories:
        text += f" Each of the {len(result.categories)} categories has its own, and needs its own cut on the score."
    elif "selection" in method:
        text += f" It uses {method['selection']['kept']} of {method['selection']['path'][0]['count']} variables."
    if "class_models" in method:
        text += " Each class is learnt against the rest."
    elif method["score"] == SOFTMAX.name and members > 1:
        text += " The average is their mean before the softmax."
    elif result.summary["study"]["average"] == "margin" and members > 1:
        text += " The average is one plain classifier with their mean margin."
    pairs = [pair for pair in comparison["pairs"] if pair["better"] == name]
    if not pairs:
        return text
    title = metric_title(comparison["metric"])
    lead = with_error(pairs[0]["validation"], "+")
    text += f" {name} has the best {comparison['basis']} {title}; the difference from {pairs[0]['worse']} is {lead}."
    ties = [pair["worse"] for pair in pairs if not pair["validation"]["significant"]]
    text += f" Its lead over {', '.join(ties)} is not significant" if ties else " Its lead is significant"
    biased = any(pair["validation"]["optimistic"] for pair in pairs)
    text += ", though options, variables or cuts were chosen on the same events." if biased and not ties else "."
    if pairs[0]["test"]:
        text += f" On the test set that difference is {with_error(pairs[0]['test'], '+')}."
        significant = {
            pair["worse"]: test["value"] or 0 for pair in pairs if (test := pair["test"]) and test["significant"]
        }
        if ahead := [other for other, value in significant.items() if (value > 0) != comparison["maximize"]]:
            text += f" The test set significantly favours {', '.join(ahead)} instead."
    return text


def _how_good(result: Result) -> str:
    if result.categories:
        return " ".join(
            f"In {name}: {_how_good_is(part, result.ranking[0])}" for name, part in result.categories.items()
        )
    return _how_good_is(result, result.ranking[0])


def _how_good_is(result: Result, method: str) -> str:
    best, metric = result[method], result.summary["comparison"]["metric"]
    values = best.test.get("average") or best.summary.get("nested") or best.validation
    quoted = ", ".join(
        f"{metric_title(name)} {with_error(values[name])}"
        for name in dict.fromkeys([metric, *result.task.main_metrics])
        if name in values
    )
    if best.test:
        model = " for the average" if len(parts_of(best.summary)[0]["member_weights"]) > 1 else ""
        return f"{quoted}{model}, on {len(result.stored.test):,} test events that nothing was trained or chosen on."
    text = f"{quoted}, on validation events."
    if values[metric]["optimistic"]:
        text += " This is optimistic: choices were made on the same events. Reserve a test set for an unbiased value."
    return text


def _combining(result: Result) -> dict[str, str]:
    """No answer without a combination."""
    text = " ".join(_gain_of(result, name, own) for name, own in gains(result.summary).items())
    return {"Does combining help": text} if text else {}


def _gain_of(result: Result, name: str, own: list[Gain]) -> str:
    records = [part["combination"] for part in parts_of(result[name].summary)]
    used = {method for record in records for method, weight in record["weights"].items() if weight}
    if len(used) == 1:
        return f"{name} is {used.pop()} alone, as its other methods got the weight 0."
    if unbeaten := [gain.over for gain in own if gain.verdict != BETTER]:
        text = f"{name} is not significantly better than {' or '.join(unbeaten)} alone."
    else:
        text = f"{name} is significantly better than each of its methods."
    differences = ", and by ".join(f"{with_error(gain.test or gain.validation, '+')} from {gain.over}" for gain in own)
    title = metric_title(result.summary["comparison"]["metric"])
    text += f" On {'the test set' if own[0].test else 'validation events'} its {title} differs by {differences}."
    if not own[0].test and own[0].validation["optimistic"]:
        text += " This is optimistic, as the weights were chosen on those events."
    pairs = [pair for record in records for pair in record["pairs"]]
    if found := sorted(value["value"] for pair in pairs for value in pair["correlation"].values() if value["value"]):
        what = (
            "The methods' residuals" if isinstance(result.task, Regression) else "Within a class, the methods' scores"
        )
        text += f" {what} have a correlation of {' to '.join(dict.fromkeys(f'{found[i]:.2f}' for i in (0, -1)))}."
    return text


def _overtrained(result: Result) -> str:
    if result.categories:
        return _overtrained_categories(result)
    test = result[result.ranking[0]].overtraining
    if test["overtrained"] is None:
        return f"Not tested. The test compared {test['compared']}."
    tested = "all outputs and classes" if result.task.outputs else "both classes"
    metric, gap = gap_of(test)
    evidence = (
        f"{pvalue_statement(test)} for the KS and AD tests of "
        f"{'the residuals' if isinstance(result.task, Regression) else tested} together, "
        f"and the {metric.title} on training events differs by {with_error(gap, '+')}."
    )
    if not test["overtrained"]:
        why = f" {GAP_WITHOUT_VERDICT}" if has_unexplained_gap(test) else ""
        return f"The tests do not find it so, as p is not below {LEVEL}: {evidence}{why}"
    return f"Yes: {evidence} {_STILL_HOLD}"


def _overtrained_categories(result: Result) -> str:
    tests = {name: part[result.ranking[0]].overtraining for name, part in result.categories.items()}
    if found := [f"{name} ({pvalue_statement(test)})" for name, test in tests.items() if test["overtrained"]]:
        return f"Yes, in {', '.join(found)}, by the KS and AD tests of each category. {_STILL_HOLD}"
    return "The KS and AD tests do not find it so in any category."


def _sculpting(result: Result) -> dict[str, str]:
    """No answer without a spectator that it was measured for."""
    found, measured = [], dict[str, None]()
    for category, part in (result.categories or {"": result}).items():
        for name, ties in (Spectators.record_in(part[result.ranking[0]].summary) or {}).items():
            cuts = ties["background"].get("cuts", [])
            measured |= {name: None} if any(cut["pvalue"] is not None for cut in cuts) else {}
            if sizes := [f"{cut['statistic']:.3f} at {cut['efficiency']:.0%}" for cut in significant(cuts)]:
                found.append(f"{name}{f' in {category}' if category else ''} ({', '.join(sizes)})")
    if not found:
        text = (
            f"A cut on the score does not significantly change the background's distribution of {', '.join(measured)}."
        )
        return {"Does it sculpt": text} if measured else {}
    return {
        "Does it sculpt": f"Yes. A cut on the score significantly changes the background's distribution of "
        f"{'; '.join(found)}. Each value is the KS distance when the cut keeps that share of the background. If you "
        "fit such a distribution, take its shape after the cut. uniform_in and a higher uniformity reduce the change."
    }


def _which_file(result: Result) -> str:
    paths = result[result.ranking[0]].summary["models"]
    rule = "Samples that you compare must get the same model."
    if "class_models" in result[result.ranking[0]].summary:
        rule += " A stock Reader takes the files beside it that end in _CLASS.weights.xml, one for each class."
    if "routed" not in paths:
        return (
            f"{paths['average']}, for events that it did not train on. {rule} To use the training events again, "
            "such as simulation or the sidebands of the data, train with KFold, which gives a routed model."
        )
    return (
        f"{rule} If any training event is used again (simulation, sidebands of the data, a systematic variation), "
        f"use {paths['routed']} for all samples, data included: it scores each event with a member that did not "
        f"train on it. Use {paths['average']} only if no training event is used again."
    )
