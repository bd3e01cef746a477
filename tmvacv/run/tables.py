"""The tables of a finished study. They come from the summary alone; a diagnostic brings its own."""

import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tmvacv.errors import first_few
from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic
from tmvacv.evaluation.diagnostics.registry import DIAGNOSTICS
from tmvacv.events.variable import parse_variables
from tmvacv.options.types import as_string
from tmvacv.run.combinations import gain_table, likeness_table
from tmvacv.run.overview import headline, variations
from tmvacv.run.summary import MethodSummary, Summary, parts_of, ranked_methods, task_of, trainings
from tmvacv.run.yields import why_no_yields
from tmvacv.stats.formats import is_optimistic, plain_number, pvalue, starred, with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.overtraining import (
    GAP_WITHOUT_VERDICT,
    TESTS,
    Overtraining,
    gap_of,
    has_unexplained_gap,
    tested_groups,
)
from tmvacv.stats.scales import SOFTMAX
from tmvacv.stats.two_sample import LEVEL
from tmvacv.stats.uncertainty import Value
from tmvacv.support.printing import Block, Table
from tmvacv.tasks.regression import Regression

_ADVISED = ("routed", "average")
_STAR = "* optimistic: the options, the variables or the cut were chosen on these events"


def result_blocks(summary: Summary, directory: Path, *, full: bool = False) -> list[Block]:
    """All that is printed of a run."""
    place = directory.relative_to(Path.cwd()) if directory.is_relative_to(Path.cwd()) else directory
    methods = trainings(summary)
    blocks: list[Block] = [[headline(summary)], across_categories(summary), *power(summary)]
    blocks += [differences(summary, every_pair=full), gain_table(summary), likeness_table(summary)]
    blocks += [costs(summary), overtraining(summary)]
    blocks += [of_diagnostic(summary, kind, full=full) for kind in DIAGNOSTICS if not kind.is_detail]
    blocks.append(variations(summary))
    if full:
        blocks += [averaging(summary), criteria(summary)]
        blocks += [of_diagnostic(summary, kind) for kind in DIAGNOSTICS if kind.is_detail]
        blocks += [selection(name, method) for name, method in methods.items()]
        blocks += [every_metric(name, method, summary) for name, method in methods.items()]
    blocks.append([line for name, method in methods.items() for line in parameters(name, method)])
    blocks.append(_model_files(summary, place))
    if (directory / "report" / "index.html").exists():
        blocks.append([f"report: {place / 'report' / 'index.html'}"])
    return blocks


def _value_table(head: list[str], rows: Iterable[tuple[str, list[Value | None]]]) -> Table:
    cells, notes = [], []
    for title, values in rows:
        cells.append([title, *map(starred, values)])
        if any(map(is_optimistic, values)):
            notes = [_STAR]
    return Table(head, cells, notes=notes)


def _columns(method: MethodSummary) -> dict[str, Mapping[str, Value]]:
    """Each set of values that a method has, by its heading."""
    columns: dict[str, Mapping[str, Value]] = {"validation": method["validation"]}
    if "nested" in method:
        columns["nested"] = method["nested"]
    return columns | {f"test, {role}": values for role, values in method["test"].items()}


def across_categories(summary: Summary) -> Block:
    if not (categories := summary["events"].get("categories")):
        return []
    metric, task = summary["comparison"]["metric"], task_of(summary)
    rows, values = [], []
    for category, events in categories.items():
        count = sum(shares["count"] for shares in task.records_by_class(events).values())
        for name in summary["comparison"]["categories"][category]["ranking"]:
            method = summary["methods"][name]["categories"][category]
            columns = _columns(method)
            values += (own := [column.get(metric) for column in columns.values()])
            rows.append([category, name, f"{count:,}", str(len(method["variables"])), *map(starred, own)])
    notes = [_STAR] if any(map(is_optimistic, values)) else []
    notes.append("each category has its own score and cut; over all of them, only a significance uses these cuts")
    return Table(
        [f"{metric_title(metric)} by category", "method", "events", "variables", *columns], rows, notes=notes, left=2
    )


