"""Prints the tables of docs/statistics.md: coverage of the errors; false alarms and power of KS and AD."""

import argparse
import asyncio
import itertools
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.stats import norm

import tmvacv as cv
from tmvacv.evaluation.cross_validation import CrossValidation
from tmvacv.evaluation.diagnostics.confusion import ConfusionCell
from tmvacv.evaluation.test_set import on_test_set
from tmvacv.execution.progress import Progress
from tmvacv.methods.space import Space
from tmvacv.sensitivity.working_points import BEST, Cut, Goal, changes_at, wholes_of
from tmvacv.splits.view import View
from tmvacv.stats.metrics.auc import AUC
from tmvacv.stats.metrics.registry import built_in
from tmvacv.stats.metrics.significance import Counts
from tmvacv.stats.overtraining import overtraining_tests
from tmvacv.stats.scales import softmax
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import both_tests
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.training.members import train_members
from tmvacv.training.plan import TrainingPlan
from tmvacv.training.trainer import Trainer
from tmvacv.training.trials import tune

FIRST_SEED = 1000  # the error's heuristic was chosen on lower seeds
EVENTS = 800
METRICS = [built_in(name) for name in ("auc", "error_rate", "signal_efficiency@0.3")]
SAMPLES = {
    "Gaussians": (
        cv.toys.Gaussians(5),
        {"Fisher": ("Fisher", ""), "BDT": ("BDT", "BoostType=Grad:NTrees=25:Shrinkage=0.3")},
    ),
    "checkerboard": (cv.toys.Checkerboard(), {"SVM": ("SVM", "Gamma=8:C=3")}),
}


class InProcess:
    """Stands in for the workers, whose start would take longer than a toy."""

    def __init__(self):
        self.done, self.progress = {}, Progress({"m": 0}, 1, quiet=True)

    async def do(self, job, view, *_, **__):
        key = job.key(view.events)
        if key not in self.done:
            self.done[key] = job.run(view.events, 1)
        return self.done[key]


async def train(method, view, seed):
    space = Space(method, view.events)
    trainer, plan = (
        Trainer("m", space, view, seed, InProcess()),
        TrainingPlan.of(space, cv.Search().for_task(view.events.task), view.folds),
    )
    return await train_members(trainer, plan, await tune(trainer, plan))


def cross_validate(sample, k, seed):
    """For each method and metric: the estimate, its error, s/√k, and the members' value on independent events."""
    toy, methods = SAMPLES[sample]
    drawn = toy.draw(4 * EVENTS, seed)
    weight = np.random.default_rng([seed, 1]).lognormal(0, 0.5, len(drawn))
    events = cv.Events.from_arrays(drawn.x, drawn.label, weight=weight)
    view = View(events, cv.KFold(k, test=0.75).realise(events, seed))
    rows, validations = {}, {}
    for name, method in methods.items():
        trained = asyncio.run(train(cv.Method(*method), view, seed))
        validation = validations[name] = CrossValidation(trained)
        for metric in METRICS:
            value = validation.value(metric)
            truth = np.mean([on_test_set(trained, scores, [metric])[0].value for scores in trained.scores])
            naive = validation.measure(metric).folds.std(ddof=1) / np.sqrt(k)
            rows[name, metric.name] = [value["value"], value["error"] or 0, naive, truth]
    if len(methods) == 2:
        a, b = methods
        difference, truth = validations[a].difference(validations[b], AUC), rows[a, "auc"][3] - rows[b, "auc"][3]
        rows[f"{a} − {b}", "auc"] = [difference["value"], difference["error"] or 0, np.nan, truth]
    return rows


