"""What a study says, or refuses, before it trains."""

import resource
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import blob_events, blobs, write_tree

import tmvacv as cv

X, LABEL, WEIGHT = blobs(600)


def warnings(events, method=None, **keywords):
    return cv.Study(events, {"m": method or cv.BDT()}, **keywords).warnings


@pytest.fixture
def samples():
    return [
        write_tree(f"{label}.root", a=X[label == LABEL, 0], n=np.arange(np.sum(label == LABEL))) for label in (1, 0)
    ]


def test_dropped_events_are_counted_in_a_warning():
    x = X.copy()
    x[np.flatnonzero(LABEL)[:7], 0] = np.nan
    assert warnings(cv.Events.from_arrays(x, LABEL, non_finite="drop")) == [
        f'sample "signal": dropped 7 of {LABEL.sum()} entries that have a NaN or infinite input or weight'
    ]
    assert not warnings(cv.Events.from_arrays(X, LABEL, non_finite="drop"))


def test_events_that_lack_an_element_get_a_remedy_and_those_that_fail_a_cut_no_warning(samples):
    frame = pd.DataFrame({"jets": [[value] if i >= 5 else [] for i, value in enumerate(X[:, 0])], "y": LABEL})
    said = warnings(cv.Events.read(frame[frame.y == 1], frame[frame.y == 0][10:], ["jets[0]"]))
    assert said == [
        f'sample "signal": dropped {LABEL[:5].sum()} of {LABEL.sum()} entries that lack a value for the variable '
        '"jets[0]"; Alt$(value, default) keeps them, and so does the key missing'
    ]
    assert not warnings(cv.Events.read(*samples, ["a"], cut="n>20"))


def test_a_sample_that_a_cut_empties_is_named(samples):
    signal, background = samples
    events = cv.Events.read(signal, [background, cv.Sample(background, cut="n<0", name="top")], ["a"])
    assert warnings(events) == ['sample "top" has no events left']


def test_samples_that_agree_in_ids_and_discrete_inputs_by_chance_do_not_overlap():
    random = np.random.default_rng(0)
    paths = [write_tree(f"{i}.root", jets=random.integers(3, size=400), event=np.arange(400)) for i in range(3)]
    assert not warnings(cv.Events.read(paths[0], paths[1:], ["jets"], event_id="event"))


def test_uneven_folds_are_among_a_studys_warnings():
    ids = np.arange(600)
    said = warnings(blob_events(event_id=np.where(ids < 300, 5 * ids + 1000, ids)))
    assert len(said) == 2 and all("the remainders are uneven" in warning for warning in said)


def test_a_number_of_folds_that_the_events_cannot_fill_is_left_out_of_the_scan():
    study = cv.Study(blob_events(100), {"m": cv.BDT()}, fold_scan=[2, 3, 60])
    (warning,) = study.warnings
    assert warning.startswith("fold_scan leaves out 60: ") and study.fits == {"m": 5 + 2 + 3}


def test_a_working_point_that_only_the_test_set_cannot_resolve_is_pointed_out():
    asked = {"metrics": ["signal_efficiency@0.2"]}
    (warning,) = warnings(blob_events(), split=cv.KFold(2, test=0.05), **asked)
    assert warning.startswith("signal_efficiency@0.2 rests on ")
    assert not warnings(blob_events(), split=cv.KFold(2, test=0.3), **asked)


@pytest.mark.parametrize("kind", ["SVM", "KNN", "PDERS"])
def test_a_method_that_leaves_out_negative_weights_says_so_unless_it_was_told_to(kind):
    events = cv.Events.from_arrays(X, LABEL, weight=np.where(np.arange(600) % 20, WEIGHT, -0.1))
    (warning,) = warnings(events, cv.Method(kind))
    assert f"{kind} cannot train on negative weights, so its training leaves out those 30 events" in warning
    assert not warnings(events, cv.Method(kind, negative_weights="ignore"))
    assert not warnings(blob_events(), cv.Method(kind))


def test_an_input_that_the_uniform_transformation_cannot_resolve_is_named():
    def said(placeholder):
        x = X.copy()
        x[::51, 0] = placeholder
        return warnings(cv.Events.from_arrays(x, LABEL), cv.BDT(VarTransform="U"))

    assert said(-1e9)[0].startswith('m: VarTransform=U may not resolve "x0"') and not said(-1e6)


def test_a_hint_says_that_this_machine_has_too_little_memory(monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda _: (300_000, 300_000))  # as after ulimit -v
    for engine, count in (("tmva", 1), ("fast", 0)):
        hints = cv.Study(blob_events(), {"m": cv.SVM(engine=engine)}).hints()
        assert sum(hint.startswith("on this machine, run would refuse methods.m") for hint in hints) == count


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a", "a_average"], 'has "a_average" as another method'),
        (["a_average", "a"], 'has "a_average" as another method'),
        (["a", "a_best"], "what TMVA.root calls a member of a"),
        (["a_fold1", "a"], "what TMVA.root calls a member of a"),
        (["bdt", "BDT"], "only in letter case"),
    ],
)
def test_methods_whose_outputs_would_replace_each_other_are_refused(names, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Study(blob_events(), dict.fromkeys(names, cv.BDT()))


def test_spectators_whose_columns_would_replace_each_other_are_refused():
    events = blob_events(spectators={"jet.pt": X[:, 0], "jet_pt": X[:, 1]})
    with pytest.raises(cv.InputError, match='would be the second "jet_pt"'):
        warnings(events)


def test_pruning_is_refused_where_each_fold_needs_every_trial():
    with pytest.raises(cv.InputError, match="prune: select: per_fold needs every trial on every fold"):
        cv.Search(select="per_fold", prune=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"events: {}\nmethods: {m: {type: BDT, NTrees: {choices: [1], high: 9}}}", "either choices, or low and high"),
        (b"events: {}\nmethods: [BDT]", "expected a name for each method"),
        ("# gr\u00f6\u00dfe\nevents: {}".encode("latin-1"), "is not text in UTF-8"),
    ],
)
def test_a_study_file_that_could_be_misread_is_refused(content, message):
    Path("study.yml").write_bytes(content)
    with pytest.raises(cv.InputError, match=message):
        cv.load_study("study.yml")
