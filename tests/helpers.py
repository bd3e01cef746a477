import os
import subprocess
import sys
from array import array
from pathlib import Path

import filelock
import numpy as np
import pytest
import uproot
from click.testing import CliRunner

import tmvacv as cv
from tmvacv.cli.main import tmvacv

PROJECT = Path(__file__).parent.parent
PUBLIC_DATA = PROJECT.parent / "shared" / "data"
needs_public_data = pytest.mark.skipif(not PUBLIC_DATA.is_dir(), reason="the public samples are not here")


def blobs(count=600, seed=0, signal=0.5, width=3):
    """Correlated, skewed inputs on different scales, with labels and positive weights."""
    random = np.random.default_rng(seed)
    label = (random.random(count) < signal).astype(int)
    x = random.normal(size=(count, width)) + label[:, None] * np.linspace(1.0, 0.3, width)
    x[:, 1] += 0.6 * x[:, 0] * label
    x[:, -1] = np.exp(0.4 * x[:, -1]) * 3
    return x.astype(np.float32), label, random.uniform(0.5, 2, count)


def blob_events(count=600, seed=0, **keywords):
    x, label, weight = blobs(count, seed)
    return cv.Events.from_arrays(x, label, weight=weight, **keywords)


def write_tree(path, name="T", **columns):
    with uproot.recreate(path) as file:
        file.mktree(name, {key: np.asarray(column).dtype for key, column in columns.items()}).extend(columns)
    return str(path)


def stock_scores(path, variables, x, fold=None, spectators=(), call="EvaluateMVA", category=None):
    """Scores from a stock Reader, used as an analysis would use it."""
    import ROOT

    reader = ROOT.TMVA.Reader("!Color:Silent")
    routes = {name: column for name, column in {"category": category, "fold": fold}.items() if column is not None}
    slots, x = [array("f", [0]) for _ in range(len(variables) + len(routes))], np.column_stack([x, *routes.values()])
    for variable, slot in zip(variables, slots, strict=False):
        reader.AddVariable(variable, slot)
    for name, slot in zip(routes, slots[len(variables) :], strict=True):
        reader.AddSpectator(name, slot)
    unused = array("f", [0])
    for spectator in spectators:
        reader.AddSpectator(spectator, unused)
    reader.BookMVA("model", str(path))
    scores = []
    for row in x:
        for slot, value in zip(slots, row, strict=True):
            slot[0] = value
        found = getattr(reader, call)("model")
        scores.append(found if call in ("EvaluateMVA", "GetProba") else list(found))
    return np.array(scores)[:, 0] if call == "EvaluateRegression" and len(scores[0]) == 1 else np.array(scores)


def command(*arguments, **keywords):
    return subprocess.run(
        [sys.executable, "-m", "tmvacv", *map(str, arguments)], capture_output=True, text=True, check=False, **keywords
    )


def run_once(study, name, tmp_path_factory):
    """For a session fixture: a run without a report, which pytest's processes share. Copy it to change it."""
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent
    directory = folder / "runs" / name
    with filelock.FileLock(folder / f"{name}.lock"):
        if not (finished := folder / f"{name}.finished").exists():
            study.run(directory, workers=2, report=False, quiet=True)
            finished.touch()
    return cv.Result.load(directory)


def model_files(result):
    return {str(path.relative_to(result.directory)): path.read_bytes() for path in result.directory.glob("models/*/*")}


def succeeding(*arguments):
    """The command, in this process, which saves the start of another Python."""
    ran = CliRunner().invoke(tmvacv, list(map(str, arguments)), catch_exceptions=False)
    assert ran.exit_code == 0, ran.stderr
    return ran
