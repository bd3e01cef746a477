"""One table in every format that can be read."""

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
import ROOT
import uproot

import tmvacv as cv

COUNT = 240
FILES = ["tree.root", "ntuple.root", "table.parquet", "table.csv", "table.csv.gz"]


def drawn():
    random = np.random.default_rng(0)
    label, jets = np.arange(COUNT) % 3 == 0, random.integers(0, 4, COUNT)
    return {
        "x": random.normal(label, 1),
        "b-tag": random.random(COUNT),
        "k": random.integers(1, 9, COUNT).astype(np.int32),
        "gap": np.where(np.arange(COUNT) % 10 == 4, np.nan, random.uniform(1, 9, COUNT)),
        "w": random.normal(1, 0.6, COUNT),
        "event": 2**62 + 1 + random.permutation(COUNT),
        "is_signal": label,
        "process": ak.Array(np.where(label, "s", "b").tolist()),
        "jet_pt": ak.unflatten(random.exponential(50, jets.sum()).astype(np.float32), jets),
    }


DATA = drawn()
SIGNAL_FIRST = np.argsort(~DATA["is_signal"], kind="stable")


@pytest.fixture(scope="module")  # not for the session, as the open file is ROOT's current directory
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources [1]")
    with uproot.recreate(folder / "tree.root") as file:
        file.mktree("T", {name: ak.Array(column).type.content for name, column in DATA.items()}).extend(DATA)
    with uproot.recreate(folder / "ntuple.root") as file:
        file.mkrntuple("T", DATA)
    table = pa.table(
        {name: column if isinstance(column, np.ndarray) else column.to_list() for name, column in DATA.items()}
    )
    pyarrow.parquet.write_table(table, folder / "table.parquet", row_group_size=70)
    for name in ("table.csv", "table.csv.gz"):
        table.to_pandas().drop(columns="jet_pt").to_csv(folder / name)
    with ROOT.TFile(str(folder / "tree.root")) as file:
        live = {"DataFrame": table.to_pandas, "RDataFrame": lambda: ROOT.RDataFrame(file.Get("T"))}
        yield lambda kind: live[kind]() if kind in live else folder / kind


def labelled(given, variables, **keywords):
    return cv.Events.read(samples=given, variables=variables, **{"label": "is_signal"} | keywords)
