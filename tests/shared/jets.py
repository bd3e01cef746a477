"""Trees with a list of jets and awkward branch names, and the means to check their scores."""

import json
import subprocess
from pathlib import Path

import awkward as ak
import numpy as np
import uproot
from helpers import blobs, stock_scores

VARIABLES = ["b-tag", "lead := jet_pt[0]/2", "TMath::Max(k^2, 1.5)"]
ODD = """it's "a"; `dir`"""


def write_events(path, count, seed, signal):
    random = np.random.default_rng(seed)
    x = blobs(count, seed, signal=signal)[0]
    jets, ids = random.integers(0, 3, count), 2**40 + seed * 10**6 + np.arange(count)
    k = random.integers(0, 5 + 2 * signal, count).astype(np.int32)
    columns = {"b-tag": x[:, 0], "jet_pt": ak.unflatten(np.repeat(x[:, 1], jets), jets), "k": k, "event": ids}
    with Path(path).open("w+b") as stream, uproot.recreate(stream) as file:
        file.mktree(
            "T", {key: "var * float32" if key == "jet_pt" else column.dtype for key, column in columns.items()}
        ).extend(columns)
    return np.column_stack([x[:, 0], np.where(jets, x[:, 1] / 2, np.nan), np.maximum(k**2, 1.5)]), ids


def write_samples(parent):
    """A folder with an awkward name, and the inputs and ids of each file in it."""
    folder = parent / ODD
    folder.mkdir()
    return folder, {
        name: write_events(folder / f"{name}.root", 600, seed, name == "sig")
        for seed, name in enumerate(["sig", "bkg", "data"])
    }


def call_macro(macro, *arguments, **keywords):
    """Calls the macro from another one, since ROOT's command line itself cannot take every path."""
    call = f"{Path(macro).stem}({', '.join(map(json.dumps, arguments))})"
    Path("call.C").write_text(f'#include "{macro}"\nint call() {{ return {call}; }}')
    return subprocess.run(["root", "-l", "-b", "-q", "call.C"], capture_output=True, text=True, check=False, **keywords)


def friend(path):
    with Path(path).open("rb") as stream:
        return uproot.open(stream)["scores"].arrays(library="np")


def expected(model, x, fold=None):
    return np.where(np.isnan(x).any(axis=1), np.nan, stock_scores(model.path, VARIABLES, np.nan_to_num(x), fold))
