"""Trees in many folders and files."""

from pathlib import Path

import numpy as np
import pytest
import uproot
from click.testing import CliRunner
from helpers import write_tree
from shared.objects import read_twice

import tmvacv as cv
from tmvacv.cli.main import tmvacv


def write_folders(path, kind="mktree"):
    """Not in the order of their names, and one of them is empty."""
    with uproot.recreate(path) as file:
        for folder, x in (("DF_2", [3.0, 4, 5]), ("DF_10", [1.0, 2]), ("DF_3", []), ("other", [99.0])):
            if x or kind == "mktree":
                getattr(file, kind)(f"{folder}/cand", {"x": np.array(x)})
                file.mktree(f"{folder}/extra", {"z": -np.array(x)})


@pytest.mark.parametrize("kind", ["mktree", "mkrntuple"])
def test_a_wildcard_reads_the_trees_sorted_by_name(kind):
    write_folders("a.root", kind)
    write_folders("b.root", kind)
    sample = cv.Sample("?.root", tree="DF_*/cand")
    events = read_twice(sample, cut="x!=3")
    assert events.x[:8, 0].tolist() == [1, 2, 4, 5] * 2 and events.entry[:8].tolist() == [0, 1, 3, 4, 5, 6, 8, 9]
    assert events.source["signal"][0]["tree"] == "DF_*/cand" and not events.notes
    with sample.sources(Path())[0] as source:
        part = source.read([], [("x", "variable")], last_is_id=False, start=1, stop=4)
    assert (part.values[:, 0].tolist(), part.entries.tolist(), part.total) == ([2, 3, 4], [1, 2, 3], 5)
    for tree, message in ((None, r'with the wildcard "DF_\*/cand"'), ("*", r'has no tree "\*"')):
        with pytest.raises(cv.InputError, match=message):
            read_twice(cv.Sample("a.root", tree=tree))
    if kind == "mkrntuple":
        assert CliRunner().invoke(tmvacv, ["convert", "a.root", "--tree", "DF_*/cand", "-o", "c.root"]).exit_code == 0
        assert uproot.open("c.root")["events/x"].array().tolist() == [1, 2, 3, 4, 5]


def test_friends_take_wildcards():
    write_folders("a.root")
    sample = cv.Sample("a.root", tree="DF_*/cand", friends=cv.Sample("a.root", tree="DF_*/extra"))
    assert read_twice(sample, ["x", "extra.z"]).x[:5].tolist() == [[i, -i] for i in range(1, 6)]


def test_differently_named_trees_are_pointed_out():
    for index, name in enumerate(["nominal", "JES_up"]):
        write_tree(f"p{index}.root", name, x=np.arange(3.0))
    write_tree("whole.root", z=np.arange(6.0))
    for sample in ("p?.root", cv.Sample("p?.root", friends="whole.root"), cv.Sample("whole.root", friends="p?.root")):
        (note,) = read_twice(sample).notes
        assert '"nominal"' in note and '"JES_up"' in note
    assert not read_twice(cv.Sample("p?.root", tree="*")).notes


def test_a_file_with_no_entries_adds_none():
    write_tree("a.root", x=np.arange(3.0), id=np.arange(3))
    with uproot.recreate("b.root") as file:
        file.mktree("T", {"x": "f8", "id": "i8"})
    for cut in (None, "Alt$(x,0)>=0"):
        assert read_twice("?.root", cut=cut, event_id="id").event_id.tolist() == [0, 1, 2] * 2
