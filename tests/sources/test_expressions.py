"""Expressions with NaN, lists and texts, and those that are refused."""

import re

import numpy as np
import pandas as pd
import pytest
import ROOT
from helpers import write_tree
from shared.objects import ENTRIES, drawn_by_root, read_twice
from shared.tables import DATA, labelled

import tmvacv as cv


@pytest.mark.parametrize("kind", ["tree.root", "table.csv"])
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"label": "k"}, r'label: "k" is neither 1 nor 0 in \d+ entries'),
        ({"label": "gap>5"}, "neither 1 nor 0 in 24 entries"),
        ({"label": "k>99"}, "signal: no event is left: of its entries, 240 fail the label"),
        ({"label": None}, "either signal and background, or samples and label"),
        ({"variables": ["gap"]}, 'variable "gap" in 8 of 80 events; correct them, or set non_finite'),
        ({"variables": ["log(gap)"]}, r'variable "log\(gap\)" in 8 of 80 events'),
        ({"variables": ["gapp"]}, 'no (branch|column) "gapp"; did you mean "gap"'),
        ({"variables": ["2*gapp"]}, 'no (branch|column) "gapp"; did you mean "gap"'),
        ({"variables": ["process"]}, "is text"),
        ({"variables": ["process/2"]}, "takes text .* for a number"),
        ({"variables": ["x; k"]}, "two terms with no operator"),
        ({"variables": ["x k"]}, "two terms with no operator"),
        ({"variables": ["x, k"]}, "stray comma"),
        ({"cut": "k=2"}, "has a lone ="),
        ({"cut": "process=='s'"}, "has the character '"),
        ({"cut": "x>−1"}, "has the character −"),
        ({"cut": "x>0,5"}, "write decimals with a point"),
        ({"cut": "k>2 && (0<x<1)"}, "chains comparisons"),
    ],
)
def test_bad_requests_get_one_message_from_any_source(kind, keywords, message, source):
    with pytest.raises(cv.InputError, match=message):
        labelled(source(kind), **{"variables": ["x"]} | keywords)


NAN = np.nan
WITH_NAN = {
    "log(x)": [1, NAN, 0],
    "max(0,x)/x": [1, NAN, 0],
    "x>1": [1, NAN, 0],
    "n>0 ? log(x) : -5": [1, -5, 0],
    "TMath::IsNaN(x) ? -5 : log(x)": [1, -5, 0],
    "x!=x ? -5 : log(x)": [1, -5, 0],
    "Alt$(log10(jet[0]),-5)": [2, -5, NAN],
    "Sum$(log10(jet))": [NAN, 0, NAN],
    "Length$(jet)": [2, 0, 2],
}


@pytest.mark.parametrize(("text", "expected"), WITH_NAN.items())
def test_an_expression_is_nan_just_where_it_reads_one(text, expected):
    frame = pd.DataFrame({"x": [np.e, NAN, -1], "n": [1, 0, 1], "jet": [[100, NAN], [], [NAN, 1]]})
    events = cv.Events.read(frame, frame, ["Entry$"], spectators=[f"s := {text}"])
    np.testing.assert_allclose(events.spectators["s"][:3], expected)


def test_nan_fails_its_own_comparison_in_a_cut_and_can_be_dropped(source):
    sound = ~np.isnan(DATA["gap"])
    for cut, kept in (("log(gap)<9", sound), ("abs(gap)<99 || k>4", sound | (DATA["k"] > 4))):
        assert sorted(labelled(source("tree.root"), ["x"], cut=cut).entry) == np.flatnonzero(kept).tolist()
    events = labelled(cv.Sample(source("table.csv"), weight="log(gap)"), ["x"], non_finite="drop")
    assert sorted(events.entry) == np.flatnonzero(sound).tolist()


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("Alt$(v,-1)", "Alt$(v[0],-1)"),
        ("lead", "Alt$(v[0],-1)"),
        ("2*Alt$(abs(Jet.fX)+n, 0)", "Alt$(abs(Jet.fX[0])+n,0)"),
        ("Alt$(fixed,0)", "Alt$(fixed[0],0)"),
        ("Sum$(Alt$(v,0))", "Sum$(v)"),
        ("Sum$(fixed[pick])", "pick[0]"),
    ],
)
def test_a_list_read_as_its_first_element_is_refused(text, remedy, objects):
    assert drawn_by_root(objects, text) == drawn_by_root(
        objects, re.sub(r"\b(v|fX|pick|fixed(?!\[))\b", r"\1[0]", text)
    )
    for keywords in ({"variables": [text]}, {"cut": f"{text}>0"}):
        with pytest.raises(cv.InputError, match="only the first element.*" + re.escape(remedy)):
            read_twice(objects, **keywords)


def test_alt_is_taken_where_nothing_is_lost(objects):
    for text in ("Alt$(one,-1)", "Sum$(v*Alt$(one,1))", "Alt$(v[1],-1)", "Sum$(nested)"):
        events = read_twice(objects, [text])
        assert events.x[:ENTRIES, 0].tolist() == drawn_by_root(objects, text) and not events.notes
    assert read_twice(objects, ["Alt$(v,-1)"], cut="n==1").x[:3, 0].tolist() == [1, 5, 9]
    assert "only the first element" in read_twice(objects, cut="n==1 && Alt$(v,0)>3").notes[0]
    assert "as in pair.a" in read_twice(objects, ["pair"]).notes[0]


def test_a_space_in_a_text_constant_does_not_hide_a_nan():
    frame = pd.DataFrame({"text": ["a b", "ab", "a b"], "x": [np.nan, np.nan, np.e]})
    events = read_twice(frame, ["Entry$"], spectators=['s := text=="a b" ? log(x) : -5'])
    np.testing.assert_allclose(events.spectators["s"][:3], [np.nan, -5, 1])


def test_a_remainder_by_zero_is_nan_or_refused_in_a_cut():
    hits, tracks = np.arange(ENTRIES, dtype=np.int32), np.arange(ENTRIES, dtype=np.int32) % 4
    path = write_tree("a.root", hits=hits, tracks=tracks)
    events = cv.Events.read(path, path, ["hits%tracks"], non_finite="drop")
    assert events.x[events.label == 1, 0].tolist() == (hits[tracks > 0] % tracks[tracks > 0]).tolist()
    assert len(cv.Events.read(path, path, ["hits"], cut="tracks!=0 && hits%tracks==1")) == (events.x == 1).sum()
    for key in ("cut", "event_id"):
        with pytest.raises(cv.InputError, match='"hits%tracks" takes % of 0 at entry 0'):
            cv.Events.read(path, path, ["hits"], **{key: "hits%tracks"})


def test_a_list_of_texts_is_compared_and_counted_but_not_summed():
    with ROOT.TFile("a.root", "RECREATE"):
        tree, names = ROOT.TTree("T", ""), ROOT.std.vector["std::string"]()
        tree.Branch("names", names)
        for i in range(ENTRIES):
            names.assign(1 + i % 3, "a" if i % 2 else "bb")
            tree.Fill()
        tree.Write()
    variables = ['names[0]=="a"', "Length$(names)", "names[0].size()", 'Sum$(names=="a")']
    expected = [[i % 2, 1 + i % 3, 2 - i % 2, i % 2 * (1 + i % 3)] for i in range(ENTRIES)]
    assert cv.Events.read("a.root", "a.root", variables).x[:ENTRIES].tolist() == expected
    for summed in ("Max$(names)", "Sum$(names)"):
        with pytest.raises(cv.InputError, match="takes text"):
            cv.Events.read("a.root", "a.root", [summed])
