"""What is printed of a study before it trains: its events, folds and fits."""

from typing import Any

from tmvacv.stats.formats import Summary
from tmvacv.support.printing import Block, Table

_MODELS = {
    "KFold": "average, best, routed and each fold's member",
    "HoldOut": "one model, trained on the training set, as both average and best",
}


def headline(summary: Summary) -> str:
    events, split = summary["events"], summary["study"]["split"]
    reserved = events["signal"]["test"]["count"] + events["background"]["test"]["count"]
    shape = {
        "KFold": "{k} folds" + (" dealt {repeats} times" if split.get("repeats", 1) > 1 else ""),
        "HoldOut": "hold-out",
        "LeaveOneOut": "leave-one-out",
        "Bootstrap": "{replicas} bootstrap replicas",
    }[split["type"]].format(**split)
    return (
        f"{events['signal']['count']:,} signal and {events['background']['count']:,} background events, "
        f"{len(events['variables'])} variables; {shape}, {f'{reserved:,} test events' if reserved else 'no test set'}"
    )


def yields(summary: Summary) -> Table:
    samples = summary["events"]["samples"]
    return Table(
        ["sample", "class", "entries", "kept", "negative", "sum of weights"],
        [
            [s["name"], "signal" if s["label"] else "background"]
            + [f"{s[key]:,}" for key in ("entries", "count", "negative_weights")]
            + [f"{s['sum_of_weights']:,.6g}"]
            for s in samples
        ],
        notes=[f"{s['name']}: {count:,} entries {reason}" for s in samples for reason, count in s["dropped"].items()],
        left=2,
    )


def fold_sizes(summary: Summary) -> Table:
    sides = [summary["events"][side] for side in ("signal", "background")]
    shares = {f"fold {i}": [side["folds"][i] for side in sides] for i in range(len(sides[0]["folds"]))}
    if summary["study"]["split"]["type"] == "HoldOut":
        shares = {"validation": shares["fold 0"]}
    shares["test"] = [side["test"] for side in sides]
    rest = [
        {key: side[key] - sum(share[j][key] for share in shares.values()) for key in side["test"]}
        for j, side in enumerate(sides)
    ]
    return Table(
        ["", "signal", "weighted", "background", "weighted"],
        [
            [name] + [cell for own in share for cell in (f"{own['count']:,}", f"{own['sum_of_weights']:,.6g}")]
            for name, share in ({"training": rest} | shares).items()
            if share[0]["count"]
        ],
    )


def plan_blocks(outline: Summary) -> list[Block]:
    models = _MODELS.get(
        outline["study"]["split"]["type"], "one model, trained on all non-test events, as both average and best"
    )
    models += "; and a refit on all non-test events" * outline["study"]["refit"]
    methods, fits = outline["study"]["methods"], outline["fits"]
    rows = [
        [
            name,
            method["type"],
            ", ".join(key for key, value in method.items() if _is_tuned(value)) or "-",
            f"{fits[name]:,}",
        ]
        for name, method in methods.items()
    ]
    table = Table(
        ["method", "type", "tuned", "fits"],
        rows,
        notes=[f"{sum(fits.values()):,} fits in all", f"each method gives: {models}"],
        left=3,
    )
    return [[headline(outline)], yields(outline), fold_sizes(outline), table]


def _is_tuned(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_is_tuned, value)))
