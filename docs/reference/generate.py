"""Writes the reference pages from the code's signatures and docstrings. "make docs" runs it."""

import inspect
import json
import re
from pathlib import Path

import click
import public

import tmvacv as cv
from tmvacv.cli.main import tmvacv
from tmvacv.engines.registry import find_engine
from tmvacv.options.boosters import IGNORED
from tmvacv.options.registry import find_family
from tmvacv.options.types import FLAG

NOTICE = "<!-- Generated from the code by make docs. -->"


def parsed(documented, parameters):
    """A docstring's paragraphs, and the meaning of each group of parameters: a line "a, b: meaning"."""
    names, prose, meanings = {parameter.name for parameter in parameters}, [], {}
    description = (inspect.getdoc(documented) or "").partition(">>>")[0]
    for line in re.sub(r"\n {4}(?=\S)", " ", description).splitlines():
        head, _, text = line.partition(": ")
        if text and set(head.split(", ")) <= names:
            meanings[tuple(head.split(", "))] = escaped(text)
        else:
            prose.append(escaped(line))
    return [paragraph.strip() for paragraph in "\n".join(prose).split("\n\n") if paragraph.strip()], meanings


def example(documented):
    _, prompt, rest = inspect.getdoc(documented).partition(">>>")
    return [f"```pycon\n{prompt}{rest}\n```"] if prompt else []


def escaped(text):
    """Markdown's marks, outside of code."""
    return re.sub(r"`[^`]*`|([*|<])", lambda found: "\\" + found[1] if found[1] else found[0], text)


def table(head, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def code(words):
    return ", ".join(f"`{word}`" for word in words)


def api():
    yield "# Python reference"
    yield "After `import tmvacv as cv`, these names are the interface. Any other is internal, and may change."
    yield parsed(cv, [])[0][-1]
    yield from example(cv)
    for section in public.SECTIONS:
        yield f"## {section}"
        for name, documented, parameters in public.entries(section):
            prose, meanings = parsed(documented, parameters or [])
            yield f"### {name}"
            if parameters is not None:
                yield f"```python\n{name}{inspect.Signature(parameters)}\n```"
            yield from prose
            if meanings:
                yield "\n".join(f"- {code(names)}: {text}" for names, text in meanings.items())
            yield from example(documented)


def command_line():
    yield "# Command-line reference"
    yield (
        "`tmvacv` and `python -m tmvacv` are the same. Results go to stdout, and progress and warnings to stderr. "
        "The exit code is 0 when done, 1 if the run failed, 2 for bad input and 130 after an interrupt."
    )
    parent = click.Context(tmvacv, info_name="tmvacv", terminal_width=116, help_option_names=[])
    for name, verb in tmvacv.commands.items():
        yield f"## {name}"
        yield f"```\n{verb.get_help(click.Context(verb, parent, info_name=name, **verb.context_settings))}\n```"


def keys(title, target, text=None):
    parameters = [p for p in public.parameters(target) if p.kind != p.VAR_KEYWORD]
    prose, meanings = parsed(target, parameters)
    if lacking := {p.name for p in parameters} - {name for names in meanings for name in names}:
        raise SystemExit(f"the docstring of {target.__qualname__} does not explain {lacking}")
    rows = []
    for names, meaning in meanings.items():
        written = [with_default(p) for p in parameters if p.name in names]
        rows.append([", ".join(written), meaning])
    return [title, text or prose[0], table(["Key, and its default", "Meaning"], rows)]


def with_default(parameter):
    if parameter.default is parameter.empty:
        return f"`{parameter.name}` (required)"
    default = "" if parameter.default in (None, ()) else ": " + json.dumps(parameter.default).strip('"')
    return f"`{parameter.name}{default}`"


def values_of(option):
    kind = "flag" if option is FLAG else "numbers" if option.listed else "number" if option.numeric else "text"
    return code(option.words) or kind


def options(kind):
    honoured, rows = find_engine(kind, "fast").options, []
    for name, option in cv.Method(kind).family.declared().items():
        fast = "no" if name not in honoured else code(honoured[name] or ()) or "yes"
        rows.append([f"`{name}`", values_of(option), fast])
    return [f"### {kind}", table(["Option", "Values", "With `engine: fast`"], rows)]


def library_options(kind):
    family, rows = find_family(kind), []
    for name, option in family.declared().items():
        others = [alias for alias, meant in family.aliases.items() if meant == name]
        rows.append([f"`{name}`", code(others), "ignored" if name in IGNORED else values_of(option)])
    return [f"### {kind}", table(["Option", "Other names", "Values"], rows)]


def study_file():
    yield "# Study file reference"
    yield "The keys are the Python keywords. [Studies](../studies.md) has an example, and explains splits and searches."
    yield from keys("## Top level", cv.Study, "Besides these, `version: 1` names the format.")
    yield from keys("## events", cv.Events.read, "[Inputs](../inputs.md) covers the kinds of file, and expressions.")
    yield from keys("### A sample", cv.Sample, "A path alone stands for `{files: PATH}`.")
    yield "## split"
    for kind in (cv.KFold, cv.HoldOut, cv.LeaveOneOut, cv.Bootstrap):
        yield from keys(f"### type: {kind.__name__}", kind)
    yield from keys("## search", cv.Search)
    yield from keys("## A method", cv.Method, "Any other key is an option of the type, as listed below.")
    yield from keys("### A range", cv.Range, "In place of an option's value; or else `{choices: [...]}`.")
    yield "## TMVA's options"
    yield "They have TMVA's meanings and defaults; [Methods](../methods.md) has the exceptions."
    yield "The fast engine also takes any option where that has no effect."
    for kind in ("BDT", "SVM", "MLP"):
        yield from options(kind)
    yield "## The options of XGBoost and LightGBM"
    yield "They have the meanings and defaults of [those libraries](../importing.md#train-them-in-a-study)."
    for kind in ("XGBoost", "LightGBM"):
        yield from library_options(kind)
    yield "## The options of QDA, Logistic, RBFNetwork and BumpHunter"
    yield "[More classifiers](../more-classifiers.md) has their meanings and defaults."
    for kind in ("QDA", "Logistic", "RBFNetwork", "BumpHunter"):
        yield from library_options(kind)


def pages():
    for name, page in {"study-file": study_file, "command-line": command_line, "python": api}.items():
        yield Path(__file__).with_name(f"{name}.md"), "\n\n".join([NOTICE, *page()]) + "\n"


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text, encoding="utf-8")
