"""A study in three jet multiplicities, from files with absent jets, a NaN and events in no category."""

import awkward as ak
import numpy as np
import pytest
import uproot
from helpers import run_once

import tmvacv as cv

CUTS = {"j0": "njet==0", "j1": "njet==1", "j2": "njet==2||njet==3"}
# The first is constant without jets, so no category but the last has the file's own order of variables.
VARIABLES = ["lead := jet_pt[0]", "TMath::Abs(eta)", "jet_pt[1]", "met"]
VARYING = {"j0": [1, 3], "j1": [0, 1, 3], "j2": [0, 1, 2, 3]}
GRAD = {"BoostType": "Grad", "Shrinkage": 0.3, "NTrees": 10}
METHODS = {
    "bdt": cv.BDT(**GRAD, engine="fast", MaxDepth=cv.Range(1, 3)),
    "stock": cv.BDT(NTrees=4, UseFisherCuts=True),
    "mlp": cv.MLP(engine="fast", NCycles=15, HiddenLayers="N+1", VarTransform="N(met)", variables=["met", "lead"]),
    "svm": cv.SVM(engine="fast", VarTransform="G"),
}
STUDY = {"split": cv.KFold(3), "search": cv.Search(3), "refit": True, "average": "weighted", "importance": False}


def write_sample(path, label, count=900):
    """Returns the values of VARIABLES, with NaN for what is absent, and each entry's category and id."""
    random = np.random.default_rng(label)
    njet = random.choice(5, count, p=[0.3, 0.3, 0.2, 0.15, 0.05]).astype(np.int32)
    jets = ak.unflatten(np.float32(random.normal(2 + 0.7 * label, 1, njet.sum())), njet)
    met = np.float32(random.normal(np.where(njet == 1, -label, label)))  # each category needs its own model
    eta = np.float32(np.where(random.random(count) < 0.03, np.nan, random.normal(0, 1 + 0.5 * label, count)))
    columns = {"njet": njet, "jet_pt": jets, "met": met, "eta": eta, "mass": met + random.normal(size=count)}
    columns |= {"w": random.uniform(0.5, 2, count), "event": 2**33 + label * count + np.arange(count)}
    with uproot.recreate(path) as file:
        types = {name: ak.Array(column).type.content for name, column in columns.items()}
        file.mktree("T", types, counter_name=lambda name: f"n_{name}").extend(columns)
    first, second = ak.fill_none(ak.pad_none(jets, 2, clip=True), np.nan).to_numpy().T
    return np.column_stack([first, np.abs(eta), second, met]), np.array([0, 1, 2, 2, -1])[njet], columns["event"]


def write_samples(folder):
    return {label: write_sample(folder / f"sample{label}.root", label) for label in range(3)}


def read_events(folder, task="two", **keywords):
    samples = [cv.Sample(folder / f"sample{label}.root", weight="w") for label in range(3)]
    learnt = {
        "two": {"signal": samples[1], "background": samples[0]},
        "classes": {"classes": dict(zip("abc", samples, strict=True))},
        "regression": {"samples": samples[1], "target": "mass"},
    }
    usual = {"variables": VARIABLES, "categories": CUTS, "missing": -5, "event_id": "event", "spectators": ["mass"]}
    return cv.Events.read(**learnt[task], **usual | keywords)


@pytest.fixture(scope="session")
def jet_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jet_files")
    return folder, write_samples(folder)


@pytest.fixture(scope="session")
def in_categories(jet_files, tmp_path_factory):
    return run_once(cv.Study(read_events(jet_files[0]), METHODS, **STUDY), "in_categories", tmp_path_factory)
