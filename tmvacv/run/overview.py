"""What is printed of a study before it trains: its events, folds and fits."""

from collections.abc import Iterable
from typing import Any

from tmvacv.errors import first_few
from tmvacv.run.summary import Outline, Tally, class_shares, is_by_element, task_of
from tmvacv.support.printing import Block, Table

_MODELS = {
    "KFold": "average, best, routed and each fold's member",
    "HoldOut": "one model, trained on the training set, as both average and best",
}


def headline(outline: Outline) -> str:
    classes, split = class_shares(outline), outline["study"]["split"]
    *others, last = (f"{shares['count']:,} {name}" for name, shares in classes.items())
    counts = f"{', '.join(others)} and {last}" if others else last
    reserved = sum(shares["test"]["count"] for shares in classes.values())
    shape = {
        "KFold": "{k} folds dealt {repeats} times" if split.get("repeats", 1) > 1 else "{k} folds",
        "HoldOut": "hold-out",
        "LeaveOneOut": "leave-one-out",
        "Bootstrap": "{replicas} bootstrap replicas",
    }[split["type"]].format(**split)
    test = f"{reserved:,} test events" if reserved else "no test set"
    target = f", target {text}" if (text := outline["study"]["events"].get("target")) else ""
    rows = "elements" if is_by_element(outline) else "events"
    within = f" in {len(names)} categories" if (names := outline["events"].get("categories")) else ""
    return f"{counts} {rows}{within}, {len(outline['events']['variables'])} variables{target}; {shape}, {test}"


def yields(outline: Outline) -> Table:
    samples = outline["events"]["samples"]
    class_names = {label: name for name, label in task_of(outline).classes.items()}
    rows = "elements" if is_by_element(outline) else "entries"
    return Table(
        ["sample", "class", rows, "kept", "negative", "sum of weights"],
        [
            [s["name"], class_names[s["label"]]]
            + [f"{count:,}" for count in (s["entries"], s["count"], s["negative_weights"])]
            + [f"{s['sum_of_weights']:,.6g}"]
            for s in samples
        ],
        notes=[f"{s['name']}: {count:,} {rows} {reason}" for s in samples for reason, count in s["dropped"].items()],
        left=2,
    )


def categories(outline: Outline) -> Block:
    if not (records := outline["events"].get("categories")):
        return []
    task, cuts, outside = (
        task_of(outline),
        outline["study"]["events"]["categories"],
        outline["events"]["in_no_category"],
    )
    rows = [
        [name, cuts[name] or "-", str(len(record["variables"])), *_cells(task.records_by_class(record).values())]
        for name, record in records.items()
    ]
    if any(tally["count"] for tally in outside.values()):
        rows.append(["in none", "-", "-", *_cells(outside.values())])
    head = [title for name in task.classes for title in (name, "weighted")]
    return Table(["category", "cut", "variables", *head], rows, left=2)


def variations(outline: Outline) -> Block:
    def change(key: str, value: Any) -> str:
        if key == "replace":
            return ", ".join(f"{old} → {new}" for old, new in value.items())
        return "other files" if key == "files" else f"a {key} for each" if isinstance(value, dict) else f"{key} {value}"

    rows = [
        [
            name,
            "; ".join(change(key, value) for key, value in keys.items() if key != "samples"),
            first_few(keys.get("samples", ["all"])),
        ]
        for name, keys in outline["study"]["events"].get("variations", {}).items()
    ]
    note = "variations are scored with the routed model, and never trained on; tmvacv cuts shows their effect"
    return Table(["variation", "has", "samples"], rows, notes=[note], left=3) if rows else []


def _cells(tallies: Iterable[Tally]) -> list[str]:
    return [cell for tally in tallies for cell in (f"{tally['count']:,}", f"{tally['sum_of_weights']:,.6g}")]


def fold_sizes(outline: Outline) -> Table:
    head, rows = [""], dict[str, list[Tally]]()
    for name, shares in class_shares(outline).items():
        head += [name, "weighted"]
        parts = {f"fold {i}": tally for i, tally in enumerate(shares["folds"])}
        if outline["study"]["split"]["type"] == "HoldOut":
            parts = {"validation": parts["fold 0"]}
        parts["test"] = shares["test"]
        rest = Tally(
            count=shares["count"] - sum(tally["count"] for tally in parts.values()),
            sum_of_weights=shares["sum_of_weights"] - sum(tally["sum_of_weights"] for tally in parts.values()),
        )
        for title, tally in ({"training": rest} | parts).items():
            rows.setdefault(title, []).append(tally)
    cells = [[title, *_cells(tallies)] for title, tallies in rows.items() if tallies[0]["count"]]
    return Table(head, cells)


def plan_blocks(outline: Outline) -> list[Block]:
    study, fits = outline["study"], outline["fits"]
    models = _MODELS.get(study["split"]["type"], "one model, trained on all non-test events, as both average and best")
    if study["average"] == "margin" and study["split"]["type"] in _MODELS:
        models += "; the average is one plain classifier"
    if study["refit"]:
        models += "; and a refit on all non-test events"
    rows = []
    for name, method in study["methods"].items():
        chosen = ["variables"] if method.get("select_variables") else []
        chosen += [f"the weights of {', '.join(method['of'])}"] if "of" in method else []
        tuned = ", ".join([*chosen, *(key for key, value in method.items() if _is_tuned(value))])
        rows.append([name, method["type"], tuned or "-", f"{fits[name]:,}"])
    notes = [f"{sum(fits.values()):,} fits in all", f"each method gives: {models}"]
    table = Table(["method", "type", "tuned", "fits"], rows, notes=notes, left=3)
    return [[headline(outline)], yields(outline), categories(outline), variations(outline), fold_sizes(outline), table]


def _is_tuned(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_is_tuned, value)))
