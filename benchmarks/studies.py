"""Prints the tables of whole studies in docs/speed.md. Each figure is a command's wall time, start-up included.

Give "tuned", "runs", "million", "overhead" or "sizes" for some of the tables only.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import samples

PEERS = [sys.executable, str(Path(__file__).with_name("peers.py").absolute())]
FIVE_FOLDS = {"type": "KFold", "k": 5, "test": 0}
GRAD = "BoostType=Grad:NTrees=300:MaxDepth=4:Shrinkage=0.1:MinNodeSize=2.5%:nCuts=20"
RANGES = {
    "type": "BDT",
    "BoostType": "Grad",
    "MaxDepth": {"low": 2, "high": 6},
    "NTrees": {"low": 100, "high": 600},
    "Shrinkage": {"low": 0.02, "high": 0.3, "log": True},
    "MinNodeSize": {"low": 0.5, "high": 5, "log": True},
}


def timed(command, cores=1, watch_memory=False):
    """The seconds on so many cores, the peak GB of all its processes together if that is watched, and its last line."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        allowed, start, peak = sorted(os.sched_getaffinity(0))[:cores], time.perf_counter(), 0
        process = psutil.Popen(
            command, stdout=output, stderr=errors, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
        )
        while True:
            try:
                if process.wait(0.2 if watch_memory else None):
                    errors.seek(0)
                    raise subprocess.SubprocessError(f"{command} failed:\n{errors.read()}")
                break
            except psutil.TimeoutExpired:
                peak = max(peak, resident(process))
        seconds = time.perf_counter() - start
        output.seek(0)
        return seconds, peak / 1e9, output.read().splitlines()[-1]


def resident(process):
    """Memory that processes share counts once."""
    try:
        return sum(each.memory_full_info().pss for each in [process, *process.children(recursive=True)])
    except psutil.NoSuchProcess:
        return 0


def run(events, method, workers=1, split=FIVE_FOLDS, report=False, watch_memory=False, **more):
    """The seconds and peak GB of `tmvacv run`, and the method's summary."""
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "study.yml")
        study.write_text(json.dumps({"version": 1, "events": events, "split": split, "methods": {"m": method}} | more))
        options = ["-o", f"{folder}/run", "-j", str(workers), "--report" if report else "--no-report", "-q"]
        seconds, peak, _ = timed([sys.executable, "-m", "tmvacv", "run", study, *options], workers, watch_memory)
        return seconds, peak, json.loads(Path(folder, "run", "summary.json").read_text())["methods"]["m"]


def auc(summary):
    return summary["validation"]["auc"]["value"]


def tuned(higgsml):
    print("| 30 trials × 5 folds | Seconds | Best AUC | Ratio |\n|---|---|---|---|")
    ours, _, summary = run(higgsml, RANGES | {"engine": "fast"}, search={"trials": 30})
    print(f"| `engine: fast` | {ours:.3g} | {auc(summary):.4f} | |")
    seconds, _, best = timed([*PEERS, "optuna", higgsml["signal"]["files"]])
    print(f"| Optuna and LightGBM | {seconds:.3g} | {float(best):.4f} | {seconds / ours:.1f}× |", flush=True)
    trials = [RANGES | trial["parameters"] for trial in summary["search"]["trials"]]
    strings = [":".join(f"{name}={value}" for name, value in trial.items() if name != "type") for trial in trials]
    seconds, _, best = timed([*PEERS, "tmva", higgsml["signal"]["files"], "5", *strings])
    print(f"| `TMVA::CrossValidation` | {seconds:.0f} | {float(best):.4f} | {seconds / ours:.0f}× |")


