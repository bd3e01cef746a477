"""The code that applies a model, as the report shows it."""

import json
from dataclasses import replace

from tmvacv.events.variable import parse_variables
from tmvacv.models.categories import label_for_reader
from tmvacv.run.result import Result
from tmvacv.run.summary import is_by_element, variables_of
from tmvacv.tasks.regression import Regression

_UNSEEN = "only for an analysis that uses no training event again"


def snippets(result: Result, method: str) -> dict[str, str]:
    """Code by its language, to run from the run directory. It applies the routed model where a Reader can route."""
    paths = result[method].summary["models"]
    shell = [f"tmvacv apply . data.root --method {method} -o data_scores.root"]
    if "routed" in paths:
        each = "_CLASS" if result.task.outputs else ""
        shell.append(f"# The branch {method}{each} has the routed score, and {method}_average{each} the average.")
    code = _with_reader(result, method) if paths["average"].endswith(".weights.xml") else _with_predict(result, method)
    return {language: "\n".join(lines) for language, lines in ({"Friend tree": shell} | code).items()}


def _quoted(text: str) -> str:
    """A JSON string is also a C++ and a Python one."""
    return json.dumps(text, ensure_ascii=False)


def _with_predict(result: Result, method: str) -> dict[str, list[str]]:
    names = ", ".join(variable.name for variable in parse_variables(variables_of(result.summary, method), "variables"))
    lines = [
        "import tmvacv as cv",
        "",
        f"model = cv.Model.load({_quoted(result[method].summary['models']['average'])})  # {_UNSEEN}",
        f"scores = model.predict(x{', category=category' if result.categories else ''})  # events × ({names})",
    ]
    return {"Python": lines}


def _with_reader(result: Result, method: str) -> dict[str, list[str]]:
    paths, outputs, missing = result[method].summary["models"], result.task.outputs, result.stored.missing
    inputs = parse_variables(variables_of(result.summary, method), "variables")
    if result.categories:
        inputs = tuple(replace(each, name=label_for_reader(each.name, j)) for j, each in enumerate(inputs))
    variables = [_quoted(str(variable)) for variable in inputs]
    is_routed = paths.get("routed", "").endswith(".weights.xml")
    path, notes = _quoted(paths["routed" if is_routed else "average"]), _notes(result, is_routed)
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
    for name in [name for name, is_taken in (("category", result.categories), ("fold", is_routed)) if is_taken]:
        cpp += [f"float {name} = 0;", f'reader.AddSpectator("{name}", &{name});']
        python += [f'{name} = array("f", [0])', f'reader.AddSpectator("{name}", {name})']
    kind, variable, call = "double", "score", f'EvaluateMVA("{method}")'
    if outputs:
        kind, variable, call = "std::vector<float>", "scores", f'EvaluateMulticlass("{method}")'
        notes.append(f"The scores are the probabilities of {', '.join(outputs)}.")
    elif isinstance(result.task, Regression):
        kind, variable, call = "float", "prediction", f'EvaluateRegression("{method}")[0]'
    cpp += [f'reader.BookMVA("{method}", {path});', "", *(f"// {note}" for note in notes)]
    python += [f'reader.BookMVA("{method}", {path})', "", *(f"# {note}" for note in notes)]
    if missing is not None:
        cpp += ["for (float &value : x)", "   if (std::isnan(value))", f"      value = {missing!r};"]
        python += ["for value in x:", "    if value[0] != value[0]:  # NaN", f"        value[0] = {missing!r}"]
    cpp.append(f"{kind} {variable} = reader.{call};")
    python.append(f"{variable} = list(reader.{call})" if outputs else f"{variable} = reader.{call}")
    return {"C++": cpp, "PyROOT": python}


def _notes(result: Result, is_routed: bool) -> list[str]:
    """What the user's loop must do."""
    events, split = (result.summary["study"][key] for key in ("events", "split"))
    row = "element of an entry's lists" if is_by_element(result.summary) else "event"
    notes = [f"For each {row}, fill x. This model is {_UNSEEN}."]
    if is_routed:
        fold = f"its fold in scores.root, or entry % {split['k']} if it is not there"
        if events["event_id"] and not split["blocks"]:
            fold = f"event_id % {split['k']}"
        notes = [f"For each {row}, fill x and set fold to {fold}.", f"Fold -1 gives the average, {_UNSEEN}."]
    if cuts := events.get("categories"):
        notes.append("Set category as follows. Skip an event that is in none, as the Reader has no score for it.")
        notes += [
            f"  {i} for {name}" + (f": {_quoted(cut)}" if cut else "") for i, (name, cut) in enumerate(cuts.items())
        ]
    if "missing" in events:
        notes.append(f"An input that the event lacks must be {events['missing']:g}, as in the training.")
    return notes
