"""The tables of a finished study. They come from the summary alone."""

from pathlib import Path
from typing import Any

from tmvacv.options.types import as_string
from tmvacv.run.overview import headline
from tmvacv.stats.formats import Summary, metric_title, plain_number, pvalue, with_error
from tmvacv.support.printing import Block, Table

_ADVISED = ("routed", "average")
_STAR = "* optimistic: the options or the cut were chosen on these events"


def ranked(summary: Summary) -> dict[str, Summary]:
    return {name: summary["methods"][name] for name in summary["comparison"]["ranking"]}


def _having(summary: Summary, key: str) -> dict[str, Any]:
    return {name: method[key] for name, method in ranked(summary).items() if method.get(key)}


def _star_note(rows: list[list[str]]) -> list[str]:
    return [_STAR] * any(cell.endswith("*") for row in rows for cell in row)


def _stages(method: Summary) -> dict[str, Summary]:
    """Each set of figures that a method has, by its column heading."""
    stages = {"validation": method["validation"]} | {key: method[key] for key in ("nested",) if key in method}
    return stages | {f"test, {role}": figures for role, figures in method["test"].items()}


def power(summary: Summary, metric: str) -> Table:
    methods = ranked(summary)
    rows = [
        [name] + [with_error(own.get(metric)) for own in _stages(method).values()] for name, method in methods.items()
    ]
    return Table([metric_title(metric), *_stages(next(iter(methods.values())))], rows, notes=_star_note(rows))


def every_metric(name: str, method: Summary) -> Table:
    stages = _stages(method)
    rows = [
        [metric_title(metric)] + [with_error(own[metric]) for own in stages.values()] for metric in method["validation"]
    ]
    return Table([name, *stages], rows, notes=_star_note(rows))


def differences(summary: Summary, *, every_pair: bool = True) -> Block:
    comparison = summary["comparison"]
    place = comparison["ranking"].index
    rows = []
    for pair in comparison["pairs"]:
        if every_pair or place(pair["worse"]) == place(pair["better"]) + 1:
            rows.append([f"{pair['better']} − {pair['worse']}"])
            for own in filter(None, (pair["validation"], pair["test"])):
                rows[-1] += [with_error(own, "+"), "significant" if own["significant"] else "not significant"]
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
        for name, method in ranked(summary).items()
    ]
    return Table(["stability, cost", "spread over folds", "s per fit", "µs to score an event"], rows)


def overtraining(methods: Summary) -> Table:
    rows = []
    for name, method in methods.items():
        test = method["overtraining"]
        pvalues = [pvalue(test[side][kind]) for side in ("signal", "background") for kind in ("ks", "ad")]
        verdict = {True: "yes", False: "no", None: "not tested"}[test["overtrained"]]
        rows.append([name, verdict, *pvalues, with_error(test["auc_gap"], "+")])
    return Table(["overtrained", "", "sig KS p", "sig AD p", "bkg KS p", "bkg AD p", "AUC gap"], rows, left=2)


def swap_check(summary: Summary) -> Block:
    metric = summary["comparison"]["metric"]
    rows = [
        [name, with_error(own[metric]), with_error(own[metric]["difference"], "+")]
        for name, own in _having(summary, "swap").items()
    ]
    note = "trained on the validation set and validated on the training set"
    return Table(["swap check", metric_title(metric), "change"], rows, notes=[note]) if rows else []


def bootstrap(summary: Summary, *, every_loss: bool = True) -> Block:
    kinds = {
        "training": "training",
        "plain": "plain",
        "leave_one_out": "leave-one-out",
        "point632": ".632",
        "point632_plus": ".632+",
    }
    rows = [
        [name, metric_title(loss)] + [with_error({"value": own[kind], "error": own["errors"][kind]}) for kind in kinds]
        for name, losses in _having(summary, "bootstrap").items()
        for loss, own in losses.items()
        if every_loss or loss in ("error_rate", summary["comparison"]["metric"])
    ]
    return Table(["bootstrap", "", *kinds.values()], rows, left=2) if rows else []


def averaging(summary: Summary) -> Block:
    metric, used = summary["comparison"]["metric"], summary["study"]["average"]
    others = [way for way in ("mean", "weighted", "margin", "median") if way != used]
    rows = [
        [name, with_error(ways[used][metric])]
        + [with_error(ways[w][metric]["difference"], "+") if w in ways else "-" for w in others]
        for name, ways in _having(summary, "averaging").items()
    ]
    head = [f"test {metric_title(metric)}", used] + [f"{way} − {used}" for way in others]
    note = "ways to combine the members' scores: weighted by validation AUC; margin is the mean of their log odds"
    return Table(head, rows, notes=[note]) if rows else []