def runs(higgsml):
    large = samples.write(samples.generated(60_000), Path("large.root").absolute())
    print("| Five folds | tmva, s | fast, s | Ratio | AUC, fast − tmva |\n|---|---|---|---|---|")
    for title, events, kind, options in (
        ("Grad, 300 trees, 60,000 × 20", large, "BDT", GRAD),
        ("AdaBoost, 300 trees, 60,000 × 20", large, "BDT", "NTrees=300"),
        ("SVM, RBF, HiggsML", higgsml, "SVM", "Gamma=0.25:C=1"),
        ("MLP, 60 cycles, HiggsML", higgsml, "MLP", "NCycles=60:HiddenLayers=N+5"),
    ):
        methods = [{"type": kind, "options": options, "engine": engine} for engine in ("tmva", "fast")]
        (slow, _, reference), (fast, _, summary) = (run(events, method) for method in methods)
        gain = auc(summary) - auc(reference)
        print(f"| {title} | {slow:.3g} | {fast:.2g} | {slow / fast:.1f}× | {gain:+.4f} |", flush=True)


def overhead(higgsml):
    print("| The tmva engine | Seconds | Beside | Seconds | Ratio |\n|---|---|---|---|---|")
    ours = run(higgsml, {"type": "BDT", "options": GRAD})[0]
    stock = timed([*PEERS, "tmva", higgsml["signal"]["files"], "5", GRAD])[0]
    print(
        f"| five folds, `-j 1` | {ours:.3g} | `TMVA::CrossValidation` | {stock:.3g} | {ours / stock:.2f} of its time |"
    )
    one, two = (run(higgsml, RANGES | {"NTrees": 100}, workers, search={"trials": 8})[0] for workers in (1, 2))
    print(f"| 8 trials × 5 folds, `-j 2` | {two:.3g} | `-j 1` | {one:.3g} | {one / two:.2f}× as fast |")


def million(_):
    events = samples.write(samples.generated(1_000_000), Path("sized.root").absolute())
    ours, _, summary = run(events, {"type": "BDT", "options": GRAD, "engine": "fast"}, report=True)
    seconds, their_auc = map(float, timed([*PEERS, "lightgbm", events["signal"]["files"]])[2].split())
    print("| Five folds, 1,000,000 × 20 | Seconds | AUC | Ratio |\n|---|---|---|---|")
    print(f"| `tmvacv run`, report included | {ours:.3g} | {auc(summary):.4f} | |")
    print(f"| five LightGBM fits alone | {seconds:.3g} | {their_auc:.4f} | {seconds / ours:.2f}× |")


def sizes(_):
    print("| `engine: fast`, report included | Events × inputs | Seconds | Peak GB |\n|---|---|---|---|")
    bdt = "Grad, 100 trees, five folds, `-j 2`", {"type": "BDT", "options": GRAD.replace("300", "100")}, 2, FIVE_FOLDS
    hold_out = {"type": "HoldOut", "validation": 0.2, "test": 0, "swap": False}
    svm = "SVM, one fit to 100,000 events", {"type": "SVM", "Gamma": 1}, 1, hold_out
    for count, width, (title, method, workers, split) in ((10**6, 30, bdt), (10**7, 30, bdt), (125_000, 20, svm)):
        events = samples.write(samples.generated(count, width), Path("sized.root").absolute())
        seconds, peak, _ = run(events, method | {"engine": "fast"}, workers, split, report=True, watch_memory=True)
        print(f"| {title} | {count:,} × {width} | {seconds:.3g} | {peak:.2f} |", flush=True)


def main():
    events, start = samples.higgsml(), Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # TMVA writes into the working directory
        higgsml = samples.write(events, Path("higgsml.root").absolute())
        small = samples.write(samples.generated(2000), Path("small.root").absolute())
        # numba compiles once for all runs.
        for method in (RANGES, {"type": "BDT"}, {"type": "MLP", "NCycles": 3}, {"type": "SVM"}):
            run(small, method | {"engine": "fast"}, search={"trials": 2})
        for table in (tuned, runs, million, overhead, sizes):
            if table.__name__ in sys.argv[1:] or not sys.argv[1:]:
                table(higgsml)
                print(flush=True)
        os.chdir(start)


if __name__ == "__main__":
    main()