def coverage_table(pool, toys):
    print(
        "| Classifier, sample | k | AUC | Error rate | Signal efficiency | AUC, with s/√k |\n|---|---|---|---|---|---|"
    )
    lines = {}
    for sample in SAMPLES:
        for k in (2, 5, 10):
            results = list(pool.map(partial(cross_validate, sample, k), range(FIRST_SEED, FIRST_SEED + toys)))
            for name, metric in results[0]:
                value, error, naive, truth = np.array([result[name, metric] for result in results]).T
                ours, theirs = (f"{100 * np.mean(np.abs(value - truth.mean()) < 1.96 * e):.0f}" for e in (error, naive))
                cells = lines.setdefault((f"{name}, {sample}", k), {})
                cells |= {metric: ours} | ({"naive": theirs} if metric == "auc" and np.isfinite(naive[0]) else {})
    for (name, k), cells in sorted(lines.items()):
        print(
            f"| {name} | {k} | "
            + " | ".join(cells.get(key, "") for key in [*(m.name for m in METRICS), "naive"])
            + " |"
        )


def several_classes(random, count):
    label = random.choice(3, count, p=[0.2, 0.3, 0.5])
    x = random.normal(size=(count, 4)) + 1.5 * np.eye(4)[label]
    return {"x": x, "label": label, "classes": ["a", "b", "c"]}


def target(random, count):
    """With noise that has a tail on one side."""
    x = random.normal(size=(count, 4))
    return {"x": x, "target": x[:, 0] + np.sin(2 * x[:, 1]) + 0.3 * random.gamma(4, size=count)}


FAST = {
    "BDT": cv.BDT("BoostType=Grad:NTrees=25:Shrinkage=0.3:MaxDepth=3:MinNodeSize=5", engine="fast"),
    "MLP": cv.MLP("NCycles=30:HiddenLayers=6", engine="fast"),
}
TASKS = {
    several_classes: {
        **{
            f"`{name}`": built_in(name)
            for name in ("auc", "auc@a", "auc@a/b", "pair_auc", "cross_entropy", "error_rate")
        },
        "Confusion, a as b": ConfusionCell(true=0, assigned=1),
    },
    target: {f"`{name}`": built_in(name) for name in ("rms", "mean_absolute_error", "bias", "resolution")},
}


def validate_task(draw, method, k, seed):
    """For each metric: the estimate, its error, and the members' value on independent events."""
    random = np.random.default_rng(seed)
    events = cv.Events.from_arrays(**draw(random, 4 * EVENTS), weight=random.lognormal(0, 0.5, 4 * EVENTS))
    trained = asyncio.run(train(FAST[method], View(events, cv.KFold(k, test=0.75).realise(events, seed)), seed))
    validation, metrics = CrossValidation(trained), list(TASKS[draw].values())
    truth = np.mean([[one.value for one in on_test_set(trained, scores, metrics)] for scores in trained.scores], axis=0)
    values = [validation.value(metric) for metric in metrics]
    return [(value["value"], value["error"] or 0, true) for value, true in zip(values, truth, strict=True)]


def is_false_alarm(classes, seed):
    """The same softmax outputs on 2,000 and on 500 weighted events of each class."""
    random, task = np.random.default_rng(seed), SeveralClasses(map(str, range(classes)))

    def events(count):
        label = np.arange(count * classes) % classes
        scores = softmax(random.normal(size=(len(label), classes)) + 1.5 * np.eye(classes)[label])
        return Scored(scores, label, random.lognormal(0, 0.5, len(label)), classes=task.outputs)

    return overtraining_tests(task, [(events(2000), events(500))], seed)["overtrained"]


def tasks_table(pool, toys):
    seeds = range(FIRST_SEED, FIRST_SEED + toys)
    for draw, metrics in TASKS.items():
        print(f"| Method | k | {' | '.join(metrics)} |\n|---|---|{'---|' * len(metrics)}")
        for method, k in itertools.product(FAST, (2, 5, 10)):
            value, error, truth = np.array(list(pool.map(partial(validate_task, draw, method, k), seeds))).T
            covered = np.abs(value - truth.mean(axis=1, keepdims=True)) < 1.96 * error
            print(f"| {method} | {k} | {' | '.join(f'{100 * row.mean():.0f}' for row in covered)} |", flush=True)
        print()
    for classes in (3, 6):
        alarms = np.mean(list(pool.map(partial(is_false_alarm, classes), seeds)))
        print(f"False alarms of the overtraining tests with {classes} classes: {100 * alarms:.1f}%", flush=True)


