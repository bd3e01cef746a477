"""Prints the tables of docs/sensitivity.md on the metric to tune on, and on what variations cost."""

import argparse
import asyncio
import itertools
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import uproot
import yaml
from calibration import train

import tmvacv as cv
from tmvacv.evaluation.cross_validation import CrossValidation
from tmvacv.splits.view import View
from tmvacv.stats.metrics.registry import built_in

EVENTS, SIGNAL, BACKGROUND = 50_000, 100, 10_000
OPTIONS = [
    {"MaxDepth": depth, "NTrees": trees, "MinNodeSize": size}
    for depth, trees, size in itertools.product((2, 3, 6), (30, 100, 300), (0.3, 5))
]
METRICS = ("auc", "ams", "binned_significance")


def alike(random, label):
    return random.normal(size=(len(label), 5)) + label[:, None] * np.linspace(1.2, 0.4, 5)


def rare(random, label):
    """A twentieth of the background is like the signal, but for the correlation of two further inputs."""
    is_rare = (label == 0) & (random.random(len(label)) < 0.05)
    a, b = random.normal(size=(2, len(label)))
    return np.column_stack([alike(random, label | is_rare), a, np.where(is_rare, 0.9 * a + 0.44 * b, b)])


TOYS = {"one background": alike, "with a rare one that is like the signal": rare}


def trials(draw, seed):
    """For each set of options: what each way to choose sees, and then the true AMS and binned significance."""
    random, label = np.random.default_rng(seed), np.arange(EVENTS) % 2
    weight = random.lognormal(0, 0.5, EVENTS)
    weight *= (np.array([BACKGROUND, SIGNAL]) / np.bincount(label, weight))[label]
    events = cv.Events.from_arrays(draw(random, label), label, weight=weight)
    view, rows = View(events, cv.KFold(test=0.8).realise(events, seed)), []
    for options in OPTIONS:
        trained = asyncio.run(train(cv.BDT(engine="fast", BoostType="Grad", Shrinkage=0.1, **options), view, seed))
        validation, metrics = CrossValidation(trained), [built_in(name) for name in METRICS]
        by_fold = [np.mean([m.value(fold) for fold in trained.validation_sets(blind=True)]) for m in metrics]
        pooled = [validation.blind_value(metric) for metric in metrics[1:]]
        unseen = trained.scored(view.folds.test, trained.routed)
        rows.append([*by_fold, *pooled, *(validation.fit(metric).value(unseen) for metric in metrics[1:])])
    return np.array(rows)


def tuning(toys):
    ways = [f"`{name}`" for name in METRICS] + [f"`{name}`, pooled" for name in METRICS[1:]]
    print(f"| Toy | Measured | {' | '.join(ways[1:])} | Best possible |\n|---|---|{'---|' * len(ways)}")
    for name, draw in TOYS.items():
        with ProcessPoolExecutor(2) as pool:
            found = np.array(list(pool.map(partial(trials, draw), range(toys))))
        for title, truth in zip(("AMS", "binned"), found.transpose(2, 0, 1)[-2:], strict=True):
            chosen = np.column_stack([found[:, :, : len(ways)].argmax(axis=1), np.nanargmax(truth, axis=1)])
            reached = np.take_along_axis(truth, chosen, axis=1)
            gains = 100 * (reached[:, 1:] / reached[:, :1] - 1)
            cells = [f"{np.nanmean(gain):+.1f} ± {np.nanstd(gain, ddof=1) / np.sqrt(toys):.1f}" for gain in gains.T]
            print(f"| {name} | {title} | {' | '.join(cells)} |", flush=True)


def measured(*arguments):
    """The seconds and the peak memory in MB of a command."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "tmvacv", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def variations(_):
    random, count, names = np.random.default_rng(0), 100_000, [f"x{j}" for j in range(20)]
    for label, side in enumerate(("background", "signal")):
        columns = {name: random.normal(0.3 * label, 1, count).astype(np.float32) for name in names}
        columns |= {"event": label * count + np.arange(count), "w": random.uniform(0.5, 1.5, count)}
        for number in range(101):
            with uproot.recreate(f"{side}{number}.root", compression=None) as file:
                own = columns | {"x0": columns["x0"] + np.float32(number / 1000)}
                file.mktree("T", {key: column.dtype for key, column in own.items()}).extend(own)
    events = {side: {"files": f"{side}0.root", "weight": "w"} for side in ("signal", "background")}
    events |= {"variables": names, "event_id": "event"}
    methods = {"bdt": {"type": "BDT", "engine": "fast", "BoostType": "Grad", "NTrees": 200, "Shrinkage": 0.1}}
    print("| Variations | `run` from its cache | `apply` | `cuts` | `templates` |\n|---|---|---|---|---|")
    for step, number in enumerate((0, 0, 1, 100)):  # the first one trains
        files = [{side: f"{side}{i}.root" for side in ("signal", "background")} for i in range(1, number + 1)]
        varied = {f"v{i // 2}_{('up', 'down')[i % 2]}": {"files": own} for i, own in enumerate(files)}
        study = {"events": events | {"variations": varied}, "methods": methods, "importance": False}
        Path("study.yml").write_text(yaml.dump(study))
        commands = [
            ["run", "study.yml", "-o", "run", "--no-report"],
            ["apply", "run", *(path for own in files for path in own.values()), "-o", "out.root", "--overwrite"],
            ["cuts", "run"],
            ["templates", "run", "-o", "fit", "--overwrite"],
        ]
        found = [measured(*each) if files or each[0] != "apply" else (0, 0) for each in commands]
        # A child's peak starts at that of this process, which is more than the last two need.
        cells = [f"{seconds:.1f} s" + (f", {size:.0f} MB" if i < 2 else "") for i, (seconds, size) in enumerate(found)]
        if step:
            print(f"| {number} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    tables = {"tuning": tuning, "variations": variations}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--toys", type=int, default=40)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        tables[arguments.table](arguments.toys)