def selection(name: str, method: MethodSummary) -> Block:
    if not (record := method.get("selection")):
        return []
    rows = [
        [
            f"{step['count']} (kept)" if step["count"] == record["kept"] else str(step["count"]),
            starred(step),
            with_error(step["difference"], "+") if step["difference"]["value"] else "best",
            ", ".join(step["removed"]) or f"none; left with {', '.join(record['last'])}",
        ]
        for step in record["path"]
    ]
    head = [f"{name}: variables", f"validation {metric_title(record['metric'])}", "from the best", "removed next"]
    return Table(head, rows, left=4)


def power(summary: Summary) -> list[Table]:
    """For the metric that was optimised, and for those that a task is judged by."""
    task = task_of(summary)
    judged_by = task.main_metrics if isinstance(task, Regression) else [task.reference_metric]
    methods = {name: _columns(method) for name, method in ranked_methods(summary).items()}
    found = []
    for metric in dict.fromkeys([summary["comparison"]["metric"], *judged_by]):
        rows = ((name, [values.get(metric) for values in columns.values()]) for name, columns in methods.items())
        found.append(_value_table([metric_title(metric), *next(iter(methods.values()))], rows))
        found[-1].notes.extend(_choices({name: own["validation"][metric] for name, own in methods.items()}, summary))
    return found


def _choices(values: Mapping[str, Value], summary: Summary) -> list[str]:
    """The cut or the edges that each significance is for, in full."""
    notes = [f"{title}: for score ≥ {value['cut']!r}" for title, value in values.items() if "cut" in value]
    notes += [f"{title}: for the bin edges {value['edges']}" for title, value in values.items() if "edges" in value]
    reason = why_no_yields(summary)
    return [*notes, f"warning: {reason}"] if notes and reason else notes


def every_metric(name: str, method: MethodSummary, summary: Summary) -> Table:
    columns = _columns(method)
    table = _value_table(
        [name, *columns],
        ((metric_title(metric), [values[metric] for values in columns.values()]) for metric in method["validation"]),
    )
    table.notes.extend(_choices({metric_title(key): value for key, value in method["validation"].items()}, summary))
    return table


def differences(summary: Summary, *, every_pair: bool = True) -> Block:
    comparison = summary["comparison"]
    place = comparison["ranking"].index
    rows = []
    for pair in comparison["pairs"]:
        if every_pair or place(pair["worse"]) == place(pair["better"]) + 1:
            rows.append([f"{pair['better']} − {pair['worse']}"])
            for difference in filter(None, (pair["validation"], pair["test"])):
                verdict = "significant" if difference["significant"] else "not significant"
                rows[-1] += [starred(difference, "+"), verdict]
    head = [f"{metric_title(comparison['metric'])} difference", comparison["basis"], "", "test, averages", ""]
    return Table(head[: len(rows[0])], rows) if rows else []


def costs(summary: Summary) -> Table:
    metric = summary["comparison"]["metric"]
    rows = [
        [
            name,
            plain_number(method["validation"][metric]["spread"]),
            plain_number(summary["timing"][name]["training_seconds"]),
            plain_number(summary["timing"][name]["scoring_microseconds"]),
        ]
        for name, method in ranked_methods(summary).items()
    ]
    return Table(["stability, cost", "spread over folds", "s per fit", "µs to score an event"], rows)


def overtraining(summary: Summary) -> Table:
    tests = {name: method["overtraining"] for name, method in trainings(summary).items()}
    return overtraining_table(tests)


def overtraining_table(tests: Mapping[str, Overtraining]) -> Table:
    """For tests of one task."""
    first = next(iter(tests.values()))
    short = {"signal": "sig", "background": "bkg"}
    head = [f"{short.get(name, name)} {kind.upper()} p" for name in tested_groups(first) for kind in TESTS]
    title = gap_of(first)[0].title
    notes = [
        f"overtrained means that the combined p is below {LEVEL}; it is the smallest p times the number of tests",
        "KS and AD are the Kolmogorov-Smirnov and Anderson-Darling tests of training against unseen events",
        f"the gap is the {title} on training events minus that on unseen ones",
    ]
    if "classes" in first:
        head = ["least alike"]
        notes[1] += ", for every output in every class"
    if unexplained := [name for name, test in tests.items() if has_unexplained_gap(test)]:
        notes += textwrap.wrap(f"{first_few(unexplained)}: {GAP_WITHOUT_VERDICT}", 116)
    rows = []
    for name, test in tests.items():
        cells = [pvalue(group[kind]) for group in tested_groups(test).values() for kind in TESTS]
        if "classes" in test:
            cells = [_least_alike(test)]
        verdict = {True: "yes", False: "no", None: "not tested"}[test["overtrained"]]
        rows.append([name, verdict, pvalue(test), *cells, with_error(gap_of(test)[1], "+")])
    return Table(["overtrained", "", "combined p", *head, f"{title} gap"], rows, notes=notes, left=2)