SIGNIFICANCES = [built_in(name) for name in ("ams", "significance_sb", "punzi@3", "binned_significance")]
DISTANCE, SHIFT, YIELDS = 1.5, 0.05, (100, 10_000)


def at_working_points(weights, count, seed):
    """For each goal and quantity, whether its 95% interval holds the truth; NaN if it has no error.

    The scores are Gaussian, so the truth at any cut is a formula. The number of simulated events is Poissonian.
    """
    random = np.random.default_rng(seed)
    label = random.integers(0, 2, random.poisson(count))
    score, raw = random.normal(DISTANCE * label), WEIGHTS[weights](label, random)
    pilot = WEIGHTS[weights](np.zeros(10**6), np.random.default_rng(0))
    weight = raw / pilot.mean() * np.where(label, *YIELDS) / (count / 2)
    events = Scored(score, label, weight, unit=np.arange(len(label)), units=len(label))
    varied = replace(events, score=score + SHIFT + random.normal(0, SHIFT, len(label)))
    validation = events.only(np.arange(len(label)) % 5 > 0).expecting(yields=events.sums)
    mean_square = np.square(pilot).mean() / pilot.mean() ** 2 * YIELDS[1] / (count / 2)

    def true_significance(metric, cut):
        edges = [cut, *(edge for edge in getattr(metric, "edges", ())[1:-1] if edge > cut), np.inf]
        s, b = (-total * np.diff(norm.sf(edges, mean)) for total, mean in zip(YIELDS, (DISTANCE, 0), strict=True))
        return metric.total(Counts(s, b, mean_square * b), YIELDS[0])

    def covers(record, truth):
        return abs(record["value"] - truth) < 1.96 * record["error"] if record["error"] else np.nan

    rows = []
    for goal in GOALS.values():
        cuts = [Cut.chosen(goal, metric, validation) for metric in SIGNIFICANCES]
        found = [{key: each.record() for key, each in cut.estimates(events, wholes_of(events))} for cut in cuts]
        at = cuts[0].value
        (changes,) = changes_at(varied, events, cuts[:1])
        rows.append(
            [
                covers(found[0]["signal_efficiency"], norm.sf(at, DISTANCE)),
                covers(found[0]["background_efficiency"], norm.sf(at)),
                covers(found[0]["background_yield"], YIELDS[1] * norm.sf(at)),
                covers(changes["background_yield"]["change"], norm.sf(at, SHIFT, np.hypot(1, SHIFT)) / norm.sf(at) - 1),
                *(
                    covers(own["significance"], true_significance(cut.metric, cut.value))
                    for own, cut in zip(found, cuts, strict=True)
                ),
            ]
        )
    return rows


GOALS = {"background 0.1": Goal("background", 0.1), "background 0.01": Goal("background", 0.01), "best": Goal(BEST)}


def validated_significances(k, seed):
    """For each: the validation value, its error, and the routed model's value on independent events at that cut."""
    drawn, random = cv.toys.Gaussians(5).draw(40_000, seed), np.random.default_rng([seed, 1])
    weight = random.lognormal(0, 0.5, len(drawn)) * np.where(drawn.label, *YIELDS) / 20_000
    events = cv.Events.from_arrays(drawn.x, drawn.label, weight=weight)
    trained = asyncio.run(train(FAST["BDT"], View(events, cv.KFold(k, test=0.9).realise(events, seed)), seed))
    validation = CrossValidation(trained)
    truth = on_test_set(trained, trained.routed, [validation.fit(metric) for metric in SIGNIFICANCES])
    values = map(validation.value, SIGNIFICANCES)
    return [(value["value"], value["error"] or 0, true.value) for value, true in zip(values, truth, strict=True)]


