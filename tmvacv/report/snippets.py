"""The code that applies a model, as the report shows it. Each piece runs as it is."""

import json
import shlex
from dataclasses import replace

import jinja2

from tmvacv.events.task_keys import samples_by_place
from tmvacv.events.variable import parse_variables
from tmvacv.models.categories import label_for_reader
from tmvacv.run.result import Result
from tmvacv.run.summary import is_by_element, variables_of
from tmvacv.tasks.regression import Regression

_UNSEEN = "only for an analysis that uses no training event again"


def snippets(result: Result, method: str) -> dict[str, str]:
    """Code by its language, to run from the run directory. It applies the routed model where there is one."""
    paths = result[method].summary["models"]
    option = f" --tree {shlex.quote(tree)}" if (tree := _tree(result)) else ""
    shell = [f"tmvacv apply . data.root{option} --method {method} -o data_scores.root"]
    if "routed" in paths:
        each = "_CLASS" if result.task.outputs else ""
        shell.append(f"# The branch {method}{each} has the routed score, and {method}_average{each} the average.")
    is_for_a_reader = paths.get("routed", paths["average"]).endswith(".weights.xml")
    return {"Friend tree": "\n".join(shell)} | (_with_reader if is_for_a_reader else _with_apply)(result, method)


def _tree(result: Result) -> str | None:
    """The one that all samples name."""
    by_place = samples_by_place(result.summary["study"]["events"])
    trees = {sample.get("tree") for listed in by_place.values() for sample in listed}
    return trees.pop() if len(trees) == 1 else None


def _quoted(text: str) -> str:
    """A JSON string is also a C++ and a Python one."""
    return json.dumps(text, ensure_ascii=False)


def _with_apply(result: Result, method: str) -> dict[str, str]:
    call = f'cv.apply(".", "data.root", "data_scores.root", methods=[{_quoted(method)}])'
    return {"Python": f"import tmvacv as cv\n\n# No single file of this model is for a stock Reader.\n{call}"}


def _with_reader(result: Result, method: str) -> dict[str, str]:
    paths, events = result[method].summary["models"], result.summary["study"]["events"]
    split, cuts = result.summary["study"]["split"], events.get("categories", {})
    if not all(cuts.values()):
        return {}  # they came as arrays, so no code can find an event's
    inputs = parse_variables(variables_of(result.summary, method), "variables")
    if cuts:
        inputs = tuple(replace(each, name=label_for_reader(each.name, j)) for j, each in enumerate(inputs))
    event_id = events["event_id"] if "routed" in paths and not split["blocks"] else None
    notes = [f"This model is {_UNSEEN}."]
    if "routed" in paths:
        notes = ["The routed model. Use it for all samples, data included."]
        if not event_id:
            notes.append("The entry picks the member: right for data. Score the study's own samples with tmvacv apply.")
    if result.task.outputs:
        notes.append(f"The scores are the probabilities of {', '.join(result.task.outputs)}.")
    keys = {
        "notes": notes,
        "tree": _tree(result),
        "inputs": inputs,
        "cuts": list(cuts.values()),
        "k": split["k"] if "routed" in paths else None,
        "event_id": event_id,
        "elements_of": result[method].average.file.elements_of if is_by_element(result.summary) else None,
        "missing": result.stored.missing,
        "path": paths.get("routed", paths["average"]),
        "call": "Multiclass" if result.task.outputs else "Regression" if isinstance(result.task, Regression) else "MVA",
    }
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tmvacv.report", "."), undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters["quoted"] = lambda text: _quoted(str(text))
    files = {"C++": "snippet_cpp.txt", "PyROOT": "snippet_pyroot.txt"}
    return {language: environment.get_template(file).render(keys) for language, file in files.items()}