def _least_alike(test: Overtraining) -> str:
    found = [
        (min(tests[kind]["pvalue"] for kind in TESTS), -tests["ad"]["statistic"], f"output {output} in {name}")
        for name, group in tested_groups(test).items()
        for output, tests in group["outputs"].items()
        if tests["ad"]["pvalue"] is not None
    ]
    return min(found)[2] if found else "-"


def of_diagnostic(summary: Summary, kind: type[Diagnostic[Any]], *, full: bool = True) -> Block:
    records = {name: record for name, method in trainings(summary).items() if (record := kind.record_in(method))}
    if not records:
        return []
    table = kind.table(records, summary["comparison"]["metric"], full)
    return table if table.rows else []


def averaging(summary: Summary) -> Block:
    metric, used = summary["comparison"]["metric"], summary["study"]["average"]
    methods = {name: ways for name, method in trainings(summary).items() if (ways := method.get("averaging"))}
    measured = {way for ways in methods.values() for way in ways} - {used}
    others = [way for way in ("mean", "weighted", "margin", "median") if way in measured]
    rows = [
        [name, with_error(ways[used][metric])]
        + [with_error(ways[way][metric]["difference"], "+") if way in ways else "-" for way in others]
        for name, ways in methods.items()
    ]
    head = [f"test {metric_title(metric)}", used] + [f"{way} − {used}" for way in others]
    note = (
        f"ways to combine the members' scores: weighted by validation {metric_title(task_of(summary).reference_metric)}"
    )
    note += "; margin is the mean of their log odds" if "margin" in others else ""
    return Table(head, rows, notes=[note, *_softmax_note(summary)]) if rows else []


def _softmax_note(summary: Summary) -> list[str]:
    names = [
        name
        for name, method in summary["methods"].items()
        if method["score"] == SOFTMAX.name and len(parts_of(method)[0]["member_weights"]) > 1
    ]
    return [f"the average of {', '.join(names)} is the members' mean before the softmax"] if names else []


def criteria(summary: Summary) -> Block:
    rows = [
        [name] + [plain_number(value, ".3g") for value in (found.get("aic"), found.get("bic"), found.get("vc_bound"))]
        for name, method in trainings(summary).items()
        if (found := method.get("criteria"))
    ]
    return Table(["criteria", "AIC", "BIC", "VC bound on the error rate"], rows) if rows else []


def parameters(name: str, method: MethodSummary) -> list[str]:
    members, listed = method["member_parameters"], {name: method["parameters"]}
    if any(options != members[0] for options in members):
        listed = {f"{name}, fold {index}": options for index, options in enumerate(members)}
    lines = [f"{title}: {as_string(options) or 'TMVA defaults'}" for title, options in listed.items()]
    if record := method.get("selection"):
        names = [variable.name for variable in parse_variables(method["variables"], "variables")]
        lines.append(f"{name} keeps {len(names)} of {record['path'][0]['count']} variables: {', '.join(names)}")
    return lines


def _model_files(summary: Summary, place: Path) -> list[str]:
    paths = {name: method["models"] for name, method in ranked_methods(summary).items()}
    lines = [
        f"{name} {role}: {place / paths[name][role]}" for name in paths for role in _ADVISED if role in paths[name]
    ]
    lines += [
        f"{name} learns each class against the rest; a Reader takes {place / 'models' / name}/*_CLASS.weights.xml"
        for name, method in ranked_methods(summary).items()
        if "class_models" in method
    ]
    lines += _softmax_note(summary)
    if summary["study"]["average"] == "margin":
        lines.append("each average is one plain classifier, with the mean margin of its members")
    if any("routed" in models for models in paths.values()):
        lines.append("if any training event is used again, use the routed model for all samples, data included")
    return lines
