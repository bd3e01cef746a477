"""What the report says first, and the code that applies the model."""

import json

from tmvacv.run.result import Result
from tmvacv.stats.formats import pvalue_statement, with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.overtraining import gap_of
from tmvacv.stats.scales import SOFTMAX
from tmvacv.tasks.regression import Regression

_UNSEEN = "only for an analysis that uses no training event again"


def conclusion(result: Result) -> dict[str, str]:
    """Answers by their question."""
    return {
        "Which model": _which(result),
        "How good it is": _how_good(result),
        "Is it overtrained": _overtrained(result),
        "Which file": _which_file(result),
    }


def _which(result: Result) -> str:
    comparison, name = result.summary["comparison"], result.ranking[0]
    method = result[name].summary
    members = len(method["member_weights"])
    kind = f"{method['type']} {'regression' if isinstance(result.task, Regression) else 'classifier'}"
    text = f"Use {name}: " + (f"{members} {kind}s, routed or averaged." if members > 1 else f"one {kind}.")
    if "class_models" in method:
        text += " Each class is learnt against the rest."
    elif method["score"] == SOFTMAX.name and members > 1:
        text += " The average is their mean before the softmax."
    pairs = [pair for pair in comparison["pairs"] if pair["better"] == name]
    if not pairs:
        return text
    title = metric_title(comparison["metric"])
    lead = with_error(pairs[0]["validation"], "+")
    text += f" It has the best {comparison['basis']} {title}; the difference from {pairs[0]['worse']} is {lead}."
    ties = [pair["worse"] for pair in pairs if not pair["validation"]["significant"]]
    text += f" Its lead over {', '.join(ties)} is not significant" if ties else " Its lead is significant"
    biased = any(pair["validation"]["optimistic"] for pair in pairs)
    text += ", though options or cuts were chosen on the same events." if biased and not ties else "."
    if pairs[0]["test"]:
        text += f" On the test set that difference is {with_error(pairs[0]['test'], '+')}."
        significant = {
            pair["worse"]: test["value"] or 0 for pair in pairs if (test := pair["test"]) and test["significant"]
        }
        if ahead := [other for other, value in significant.items() if (value > 0) != comparison["maximize"]]:
            text += f" The test set significantly favours {', '.join(ahead)} instead."
    return text


def _how_good(result: Result) -> str:
    best, metric = result[result.ranking[0]], result.summary["comparison"]["metric"]
    values = best.test.get("average") or best.summary.get("nested") or best.validation
    quoted = ", ".join(
        f"{metric_title(name)} {with_error(values[name])}"
        for name in dict.fromkeys([metric, *result.task.main_metrics])
        if name in values
    )
    if best.test:
        return f"{quoted}, on {len(result.stored.test):,} test events that nothing was trained or chosen on."
    text = f"{quoted}, on validation events."
    if values[metric]["optimistic"]:
        text += " This is optimistic: choices were made on the same events. Reserve a test set for an unbiased figure."
    return text


def _overtrained(result: Result) -> str:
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
        return f"The tests do not find it so: {evidence}"
    return (
        f"Yes: {evidence} The figures above still hold, since they come from unseen events. "
        "But it matters that no model scores the events that it trained on."
    )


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


def snippets(result: Result, method: str) -> dict[str, str]:
    """Code by its language, to run from the run directory. It applies the routed model where a Reader can route."""
    paths, study, outputs = result[method].summary["models"], result.summary["study"], result.task.outputs
    shell = [f"tmvacv apply . data.root --method {method} -o data_scores.root"]
    if "routed" in paths:
        each = "_CLASS" if outputs else ""
        shell.append(f"# The branch {method}{each} has the routed score, and {method}_average{each} the average.")
    # A JSON string is also a C++ and a Python one.
    variables = [json.dumps(text, ensure_ascii=False) for text in result.summary["events"]["variables"]]
    path = json.dumps(paths["average"])
    if not paths["average"].endswith(".weights.xml"):
        names = ", ".join(variable.name for variable in result.stored.variables)
        lines = [
            "import tmvacv as cv",
            "",
            f"model = cv.Model.load({path})  # {_UNSEEN}",
            f"scores = model.predict(x)  # events × ({names})",
        ]
        return {"Friend tree": "\n".join(shell), "Python": "\n".join(lines)}
    cpp = [
        'TMVA::Reader reader("Silent");',
        f"float x[{len(variables)}] = {{}};",
        *(f"reader.AddVariable({text}, &x[{index}]);" for index, text in enumerate(variables)),
    ]
    python = [
        "from array import array",
        "import ROOT",
        "",
        'reader = ROOT.TMVA.Reader("Silent")',
        f'x = [array("f", [0]) for _ in range({len(variables)})]',
        *(f"reader.AddVariable({text}, x[{index}])" for index, text in enumerate(variables)),
    ]
    if paths.get("routed", "").endswith(".weights.xml"):
        path, k = json.dumps(paths["routed"]), study["split"]["k"]
        fold = f"its fold in scores.root, or entry % {k} if it is not there"
        if study["events"]["event_id"] and not study["split"]["blocks"]:
            fold = f"event_id % {k}"
        cpp += ["float fold = 0;", 'reader.AddSpectator("fold", &fold);']
        python += ['fold = array("f", [0])', 'reader.AddSpectator("fold", fold)']
        notes = [f"For each event, fill x and set fold to {fold}.", f"Fold -1 gives the average, {_UNSEEN}."]
    else:
        notes = [f"For each event, fill x. This model is {_UNSEEN}."]
    kind, variable, call = "double", "score", f'EvaluateMVA("{method}")'
    if outputs:
        kind, variable, call = "std::vector<float>", "scores", f'EvaluateMulticlass("{method}")'
        notes.append(f"The scores are the probabilities of {', '.join(outputs)}.")
    elif isinstance(result.task, Regression):
        kind, variable, call = "float", "prediction", f'EvaluateRegression("{method}")[0]'
    cpp += [f'reader.BookMVA("{method}", {path});', "", *(f"// {note}" for note in notes)]
    cpp.append(f"{kind} {variable} = reader.{call};")
    python += [f'reader.BookMVA("{method}", {path})', "", *(f"# {note}" for note in notes)]
    python.append(f"{variable} = list(reader.{call})" if outputs else f"{variable} = reader.{call}")
    return {"Friend tree": "\n".join(shell), "C++": "\n".join(cpp), "PyROOT": "\n".join(python)}