def sensitivity_table(pool, toys):
    seeds, names = range(FIRST_SEED, FIRST_SEED + toys), [f"`{metric.name}`" for metric in SIGNIFICANCES]
    head = ["Events", "Weights", "Cut", "Sig. eff.", "Bkg. eff.", "Bkg. yield", "Its change", *names]
    print(f"| {' | '.join(head)} |\n|{'---|' * len(head)}")
    for count, weights in [(4000, "unit"), *itertools.product([40_000], list(WEIGHTS)[:3])]:
        covered = np.nanmean(list(pool.map(partial(at_working_points, weights, count), seeds)), axis=0)
        for goal, row in zip(GOALS, covered, strict=True):
            print(f"| {count:,} | {weights} | {goal} | {' | '.join(f'{100 * x:.0f}' for x in row)} |", flush=True)
    print(f"\n| Validation value, k | {' | '.join(names)} |\n|---|{'---|' * len(names)}")
    for k in (2, 5, 10):
        value, error, truth = np.array(list(pool.map(partial(validated_significances, k), seeds))).T
        cells = [f"{100 * row.mean():.0f}" for row in np.abs(value - truth) < 1.96 * error]
        print(f"| {k} | {' | '.join(cells)} |", flush=True)


WEIGHTS = {
    "unit": lambda z, random: np.ones(len(z)),
    "log-normal, σ = 1": lambda z, random: random.lognormal(0, 1, len(z)),
    "20% negative": lambda z, random: np.where(random.random(len(z)) < 0.2, -1.0, 1.0),
    "unit, scores rounded to whole numbers": lambda z, random: np.ones(len(z)),
    "exp(−z)": lambda z, random: np.exp(-z),
    "exp(−1.5 z)": lambda z, random: np.exp(-1.5 * z),
}
CHANGES = {
    "no change": lambda z: z,
    "shift by 0.1": lambda z: z + 0.1,
    "tail above 1 stretched threefold": lambda z: np.maximum(z, 3 * z - 2),
}


def two_sample_pvalues(weights, change, seed):
    import ROOT

    ROOT.gErrorIgnoreLevel = ROOT.kFatal
    ROOT.gRandom.SetSeed(seed)
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, 2000))
    weight_a, weight_b = (WEIGHTS[weights](z, random) for z in (a, b))
    b = CHANGES[change](b)
    if "rounded" in weights:
        a, b = a.round(), b.round()
    ours = both_tests(a, b, weight_a, weight_b, replicas=399, seed=seed)
    # As TMVAGui's overtraining plot does it: 40 bins over the range of the scores.
    histograms = [ROOT.TH1D(name, "", 40, min(a.min(), b.min()), max(a.max(), b.max()) + 1e-5) for name in "ab"]
    for histogram, values, weight in zip(histograms, (a, b), (weight_a, weight_b), strict=True):
        histogram.Sumw2()
        histogram.FillN(len(values), np.ascontiguousarray(values), weight)
        histogram.Scale(1 / histogram.Integral("width"))
    return (
        ours["ks"].pvalue,
        ours["ad"].pvalue,
        histograms[0].KolmogorovTest(histograms[1], "X"),
    )


def two_sample_table(pool, toys):
    print("| Weights | " + " | ".join(CHANGES) + " |\n|---|---|---|---|")
    for weights in WEIGHTS:
        cells = []
        for change in CHANGES:
            pvalues = np.array(list(pool.map(partial(two_sample_pvalues, weights, change), range(1, toys + 1))))
            cells.append(" / ".join(f"{100 * rate:.0f}" for rate in (pvalues <= 0.05).mean(axis=0)))
        print(f"| {weights} | " + " | ".join(cells) + " |", flush=True)


def silence():
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


if __name__ == "__main__":
    tables = {
        "coverage": coverage_table,
        "tasks": tasks_table,
        "sensitivity": sensitivity_table,
        "two-sample": two_sample_table,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--toys", type=int, default=400)
    parser.add_argument("-j", "--workers", type=int, default=2)
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.workers, initializer=silence) as executor:
        tables[arguments.table](executor, arguments.toys)
