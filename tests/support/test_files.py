"""The ROOT files that a run writes."""

from pathlib import Path

import numpy as np
import pytest
import uproot

import tmvacv as cv
from tmvacv._root import tfiles
from tmvacv.run.stored_tree import KeptFile, StoredTree
from tmvacv.support import files


def test_a_changed_bit_among_random_floats_is_an_error():
    path, x = Path("a.root"), np.random.default_rng(0).normal(size=5000)
    files.write_root(path, {"T": {"x": x}})
    with tfiles.open_tree("a.root", "T") as tree:
        assert tree.GetMaximum("x") == x.max()
    with uproot.open(path) as file:
        start = int(file["T/x"].member("fBasketSeek")[0])
    whole = path.read_bytes()
    for place in range(start + 1000, start + 30_000, 3000):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        with pytest.raises(cv.InputError, match="damaged"):
            StoredTree(KeptFile(path), "T")["x"]


def test_root_reads_long_texts_whole_though_the_last_basket_has_only_short_ones(monkeypatch):
    monkeypatch.setattr(files, "BASKET", 3)
    texts = ["Background", "", "größer"] * 11 + ["Signal"]
    files.write_root(Path("a.root"), {"T": {"name": np.array(texts)}})
    with tfiles.open_tree("a.root", "T") as tree:
        assert [tree.GetEntries(f'name=="{name}"') for name in ("Background", "Signal")] == [11, 1]
    assert uproot.open("a.root")["T/name"].array(library="np").tolist() == texts
