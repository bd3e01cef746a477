"""Trees and tables that would give other values than their user expects."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import ROOT
import uproot
from helpers import write_tree

import tmvacv as cv


def read(given, variables=("x",), **keywords):
    return cv.Events.read(given, given, variables, **keywords)


@pytest.fixture
def tree():
    with ROOT.TFile(write_tree("a.root", x=np.arange(9.0), y=np.arange(9.0))) as file:
        yield file.Get("T")


def test_a_tree_with_an_entry_list_is_refused(tree):
    chosen = ROOT.TEntryList(tree)
    chosen.Enter(3)
    tree.SetEntryList(chosen)
    with pytest.raises(cv.InputError, match="has an entry list, which TMVA ignores"):
        read(tree)
    tree.SetEntryList(ROOT.nullptr)
    assert len(read(tree)) == 18


def test_a_branch_that_is_switched_off_is_not_read_as_zero(tree):
    tree.SetBranchStatus("y", 0)
    with pytest.raises(cv.InputError, match="needs a branch that is switched off"):
        read(tree, ["x+y"])


def test_a_negative_index_is_refused():
    frame = pd.DataFrame({"jets": [[1.0, 2], [3.0, 4]], "best": [1, -1]})
    with pytest.raises(cv.InputError, match="has an index below 0"):
        read(frame, ["jets[best]"])


def test_an_rdataframe_whose_order_would_not_repeat_is_refused():
    ROOT.EnableImplicitMT(2)
    try:
        with pytest.raises(cv.InputError, match="gives its entries in a new order each time"):
            read(ROOT.RDataFrame(4).Define("x", "rdfentry_"))
    finally:
        ROOT.DisableImplicitMT()


def test_a_first_row_that_may_be_the_header_of_pandas_is_pointed_out():
    rows = "1.5,2.5,4\n3.5,1.5,7\n"
    Path("a.csv").write_text("0,1,2\n" + rows)
    Path("b.csv").write_text(rows)
    (note,) = read(cv.Sample("a.csv", columns="x,y,z")).notes
    assert '"0,1,2" is read as an event' in note and not read(cv.Sample("b.csv", columns="x,y,z")).notes


def test_a_rounded_id_is_refused_in_a_column_with_gaps():
    """The gap makes the column a double, whose type no longer tells of the rounding."""
    frame = pd.DataFrame({"x": [1.0, 2, 3], "id": np.float32([1e8, 1e8 + 9, np.nan])})
    with pytest.raises(cv.InputError, match="which has rounded"):
        read(frame, cut="x<3", event_id="id")


def test_a_list_of_small_integers_is_not_read_as_text():
    frame = pd.DataFrame({"charge": [np.int8([1, -1, -1]), np.int8([1])]})
    assert read(frame, ["Sum$(charge)", "Length$(charge)"]).x[:2].tolist() == [[-1, 3], [1, 1]]


@pytest.mark.parametrize(
    ("column", "message"), [([1.5, "2 GeV"], "mixes types"), (pd.to_datetime(["2024", "2025"]), "has the type")]
)
def test_a_column_that_holds_no_numbers_is_refused(column, message):
    with pytest.raises(cv.InputError, match=message):
        read(pd.DataFrame({"x": column}))


@pytest.mark.parametrize("text", ["x", "2*x"])
def test_a_damaged_basket_is_refused_with_or_without_a_formula(text):
    write_tree("a.root", x=np.arange(5000.0))
    with uproot.open("a.root") as file:
        start = int(file["T/x"].member("fBasketSeek")[0])
    with Path("a.root").open("r+b") as stream:
        stream.seek(start + 200)
        stream.write(bytes(range(256)))
    with pytest.raises(cv.InputError, match="cannot be read to its end"):
        read("a.root", [text])