def fold_scan(summary: Summary) -> Block:
    rows = [
        [name, str(p["k"]), with_error(p), plain_number(p["seconds"]), "recommended" * (p["k"] == scan["recommended"])]
        for name, scan in _having(summary, "fold_scan").items()
        for p in scan["points"]
    ]
    return (
        Table(["fold scan", "k", metric_title(summary["comparison"]["metric"]), "s to train", ""], rows) if rows else []
    )


def learning_curve(summary: Summary) -> Block:
    metric = summary["comparison"]["metric"]
    rows = [
        [
            name,
            f"{point['training_events']:,}",
            with_error(point["training"][metric]),
            with_error(point["validation"][metric]),
        ]
        for name, points in _having(summary, "learning_curve").items()
        for point in points
    ]
    title = metric_title(metric)
    return Table(["learning curve", "events", f"training {title}", f"validation {title}"], rows) if rows else []


def importance(summary: Summary) -> Block:
    methods = _having(summary, "importance")
    if not methods:
        return []
    first = next(iter(methods.values()))
    order = sorted(first, key=lambda variable: -(first[variable]["value"] or 0))
    rows = [
        [v] + [with_error({"value": own[v]["value"], "error": own[v]["spread"]}) for own in methods.values()]
        for v in order
    ]
    note = "AUC lost when the variable is shuffled ± its spread over folds"
    return Table(["importance", *methods], rows, notes=[note])


def spectators(summary: Summary) -> Block:
    rows = [
        [name, spectator]
        + [with_error(ties[side]["correlation"], "+") for side in ("signal", "background")]
        + ([f"{test['statistic']:.3f}", pvalue(test)] if (test := ties["background"]["sculpting"]) else ["-", "-"])
        for name, own in _having(summary, "spectators").items()
        for spectator, ties in own.items()
    ]
    head = ["score against", "", "sig correlation", "bkg correlation", "bkg sculpting", "p"]
    note = "sculpting: KS distance of the spectator between the background's higher and lower scores"
    return Table(head, rows, notes=[note], left=2) if rows else []


def criteria(summary: Summary) -> Block:
    rows = [
        [name] + [plain_number(own.get(key), ".3g") for key in ("aic", "bic", "vc_bound")]
        for name, own in _having(summary, "criteria").items()
    ]
    return Table(["criteria", "AIC", "BIC", "VC bound on the error rate"], rows) if rows else []


def parameters(name: str, method: Summary) -> list[str]:
    members, listed = method["member_parameters"], {name: method["parameters"]}
    if any(own != members[0] for own in members):
        listed = {f"{name}, fold {index}": own for index, own in enumerate(members)}
    return [f"{title}: {as_string(own) or 'TMVA defaults'}" for title, own in listed.items()]


def _model_files(summary: Summary, place: Path) -> list[str]:
    paths = {name: method["models"] for name, method in ranked(summary).items()}
    lines = [
        f"{name} {role}: {place / paths[name][role]}" for name in paths for role in _ADVISED if role in paths[name]
    ]
    if any("routed" in models for models in paths.values()):
        lines.append("if any training event is used again, use the routed model for all samples, data included")
    return lines


def result_blocks(summary: Summary, directory: Path, *, full: bool = False) -> list[Block]:
    place = directory.relative_to(Path.cwd()) if directory.is_relative_to(Path.cwd()) else directory
    blocks: list[Block] = [[headline(summary)]]
    blocks += [power(summary, metric) for metric in dict.fromkeys([summary["comparison"]["metric"], "auc"])]
    blocks += [differences(summary, every_pair=full), costs(summary), overtraining(ranked(summary))]
    blocks += [swap_check(summary), bootstrap(summary, every_loss=full), fold_scan(summary), learning_curve(summary)]
    blocks.append(spectators(summary))
    if full:
        blocks += [averaging(summary), criteria(summary), importance(summary)]
        blocks += [every_metric(name, method) for name, method in ranked(summary).items()]
    blocks.append([line for name, method in ranked(summary).items() for line in parameters(name, method)])
    blocks.append(_model_files(summary, place))
    if (directory / "report" / "index.html").exists():
        blocks.append([f"report: {place / 'report' / 'index.html'}"])
    return blocks
