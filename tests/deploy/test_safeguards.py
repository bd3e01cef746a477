"""What apply, convert, define_score and the test of a Factory's output say, or refuse."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import ROOT
import uproot
from click.testing import CliRunner
from helpers import PROJECT, write_tree

import tmvacv as cv
from tmvacv.cli.main import tmvacv

RUN = PROJECT / "tests" / "released" / "format1" / "run"
NEW = {"a": np.linspace(5, 6, 4), "b": np.ones(4), "event": np.arange(4)}


def scores(path):
    with uproot.open(path) as file:
        return file["scores"].arrays(library="np")


@pytest.fixture
def alone():
    return shutil.copy(RUN / "models" / "bdt" / "average.weights.xml", "alone.weights.xml")


def test_inputs_whose_friends_would_replace_each_other_are_refused(alone):
    for folder in ("2017", "2018"):
        Path(folder).mkdir()
        write_tree(f"{folder}/data.root", **NEW)
    with pytest.raises(cv.InputError, match="two inputs have one name"):
        cv.apply(alone, "*/data.root", "friends")


def test_a_bad_last_file_is_found_before_anything_is_written(alone):
    with pytest.raises(cv.InputError, match='no branch "b"'):
        cv.apply(alone, [write_tree("good.root", **NEW), write_tree("bad.root", a=NEW["a"])], "friends")
    assert not list(Path().glob("friends/*"))


@pytest.mark.parametrize(
    ("output", "keywords", "message"),
    [
        ("out.csv", {}, "must end in .root or .parquet"),
        ("folder", {"friends": "friend.root"}, "with friends the files are read as one chain"),
        ("out.root", {"methods": ["bdt"]}, "methods are chosen from a run directory"),
        ("out.root", {"event_id": "event"}, "only a routed model takes one"),
    ],
)
def test_a_wish_that_apply_cannot_honour_is_refused(output, keywords, message, alone):
    paths = [write_tree(name, **NEW) for name in ("first.root", "second.root", "friend.root")]
    with pytest.raises(cv.InputError, match=message):
        cv.apply(alone, paths[:2], output, **keywords)


def test_an_entry_without_its_id_gets_no_member_by_chance():
    pd.DataFrame(NEW | {"ids": [[0], [], [2], [3]]}).to_parquet("new.parquet")
    done = cv.apply(RUN, "new.parquet", "out.root", methods=["bdt"], event_id="ids[0]")
    assert np.isnan(scores("out.root")["bdt"]).tolist() == [False, True, False, False]
    assert done.warnings == ["1 of 4 entries lack an input or have a NaN one, and score NaN"]


def test_a_test_event_is_not_taken_for_one_that_a_model_trained_on():
    stored, table = cv.Result.load(RUN).scores, pd.read_csv(RUN.parent / "events.csv")
    for role, unseen in (("average", stored["is_test"]), ("fold1", stored["is_test"] | (stored["fold"] == 1))):
        model = RUN / "models" / "bdt" / f"{role}.weights.xml"
        (warning,) = cv.apply(model, RUN.parent / "events.csv", "out.root", overwrite=True).warnings
        assert warning.startswith(f"{np.sum(~unseen)} of 160 entries have the inputs of events that this model trained")
        table.iloc[stored["entry"][unseen]].to_csv("unseen.csv", index=False)
        assert not cv.apply(model, "unseen.csv", "out.root", overwrite=True).warnings


def test_other_ids_are_a_graver_warning_if_the_inputs_cannot_tell_the_events_apart():
    copy = shutil.copytree(RUN, "run")
    Path("run/scores.root").unlink()
    with uproot.open(RUN / "scores.root") as source, uproot.recreate("run/scores.root") as file:
        for name in source.keys(cycle=False):
            columns = source[name].arrays(library="np")
            if name == "inputs":
                columns = {key: np.r_[column[:-3], column[:3]] for key, column in columns.items()}
            file.mktree(name, {key: column.dtype for key, column in columns.items()}).extend(columns)
    table = pd.read_csv(RUN.parent / "events.csv")
    table.assign(event=table.event + 1).to_csv("shifted.csv", index=False)
    for run, effect in ((RUN, "they get their own member here"), (copy, "a member that trained on them scores them")):
        assert effect in cv.apply(run, "shifted.csv", "out.root", methods=["bdt"], overwrite=True).warnings[0]


@pytest.mark.slow
def test_a_model_whose_folds_did_not_come_from_ids_is_not_routed_by_them():
    xml = (RUN / "models" / "bdt" / "routed.weights.xml").read_text()
    Path("routed.weights.xml").write_text(xml.replace("event id mod k", "fold in scores.root"))
    frame = ROOT.RDataFrame("T", write_tree("new.root", **NEW))
    with pytest.raises(cv.InputError, match="folds did not come from event ids"):
        cv.define_score(frame, "score", cv.Model.load("routed.weights.xml"), columns={"half": "b"}, event_id="event")
    call = f'{PROJECT}/macros/ApplyModel.C("routed.weights.xml","new.root","T","out.root","event")'
    ran = subprocess.run(["root", "-l", "-b", "-q", call], capture_output=True, text=True, check=False)
    assert ran.returncode == 2 and "does not choose its member by the event id" in ran.stderr


def convert(*arguments):
    return CliRunner().invoke(tmvacv, ["convert", *arguments, "-o", "out.root"])


def test_convert_names_each_column_that_it_leaves_out():
    Path("a.csv").write_text("x,jet pt,jetpt,m/q,y\n1.5,2.5,9.5,3.5,4\n2.5,3.5,9.5,4.5,5 GeV\n")
    said = convert("a.csv").stderr.splitlines()
    assert [line.startswith("warning: left out a column: ") for line in said] == [True] * 3
    assert all(name in line for name, line in zip(['"jetpt"', '"m/q"', '"5 GeV"'], said, strict=True))
    with uproot.open("out.root") as file:
        assert file["events"].arrays().to_list() == [{"x": 1.5, "jetpt": 2.5}, {"x": 2.5, "jetpt": 3.5}]


def test_convert_does_not_take_the_first_of_several_files():
    for name in "ab":
        Path(f"{name}.csv").write_text("x\n1.5\n")
    assert "2 files match" in convert("?.csv").stderr and not Path("out.root").exists()


def test_convert_does_not_round_integers_into_the_floats_of_another_tree():
    with uproot.recreate("a.root") as file:
        file.mkrntuple("T1", {"x": np.ones(1), "n": np.array([2**60 + 1])})
        file.mkrntuple("T2", {"x": np.ones(1), "n": np.array([0.5])})
    assert '"n" does not have the same type in all trees' in convert("a.root", "--tree", "T?").stderr


@pytest.mark.parametrize(
    ("role", "keywords", "message"),
    [
        ("routed", {"event_id": "real"}, "use the integer event number"),
        ("routed", {}, "event_id: is needed for a routed model"),
        ("average", {"event_id": "event"}, "and for no other"),
        ("average", {"columns": {"half": "b", "A": "real"}}, '"A" is no variable'),
    ],
)
def test_define_score_refuses_a_column_that_it_would_misuse_or_ignore(role, keywords, message):
    frame = ROOT.RDataFrame("T", write_tree("new.root", **NEW, real=np.float32(NEW["event"])))
    with pytest.raises(cv.InputError, match=message):
        cv.define_score(frame, "score", cv.Result.load(RUN)["bdt"].model(role), **{"columns": {"half": "b"}} | keywords)


def factory_output(train=200, classes=("Signal", "Background")):
    random = np.random.default_rng(0)
    with uproot.recreate("TMVA.root") as file:
        for name, count in (("TrainTree", train), ("TestTree", 200)):
            tree = {"classID": np.arange(count) % len(classes), "weight": np.ones(count), "sound": random.random(count)}
            tree |= {"diverged": np.full(count, np.nan), "several": random.random((count, 3))}
            types = {key: np.dtype((column.dtype, column.shape[1:])) for key, column in tree.items()}
            written = file.mktree(name, types | {"className": "string"})
            if count:
                written.extend(tree | {"className": [classes[index] for index in tree["classID"]]})
        folder = file.mkdir("Method_BDT")
        for title in ("sound", "diverged", "several"):
            folder.mkdir(title)
    return "TMVA.root"


def test_a_classifier_that_cannot_be_tested_for_overtraining_is_named_and_not_passed():
    ran = CliRunner().invoke(tmvacv, ["overtraining", factory_output()])
    assert [line.split()[0] for line in ran.stdout.partition("overtrained means")[0].splitlines()[1:]] == ["sound"]
    assert ran.stderr == "warning: diverged has NaN scores\nwarning: several does not have the outputs of two classes\n"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"train": 0}, "the TrainTree is empty"),
        ({"classes": ("Signal", "Top", "QCD", "W")}, "the scores are for two classes"),
    ],
)
def test_an_output_that_cannot_be_tested_for_overtraining_is_refused(keywords, message):
    with pytest.raises(cv.InputError, match=message):
        cv.overtraining(factory_output(**keywords))
