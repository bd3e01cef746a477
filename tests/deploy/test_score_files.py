"""`apply` on several trees of a file, and into Parquet."""

import awkward as ak
import numpy as np
import pandas as pd
import pytest
import uproot
from click.testing import CliRunner
from helpers import blobs, stock_scores, succeeding, write_tree

import tmvacv as cv
from tmvacv.cli.main import tmvacv

pytestmark = pytest.mark.slow

SCALES = {"nominal": 1, "TES_up": 1.1, "TES_down": 0.9, "btag/up": 1.2}


def write_file(path, names=tuple(SCALES)):
    """The inputs and the ids of each tree. A variation has lost some events."""
    x, label, _ = blobs(400)
    trees = {}
    with uproot.recreate(path) as file:
        for name in names:
            rows = np.arange(len(x))[:: 1 if name == "nominal" else 2]
            trees[name] = np.float32(x[rows] * SCALES[name]), rows
            columns = dict(zip("abc", trees[name][0].T, strict=True)) | {"event": rows, "y": label[rows]}
            file.mktree(name, {key: column.dtype for key, column in columns.items()}).extend(columns)
    return trees


@pytest.fixture
def trees():
    trees = write_file("mc.root")
    events = cv.Events.read(
        samples=cv.Sample("mc.root", tree="nominal"), label="y", variables=list("abc"), event_id="event"
    )
    study = cv.Study(events, {"bdt": cv.BDT(engine="fast", NTrees=10)}, split=cv.KFold(3), importance=False)
    routed = study.run("run", report=False, quiet=True)["bdt"].routed
    return {name: stock_scores(routed.path, routed.variables, x, ids % 3) for name, (x, ids) in trees.items()}


@pytest.mark.parametrize(
    "given",
    [["--tree", "nominal", "--tree", "TES_*", "--tree", "btag/up"], ["--tree", "nominal,TES_down,TES_up,btag/up"]],
)
def test_each_tree_gets_a_friend_of_its_own_name(given, trees):
    import ROOT

    ran = succeeding("apply", "run", "mc.root", *given, "-o", "out.root")
    assert 'to the trees "nominal", "TES_down", "TES_up" and 1 more of out.root' in ran.stdout
    for name, expected in trees.items():
        np.testing.assert_allclose(uproot.open("out.root")[name]["bdt"].array(), expected, atol=1e-9)
    with ROOT.TFile("mc.root") as file:
        tree = file.Get("TES_up")
        tree.AddFriend("scores=TES_up", "out.root")
        assert tree.GetEntries("bdt > 0") == (trees["TES_up"] > 0).sum()


def test_a_wildcard_takes_the_trees_that_each_file_has(trees):
    write_file("data.root", ["nominal"])
    done = cv.apply("run", ["data.root", "mc.root"], "friends", tree="*")
    assert [uproot.open(path).keys(cycle=False) for path in done.outputs] == [
        ["nominal"],
        ["TES_down", "TES_up", "nominal"],
    ]
    with pytest.raises(cv.InputError, match=r'data\.root" has no tree "TES_down"'):
        cv.apply("run", ["data.root", "mc.root"], "chain.root", tree="*")


def test_a_wildcard_that_finds_one_tree_in_each_file_stands_for_their_chain(trees):
    write_file("a.root", ["nominal"])
    write_file("b.root", ["TES_up"])
    cv.apply("run", ["a.root", "b.root"], "out.root", tree="*")
    expected = np.append(trees["nominal"], trees["TES_up"])
    np.testing.assert_allclose(uproot.open("out.root")["scores/bdt"].array(), expected, atol=1e-9)


def test_what_several_trees_cannot_go_with(trees):
    pd.DataFrame({"a": [1]}).to_csv("table.csv")
    for arguments, message in [
        (["mc.root", "--tree", "JES_up"], 'has no tree "JES_up"'),
        (["mc.root", "--tree", "TES_up", "--friend", write_tree("f.root", d=[1])], "would be attached to all"),
        (["table.csv", "--tree", "TES_up"], "is for ROOT files"),
    ]:
        ran = CliRunner().invoke(tmvacv, ["apply", "run", "--tree", "nominal", *arguments, "-o", "out.root"])
        assert ran.exit_code == 2 and message in ran.stderr


def test_parquet_has_the_rows_of_the_friend_tree(trees):
    assert "to one.parquet" in succeeding("apply", "run", "mc.root", "--tree", "nominal", "-o", "one.parquet").stdout
    one = pd.read_parquet("one.parquet")
    assert list(one) == ["bdt", "bdt_average"]
    np.testing.assert_allclose(one.bdt, trees["nominal"], atol=1e-9)
    cv.apply("run", "mc.root", "two.parquet", tree=["nominal", "TES_up"])
    for name, rows in pd.read_parquet("two.parquet").groupby("tree"):
        np.testing.assert_allclose(rows.bdt, trees.pop(name), atol=1e-9)
    assert list(trees) == ["TES_down", "btag/up"]


def test_parquet_has_a_list_for_each_entry_with_a_row_for_each_element():
    random = np.random.default_rng(0)
    counts = random.integers(0, 4, 300)
    label = ak.unflatten(random.integers(0, 2, counts.sum()), counts)
    columns = {"y": label, "pt": label + ak.unflatten(random.normal(size=counts.sum()), counts)}
    with uproot.recreate("jets.root") as file:
        file.mktree("T", {name: column.type.content for name, column in columns.items()}).extend(columns)
    parts = {"low": "pt < 0.5", "high": "pt >= 0.5"}
    events = cv.Events.read(samples="jets.root", label="y", variables=["pt"], rows="element", categories=parts)
    cv.Study(events, {"bdt": cv.BDT(engine="fast", NTrees=5)}, split=cv.KFold(2), importance=False).run(
        "run", report=False, quiet=True
    )
    for output in ("out.root", "out.parquet"):
        cv.apply("run", "jets.root", output)
    table, tree = pd.read_parquet("out.parquet"), uproot.open("out.root")["scores"]
    assert list(map(len, table.bdt)) == counts.tolist() and table.category[1].dtype == np.int32
    for name in ("bdt", "category"):
        assert list(map(list, table[name])) == tree[name].array().tolist()
