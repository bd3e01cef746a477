"""Several classes and a regression, from their files to a finished study."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import ROOT
import uproot
import yaml
from click.testing import CliRunner
from helpers import model_files, succeeding, write_tree
from shared.studies import quiet_run
from shared.tasks import CLASSES, GRAD, VARIABLES, columns, events_of, stored_scores

import tmvacv as cv
from tmvacv.cli.main import tmvacv

DATA = columns()
NAMES = np.array(CLASSES)[DATA["label"]]
QUICK = {"m": cv.BDT(**GRAD, engine="fast")}
SAMPLE = {"files": "a.root", "weight": "w"}
BY_LABEL = {"samples": SAMPLE, "label": "label", "classes": CLASSES}
BY_CUTS = {"classes": {name: SAMPLE | {"cut": f"label=={label}"} for label, name in enumerate(CLASSES)}}
TARGET = {"samples": SAMPLE, "target": "e := energy/2"}


def study(events, methods=None, **keys):
    write_tree("a.root", **DATA, gap=np.where(np.arange(900) % 100, DATA["energy"], np.nan))
    methods = methods or {"m": {"type": "BDT", "engine": "fast", **GRAD}}
    given = {"events": {"variables": VARIABLES} | events, "methods": methods, "split": {"k": 2}, **keys}
    Path("study.yml").write_text(yaml.safe_dump(given, sort_keys=False))
    return cv.load_study("study.yml")


def assert_has_the_classes(events, names=CLASSES):
    assert list(events.task.classes) == names and len(events) == 900
    np.testing.assert_array_equal(events.label, DATA["label"][events.entry])
    np.testing.assert_array_equal(events.x[:, 0], DATA["a"][events.entry])
    np.testing.assert_allclose(events.weight, DATA["w"][events.entry])


def test_every_way_to_give_classes_gives_the_same_events():
    pd.DataFrame(DATA | {"origin": NAMES}).to_csv("a.csv", index=False)
    by_text = {"samples": {"files": "a.csv", "weight": "w"}, "label": "origin", "classes": CLASSES}
    for keys in (BY_LABEL, BY_CUTS, by_text):
        assert_has_the_classes(study(keys).events)
    assert_has_the_classes(events_of("classes", label=pd.Series(NAMES)))


def test_names_that_are_numbers_are_the_label_s_values():
    by_value = BY_LABEL | {"label": "5-2*label", "classes": [5, 3, 1]}
    assert_has_the_classes(study(by_value).events, ["5", "3", "1"])
    assert_has_the_classes(events_of("classes", label=2 - DATA["label"], classes=[2, 1, 0]), ["2", "1", "0"])


def test_a_dataloader_gives_its_classes_or_its_target():
    file = ROOT.TFile(write_tree("a.root", **DATA))
    loaders = [ROOT.TMVA.DataLoader(name) for name in ("classes", "target")]
    for label, name in enumerate(["D+", "Signal", "other"]):
        loaders[0].AddTree(file.Get("T"), name, 1.0, ROOT.TCut(f"label=={label}"))
        loaders[0].SetWeightExpression("w", name)
    loaders[1].AddTarget("energy/2")
    loaders[1].AddRegressionTree(file.Get("T"), 3.0)
    for loader in loaders:
        loader.AddVariable("a")
        loader.PrepareTrainingAndTestTree("", "")
    events, order = cv.Events.from_dataloader(loaders[0]), np.argsort(DATA["label"], kind="stable")
    assert (
        list(events.task.classes) == ["D_", "Signal", "other"]
        and events.label.tolist() == DATA["label"][order].tolist()
    )
    assert events.weight.tolist() == DATA["w"][order].tolist()
    events = cv.Events.from_dataloader(loaders[1])
    assert events.target.tolist() == (DATA["energy"] / 2).tolist() and set(events.weight) == {3}
    loaders[1].AddTarget("b")
    with pytest.raises(cv.InputError, match="a study has one target, got 2"):
        cv.Events.from_dataloader(loaders[1])


def test_a_nan_target_may_be_dropped():
    events = study(TARGET | {"target": "gap", "non_finite": "drop"}).events
    assert len(events) == 891 and events.target.tolist() == DATA["energy"][events.entry].tolist()
    assert events.weight.tolist() == DATA["w"][events.entry].tolist()


MLP = {"type": "MLP", "engine": "fast"}


@pytest.mark.parametrize(
    ("events", "keys", "message"),
    [
        (BY_LABEL | {"classes": [*CLASSES, "top"]}, {}, "classes.top: no event is left"),
        (
            BY_LABEL | {"classes": CLASSES[:2]},
            {},
            r'"label" is none of the classes in \d+ entries; it must be 0 for prompt',
        ),
        (BY_LABEL | {"classes": ["a", "D+", "c"]}, {}, r'"D\+" becomes part of a branch'),
        (BY_LABEL | {"classes": ["a", "b", "A"]}, {}, 'has "A" twice'),
        (BY_LABEL | {"classes": [f"c{i}" for i in range(21)]}, {}, "expected 2 to 20 classes, got 21"),
        ({"classes": CLASSES}, {}, "or samples, label and the list of classes"),
        (TARGET | {"label": "label"}, {}, "for a regression, give samples and target"),
        (TARGET | {"target": "gap"}, {}, "NaN or infinite values: the target in 9 of 900"),
        (TARGET | {"target": "1e39*energy"}, {}, "NaN or infinite values: the target in 900"),
        (TARGET | {"target": "0*energy"}, {}, "target: is 0 in every event"),
        (TARGET | {"target": "b"}, {}, '"b" is the target'),
        (TARGET | {"spectators": ["target := w"]}, {}, 'scores.root has its own "target"'),
        (TARGET, {"search": {"metric": "auc"}}, "search.metric: auc is not for regression; choose from rms"),
        (TARGET, {"search": {"metric": "bias"}}, "the bias is best at 0"),
        (BY_LABEL, {"metrics": ["ams"]}, "ams is not for several classes"),
        (BY_LABEL, {"metrics": ["auc@promt"]}, 'no class "promt"; did you mean "prompt"'),
        (BY_LABEL, {"metrics": ["auc@other/other"]}, "sets a class against itself"),
        ({"samples": SAMPLE, "label": "label==1"}, {"metrics": ["rms"]}, "rms is not for two classes"),
        ({"samples": SAMPLE, "label": "label==1"}, {"metrics": ["auc@signal"]}, "is for several classes"),
        (
            TARGET,
            {"methods": {"m": "SVM"}},
            "methods.m: SVM is not for regression with engine: tmva; .* BDT, MLP, LD",
        ),
        (TARGET, {"methods": {"m": {"type": "BDT", "BoostType": "AdaBoostR2"}}}, "a regression needs Grad"),
        (TARGET, {"methods": {"m": {"type": "BDT", "DoPreselection": True}}}, "is for a signal and a background"),
        (TARGET, {"methods": {"m": MLP | {"score": "rank"}}}, "is for a classifier of two classes"),
        (BY_LABEL, {"methods": {"m": MLP | {"VarTransform": "D_Signal"}}}, 'remove "_Signal"'),
        (BY_LABEL, {"methods": {"m": {"type": "MLP", "NeuronInputType": "sqsum"}}}, "only networks with sum"),
        (BY_LABEL, {"methods": {"m": MLP | {"tune": True}}, "search": {"select": "per_fold"}}, "number of layers"),
        (BY_LABEL, {"methods": {"m": MLP | {"HiddenLayers": "900,900"}}, "split": {"k": 5}}, "20,250,000 weights"),
        (BY_LABEL, {"methods": {"m": "Fisher"}, "search": {"metric": "cross_entropy"}}, "has no cross_entropy"),
        (BY_LABEL | {"spectators": ["m_other := w"]}, {}, 'the output has "m_other" as a spectator'),
    ],
)
def test_what_does_not_fit_is_refused_by_name_before_training(events, keys, message):
    with pytest.raises(cv.InputError, match=message):
        study(events, **keys)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"label": DATA["label"] + 1}, "expected 0 for prompt, 1 for feed_down and 2 for other, got 3"),
        ({"label": np.char.upper(NAMES)}, '"FEED_DOWN" is none of the classes'),
        ({"target": DATA["energy"]}, "give either label"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(keywords, message):
    with pytest.raises(cv.InputError, match=message):
        events_of("classes", **keywords)


def test_two_classes_keep_the_names_that_the_other_tasks_now_use():
    events = cv.Events.from_arrays(events_of("classes").x, DATA["label"] == 1, spectators={"target": DATA["w"]})
    mine = cv.Metric("rms", lambda label, score, weight: score.std(), maximize=True)
    assert "rms" in quiet_run(events, QUICK, "run", metrics=[mine])["m"].validation
    with pytest.raises(cv.InputError, match='"rms" is a built-in metric for regression'):
        cv.Study(events_of("regression"), QUICK, metrics=[mine])


@pytest.mark.parametrize(
    ("events", "methods", "warning"),
    [
        (
            BY_LABEL | {"variables": ["a", "label==2"]},
            None,
            '"label==2" separates other from the rest almost perfectly',
        ),
        ({"classes": BY_CUTS["classes"] | {"other": SAMPLE | {"cut": "label>0"}}}, None, "events are in two classes"),
        (TARGET | {"variables": ["a", "log(energy)"]}, None, '"log(energy)" gives the target by itself'),
        (TARGET, {"m": {"type": "BDT", "BoostType": "Grad"}}, "MaxDepth is 50"),
        (TARGET | {"target": "energy/label"}, None, "ROOT gives 0 for x/0"),
        (TARGET | {"target": "energy+1e9"}, None, "subtract a constant"),
        (BY_LABEL, {"m": {"type": "MLP", "TrainingMethod": "BFGS"}}, "without the softmax"),
    ],
)
def test_what_is_suspect_gets_a_warning(events, methods, warning):
    assert any(warning in text for text in study(events, methods).warnings)
    assert not study(BY_LABEL).warnings and not study(TARGET).warnings


def test_a_regression_that_learns_nothing_gets_a_warning(regression):
    noise = events_of("regression", target=np.random.default_rng(0).normal(size=900))
    assert any("no better than the target's mean" in text for text in quiet_run(noise, QUICK, "run").warnings)
    assert not any("no better" in text for text in regression.warnings)


@pytest.mark.parametrize("keys", [BY_LABEL, TARGET], ids=["classes", "regression"])
def test_a_run_resumes_from_its_own_study_file_and_refuses_other_names(keys, monkeypatch):
    methods = {"m": {"type": "BDT", "engine": "fast", **GRAD}, "ld": "LD"}
    first = study(keys, methods).run("run", report=False, quiet=True)
    files, cache = model_files(first), Path("run/cache/jobs.bin").read_bytes()
    (lost := sorted(Path("run/models/ld").iterdir())[-1]).unlink()
    again = cv.load_study("run/study.yml").run("run", report=False, quiet=True)
    assert again.summary == first.summary and model_files(again) == files and lost.exists()
    assert Path("run/cache/jobs.bin").read_bytes() == cache
    renamed = {"classes": ["x", "y", "z"]} if "classes" in keys else {"target": "energy/2"}
    with pytest.raises(
        cv.InputError, match=r"a different study: it learnt .* \((prompt, feed_down, other|e := energy/2)\)"
    ):
        study(keys | renamed, methods).run("run", report=False, quiet=True)
    Path("run/models/ld/average_published.weights.xml").write_text("a user's copy")
    replaced = study(keys | renamed, methods).run("run", report=False, quiet=True, overwrite=True)
    assert len(model_files(replaced)) == len(files) + 1
    assert (replaced["m"].average.classes or replaced["m"].average.target) == next(iter(renamed.values()))


@pytest.mark.parametrize(("task", "metric"), [("classes", "auc"), ("regression", "rms")])
@pytest.mark.parametrize(
    "split",
    [cv.HoldOut(), cv.Bootstrap(4), cv.LeaveOneOut(test=0.9), cv.KFold(2, test=0, repeats=2), cv.Bootstrap(4, test=0)],
    ids=repr,
)
def test_every_split_works(task, metric, split):
    result = quiet_run(events_of(task), QUICK, "run", split=split)
    value = result["m"].validation[metric]
    assert (0.7 < value["value"] < 0.9 if task == "classes" else 5 < value["value"] < 18) and value["error"] > 0
    assert len(result.table(full=True)) and not any("could not" in warning for warning in result.warnings)
    scores = stored_scores(result, "m")
    if task == "classes":
        np.testing.assert_allclose(scores[np.isfinite(scores[:, 0])].sum(axis=1), 1)
    if task == "classes" and isinstance(split, cv.Bootstrap):
        estimates = result["m"].summary["bootstrap"]["error_rate"]
        assert estimates["training"] < estimates["point632"] < estimates["point632_plus"] < estimates["leave_one_out"]


@pytest.mark.parametrize(
    ("task", "metric"),
    [("classes", name) for name in ("auc@prompt/other", "pair_auc", "cross_entropy", "error_rate")]
    + [("regression", name) for name in ("mean_absolute_error", "resolution")],
)
def test_a_search_optimises_any_metric(task, metric):
    method = cv.BDT(**GRAD | {"NTrees": cv.Range(1, 12), "MaxDepth": cv.Range(1, 3)}, engine="fast")
    found = quiet_run(events_of(task), {"m": method}, "run", search=cv.Search(3, metric=metric))["m"]
    values = [trial["value"] for trial in found.summary["search"]["trials"]]
    assert found.validation[metric]["value"] == pytest.approx((max if "auc" in metric else min)(values))


@pytest.mark.parametrize(("task", "metric"), [("classes", "auc"), ("regression", "rms")])
def test_scans_a_nested_search_and_a_user_s_metric_work(task, metric):
    def mine(truth, score, weight):
        own = score[np.arange(len(truth)), truth] if task == "classes" else -np.abs(score - truth)
        return np.average(own, weights=weight)

    method = cv.BDT(**GRAD | {"MaxDepth": cv.Range(1, 2)}, engine="fast")
    search = cv.Search(2, metric=cv.Metric("mine", mine, maximize=True), nested=True)
    result = quiet_run(events_of(task), {"m": method}, "run", search=search, fold_scan=[2, 3], learning_curve=[0.1, 1])
    summary, test = result["m"].summary, result.scores["is_test"]
    truth = DATA["label" if task == "classes" else "energy"][test]
    expected = mine(truth, stored_scores(result, "m_average")[test], DATA["w"][test])
    assert summary["test"]["average"]["mine"]["value"] == pytest.approx(expected) and "failures" not in result.summary
    few, every = (point["validation"][metric]["value"] for point in summary["learning_curve"])
    assert (
        (few < every) == (metric == "auc")
        and len(summary["fold_scan"]["points"]) == 2
        and summary["nested"][metric]["error"]
    )


# init


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ([0, 1, 2], ["kind_0", "kind_1", "kind_2"]),
        ([-1, 4, 5], ["kind_m1", "kind_4", "kind_5"]),
        (["b", "c", "light"], ["b", "c", "light"]),
        (["W+jets", "t tbar", "top"], ["W_jets", "t_tbar", "top"]),
    ],
)
@pytest.mark.parametrize("file", ["a.csv", "a.root"])
def test_init_drafts_classes_from_a_label_with_several_values(values, names, file):
    table = {key: DATA[key] for key in (*VARIABLES, "w")} | {"kind": np.array(values)[DATA["label"]]}
    pd.DataFrame(table).to_csv("a.csv", index=False)
    with uproot.recreate("a.root") as root:
        types = {key: "string" if column.dtype.kind == "U" else column.dtype for key, column in table.items()}
        root.mktree("T", types).extend(table | {"kind": table["kind"].tolist()})
    succeeding("init", "--samples", file, "--label", "kind")
    events = cv.load_study("study.yml").events
    assert_has_the_classes(events, names)
    assert events.source["variables"] == VARIABLES


def test_init_takes_files_that_write_their_background_differently_as_two_classes():
    for name, background in (("a", -1), ("b", 0)):
        write_tree(f"{name}.root", x=DATA[name], y=np.where(DATA["label"] == 1, 1, background))
    succeeding("init", "--samples", "a.root", "--samples", "b.root", "--label", "y")
    assert cv.load_study("study.yml").events.label.sum() == 2 * (DATA["label"] == 1).sum()


def test_init_drafts_classes_from_files_and_a_regression_from_a_target():
    for label, name in enumerate(CLASSES):
        write_tree(f"{name}.root", **{key: DATA[key][DATA["label"] == label] for key in (*VARIABLES, "energy")})
    succeeding("init", "one", "--class", "prompt.root", "--class", "rest=feed_down.root", "--class", "rest=other.root")
    events = cv.load_study("one/study.yml").events
    assert [(sample.label, sample.count) for sample in events.yields] == list(
        zip([0, 1, 1], np.bincount(DATA["label"]), strict=True)
    )
    succeeding("init", "two", "--samples", "*.root", "--target", "energy/c")
    drafted = cv.load_study("two/study.yml")
    assert (
        drafted.events.source["variables"] == ["a", "b"]
        and len(drafted.events) == 900
        and drafted.search.metric == "rms"
    )
    for arguments, message in [
        (["--samples", "other.root", "--target", "enrgy"], 'did you mean "energy"'),
        (["--samples", "other.root", "--label", "energy"], "use --target for a regression"),
        (["--samples", "other.root"], "give --class"),
        (["--class", "other.root"], "expected 2 to 20 classes, got 1"),
    ]:
        refused = CliRunner().invoke(tmvacv, ["init", "three", *arguments])
        assert refused.exit_code == 2 and message in refused.stderr
