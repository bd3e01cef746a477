"""An analysis with three samples, two categories, and a variation of every kind."""

import numpy as np
import pytest
import uproot
from helpers import run_once

import tmvacv as cv

SHIFTS = {"higgs": 1.4, "tt bar": 0.0, "Z+jets/γ": 0.5}
SCALES = {"higgs": 0.02, "tt bar": 1.5, "Z+jets/γ": 0.3}
VARIATIONS = {
    "jes_up": {"tree": "up"},
    "jes_down": {"tree": "down"},
    "met_up": {"replace": {"met": "met_up"}},
    "btag_up": {"weight": "w*sf", "samples": ["tt bar"]},
    "btag_down": {"weight": "w/sf", "samples": ["tt bar"]},
}
BDT = cv.BDT(engine="fast", BoostType="Grad", NTrees=30, MaxDepth=3, Shrinkage=0.3)


def trees_of(index, count=1500):
    """The varied trees have the events in another order, and lack some."""
    random, shift = np.random.default_rng(index), list(SHIFTS.values())[index]
    met, pt = random.normal(shift, 1, (2, count)).astype(np.float32)
    nominal = {"met": met, "pt": pt, "met_up": met + np.float32(0.2), "njet": random.integers(0, 3, count)}
    nominal |= {"w": random.uniform(0.5, 1.5, count), "sf": 1.1 + 0.05 * np.tanh(pt), "event": 7 * np.arange(count)}
    rows = random.permutation(count)[:-20]
    moved = {
        name: {key: column[rows] for key, column in nominal.items()} | {"pt": pt[rows] + np.float32(step)}
        for name, step in (("up", 0.1), ("down", -0.1))
    }
    return {"T": nominal, **moved}


def write_samples(folder):
    samples = []
    for index, name in enumerate(SHIFTS):
        with uproot.recreate(path := folder / f"sample{index}.root") as file:
            for tree, columns in trees_of(index).items():
                file.mktree(tree, {key: column.dtype for key, column in columns.items()}).extend(columns)
        samples.append(cv.Sample(path, tree="T", weight="w", scale=SCALES[name], name=name))
    return samples


def read_samples(samples, **keywords):
    keywords = {"cut": "met>-1.5", "event_id": "event", "variations": VARIATIONS} | keywords
    return cv.Events.read(samples[0], samples[1:], ["met", "sum := met+pt"], **keywords)


def expected_rows(result, index, tree="T", met="met", weight=lambda columns: columns["w"]):
    """A sample's selected events, read and scored without the code for variations."""
    columns = trees_of(index)[tree]
    columns = {key: column[columns[met] > -1.5] for key, column in columns.items()}
    x = np.column_stack([columns[met], columns[met].astype(float) + columns["pt"]])
    category = np.where(columns["njet"] < 2, columns["njet"], -1)
    routes = {"category": category} if result.categories else {}
    score = result["bdt"].routed.predict(x, event_id=columns["event"], **routes)
    return columns | {"score": score, "weight": weight(columns) * list(SCALES.values())[index], "category": category}


@pytest.fixture(scope="session")
def varied_samples(tmp_path_factory):
    return write_samples(tmp_path_factory.mktemp("varied"))


@pytest.fixture(scope="session")
def varied(varied_samples, tmp_path_factory):
    study = cv.Study(read_samples(varied_samples), {"bdt": BDT}, split=cv.KFold(3), importance=False)
    return run_once(study, "varied", tmp_path_factory)


@pytest.fixture(scope="session")
def varied_in_categories(varied_samples, tmp_path_factory):
    events = read_samples(varied_samples, categories={"0j": "njet==0", "j1": "njet==1"})
    settings = {"search": cv.Search(metric="binned_significance@6"), "metrics": ["punzi@3"], "importance": False}
    return run_once(cv.Study(events, {"bdt": BDT}, split=cv.KFold(3), **settings), "varied_parts", tmp_path_factory)
