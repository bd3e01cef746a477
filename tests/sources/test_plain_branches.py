"""Branches with one number give the same by way of uproot and of ROOT, and whole or in stretches."""

from pathlib import Path

import numpy as np
import pytest
import uproot

import tmvacv as cv
from tmvacv._root import session
from tmvacv.sources.opening import open_source
from tmvacv.sources.plain_branches import PlainBranches

KINDS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8", "?"]
COLUMNS = {f"b{index}": (np.arange(600) * 1_234_567_890_123_457 - 77).astype(kind) for index, kind in enumerate(KINDS)}
COLUMNS |= {
    "a-b": np.linspace(0, 1e300, 600),
    "twice_rounded": np.full(600, 2**60 + 2**36 + 1),
    "id": np.arange(600) + 2**60,
}
NAMED = [(name, "variable") for name in COLUMNS]


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    path, columns = tmp_path_factory.mktemp("wide") / "wide.root", {f"other{i}": np.zeros(600) for i in range(90)}
    columns |= COLUMNS | {"pair": np.zeros((600, 2))}
    with uproot.recreate(path) as file:
        tree = file.mktree("T", {name: np.dtype((each.dtype, each.shape[1:])) for name, each in columns.items()})
        for rows in (slice(400), slice(400, 600)):
            tree.extend({name: column[rows] for name, column in columns.items()})
    return path


@pytest.fixture(params=["uproot", "ROOT"])
def reader(request, monkeypatch):
    monkeypatch.setattr(session, "is_imported", lambda: request.param == "ROOT")
    monkeypatch.setattr(PlainBranches, "parsed", 0)
    return request.param


def test_every_type_is_read_exactly_in_any_stretch(wide, reader):
    table = np.column_stack([column.astype(np.float64) for column in COLUMNS.values()])
    with open_source(str(wide)) as source:
        for start, stop in ((0, 1), (0, 150), (150, 300), (300, 450), (450, 9999), (10, 20), (600, 600)):
            read = source.read([], NAMED, last_is_id=True, start=start, stop=stop)
            np.testing.assert_array_equal(read.values, table[start:stop])
            np.testing.assert_array_equal(read.ids, COLUMNS["id"][start:stop])
    assert bool(PlainBranches.parsed) == (reader == "uproot")


@pytest.mark.parametrize("cuts", [[], [("Entry$>=0", "cut")]])
def test_inputs_are_floats_made_from_doubles(wide, cuts):
    with open_source(str(wide)) as source, np.errstate(over="ignore"):
        read = source.read(cuts, NAMED[8:], last_is_id=True, inputs=5)
        expected = np.column_stack([COLUMNS[name].astype(np.float64) for name, _ in NAMED[8:-1]]).astype(np.float32)
    np.testing.assert_array_equal(read.inputs, expected, strict=True)
    assert read.values.shape == (600, 1) and read.ids.tolist() == COLUMNS["id"].tolist()


def test_damage_and_lists_are_refused(wide, reader):
    with uproot.open(wide) as file:
        place = int(file["T/other0"].member("fBasketSeek")[1] + file["T/other0"].member("fBasketBytes")[1]) - 3
    content = wide.read_bytes()
    Path("damaged.root").write_bytes(content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :])
    with open_source("damaged.root") as source:
        for name, message in (("other0", "cannot be read to its end: .*data check"), ("pair", "several values")):
            with pytest.raises(cv.InputError, match=message):
                source.read([], [(name, "variable")], last_is_id=False)


@pytest.mark.parametrize("reader", ["uproot"], indirect=True)
def test_root_takes_over_after_some_wide_files(wide, reader):
    PlainBranches.parsed = 3990
    for _ in range(2):
        with open_source(str(wide)) as source:
            assert source.entries == 600
    assert PlainBranches.parsed == 3990 + 105
