import asyncio
import json
import re
import shutil

import numpy as np
import pytest
import uproot
from helpers import PUBLIC_DATA, blob_events, blobs, model_files, needs_public_data
from sklearn.metrics import roc_auc_score

import tmvacv as cv

IDS = 2**33 + np.arange(900)


def tuned_study(x, label, weight, trials=10, **more):
    methods = {
        "bdt": cv.BDT(
            BoostType="Grad", NTrees=10, Shrinkage=cv.Range(0.05, 1, log=True), VarTransform="D", UseBaggedBoost=True
        ),
        "mlp": cv.MLP(NCycles=20, ConvergenceTests=2, TestRate=2, neurons=cv.Choice(3, 6)),
        "svm": cv.SVM(C=cv.Choice(0.1, 3)),
    }
    events = cv.Events.from_arrays(x, label, weight=weight, event_id=IDS, spectators={"mass": x[:, 0] * 2.0})
    return cv.Study(events, methods | more, split=cv.KFold(3), search=cv.Search(trials, metric="ams"))


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return tuned_study(*blobs(900)).run(
        tmp_path_factory.mktemp("study") / "a: b" / "run", report=False, workers=2, quiet=True
    )


@pytest.fixture
def copy(result, tmp_path):
    return shutil.copytree(result.directory, tmp_path / "moved")


def test_result_is_the_same_for_any_number_of_workers(result, tmp_path, empty_working_directory, capfd):
    alone = tuned_study(*blobs(900)).run(tmp_path, report=False, workers=1)
    assert model_files(alone) == model_files(result)
    assert {**alone.summary, "timing": None} == {**result.summary, "timing": None}
    assert not list(empty_working_directory.iterdir())
    printed = capfd.readouterr()
    assert printed.out == "" and "42 fits done" in printed.err and "Factory" not in printed.err
    assert "Factory" in (tmp_path / "logs" / "bdt.log").read_text()


def test_changing_the_reserved_events_changes_no_model(result, tmp_path):
    x, label, weight = blobs(900)
    reserved = result.scores["is_test"]
    x[reserved] = 50 - 7 * x[reserved]
    weight[reserved] *= np.where(label[reserved], 40, 0.1)
    changed = tuned_study(x, label, weight).run(tmp_path, report=False, workers=2, quiet=True)
    assert model_files(changed) == model_files(result)
    for name in result:
        assert changed[name].summary["search"] == result[name].summary["search"]
        assert changed[name].test["average"]["auc"]["value"] < 0.6 < result[name].test["average"]["auc"]["value"]


@pytest.mark.filterwarnings("ignore:a sample has only")
def test_summary_follows_from_the_scores_tree(result):
    with (result.directory / "scores.root").open("rb") as stream:
        tree = uproot.open(stream)["scores"]
        assert tree.classname == "TTree"
        scores = tree.arrays(library="np")
    x, label, weight = blobs(900)
    for name, expected in {
        "label": label,
        "weight": weight,
        "event_id": IDS,
        "fold": IDS % 3,
        "mass": 2 * x[:, 0],
    }.items():
        np.testing.assert_array_equal(scores[name], expected)
    summary = json.loads((result.directory / "summary.json").read_text())
    assert summary["format"] == 1
    assert summary["events"]["signal"]["sum_of_weights"] == pytest.approx(weight[label == 1].sum())

    def auc(column, rows):
        return roc_auc_score(label[rows], column[rows], sample_weight=weight[rows])

    test = scores["is_test"]
    for name, method in summary["methods"].items():
        folds = [auc(scores[name], ~test & (scores["fold"] == i)) for i in range(3)]
        assert method["validation"]["auc"]["folds"] == pytest.approx(folds)
        assert method["validation"]["auc"]["value"] == pytest.approx(np.mean(folds))
        assert method["validation"]["auc"]["pooled"] == pytest.approx(auc(scores[name], ~test))
        assert method["test"]["average"]["auc"]["value"] == pytest.approx(auc(scores[f"{name}_average"], test))
        assert method["test"]["best"]["auc"]["value"] == pytest.approx(auc(result[name].best.predict(x), test))
        assert method["best_member"] == np.argmax(method["validation"]["ams"]["folds"])
        trials = method["search"]["trials"]
        assert method["search"]["chosen"] == max(trials, key=lambda trial: trial["value"])["parameters"]

        cut, average = method["test"]["average"]["significance"]["cut"], result[name].average.predict(x)
        s, b = (
            weight[label == c].sum()
            * np.average(average[test & (label == c)] >= cut, weights=weight[test & (label == c)])
            for c in (1, 0)
        )
        assert method["test"]["average"]["significance"]["value"] == pytest.approx(s / np.sqrt(b))
        seen, unseen = ~test & (label == 1), test & (label == 1)
        ks = cv.stats.ks_test(average[seen], average[unseen], weight[seen], weight[unseen])
        assert method["overtraining"]["signal"]["ks"]["statistic"] == pytest.approx(ks.statistic)


def test_second_run_reuses_every_fit_even_in_a_notebook(result, copy, capfd):
    async def cell():
        return tuned_study(*blobs(900)).run(copy, report=False)

    log = (copy / "logs" / "bdt.log").read_text()
    assert asyncio.run(cell()).summary == result.summary
    assert "42 of them reused" in capfd.readouterr().err
    assert (copy / "logs" / "bdt.log").read_text() == log


def test_more_trials_and_methods_reuse_what_is_there_and_a_torn_cache_is_mended(copy, capfd):
    with (copy / "cache" / "jobs.bin").open("ab") as cache:
        cache.write(b"\x01" * 100)
    assert list(tuned_study(*blobs(900), trials=11, ada=cv.BDT(NTrees=3)).run(copy, report=False)) == [
        "bdt",
        "mlp",
        "svm",
        "ada",
    ]
    assert int(re.search(r"48 fits done .*, (\d+) of them reused", capfd.readouterr().err)[1]) >= 42


def test_results_are_not_overwritten_unasked(result, copy):
    x, label, weight = blobs(900)
    with pytest.raises(cv.InputError, match=r"methods.svm.C.* is now 5"):
        tuned_study(x, label, weight, svm=cv.SVM(C=5)).run(copy, report=False)
    with pytest.raises(cv.InputError, match="the events differ"):
        tuned_study(x, label, 2 * weight).run(copy, report=False)
    with pytest.raises(cv.InputError, match="holds other files"):
        tuned_study(x, label, weight).run(copy / "models", report=False)
    assert model_files(cv.Result.load(copy)) == model_files(result)
    other = cv.Study(blob_events(), {"bdt": cv.BDT(NTrees=3)}, split=cv.KFold(2)).run(
        copy, report=False, overwrite=True
    )
    assert len(model_files(other)) == 5


@pytest.mark.parametrize("test", [0.3, 0])
def test_overtrained_bdt_is_flagged_and_a_sound_one_is_not(test, tmp_path):
    methods = {
        "deep": cv.BDT(NTrees=15, MaxDepth=10, MinNodeSize=0.1, BoostType="Grad"),
        "stumps": cv.BDT(NTrees=5, MaxDepth=1),
    }
    result = cv.Study(blob_events(2000, seed=1), methods, split=cv.KFold(3, test=test)).run(
        tmp_path, report=False, quiet=True
    )
    deep, stumps = result["deep"].overtraining, result["stumps"].overtraining
    assert all(deep[side][kind]["pvalue"] < 0.01 for side in ("signal", "background") for kind in ("ks", "ad"))
    assert deep["overtrained"] and deep["auc_gap"]["value"] > 5 * deep["auc_gap"]["error"]
    assert not stumps["overtrained"]
    assert [warning.split(" (")[0] for warning in result.warnings] == ["deep: overtrained"]


def test_tmva_failure_surfaces_with_its_reason_and_a_failed_trial_does_not_stop_the_search(tmp_path):
    broken = {"NTrees": 50, "BoostType": "Bagging"}  # a bag of two events on average is sometimes empty
    with pytest.raises(cv.RunError, match=r"methods.bdt: .*eventsample Size == 0"):
        cv.Study(blob_events(), {"bdt": cv.BDT(UseNTrainEvents=2, **broken)}).run(tmp_path, report=False)
    with pytest.raises(cv.InputError, match="has not finished"):
        cv.Result.load(tmp_path)
    result = cv.Study(blob_events(), {"bdt": cv.BDT(UseNTrainEvents=cv.Choice(2, 200), **broken)}).run(
        tmp_path, report=False, overwrite=True
    )
    assert result["bdt"].parameters["UseNTrainEvents"] == 200
    assert "1 of 2 trials failed" in result.warnings[0]


def test_negative_weight_policies(tmp_path):
    # At x > 0 the negative weights cancel most of the signal, so only "keep" finds background there.
    random = np.random.default_rng(0)
    x, label = random.uniform(-1, 1, (6000, 1)), np.arange(6000) % 3 > 0
    weight = np.where(label & (x[:, 0] > 0), np.where(random.random(6000) < 0.45, -3.0, 3.0), 1.0)
    methods = {
        p: cv.BDT(NTrees=3, MaxDepth=1, BoostType="Grad", negative_weights=p) for p in ("keep", "ignore", "absolute")
    }
    methods["pasted"] = cv.BDT("NTrees=3:MaxDepth=1:BoostType=Grad:IgnoreNegWeightsInTraining")
    result = cv.Study(cv.Events.from_arrays(x, label, weight=weight), methods, split=cv.KFold(2)).run(
        tmp_path, report=False, quiet=True
    )
    right = {name: result[name].average.predict([[0.5]])[0] for name in methods}
    assert right["keep"] < 0 < right["ignore"] == right["pasted"] < right["absolute"]
    assert result["ignore"].validation["auc"]["value"] < 0.5 < result["keep"].validation["auc"]["value"]
    assert any(warning.startswith("ignore: no better than chance") for warning in result.warnings)


@pytest.mark.parametrize("name", ["../x", "weight", "mass", "2b", "a b"])
def test_method_names_that_would_clash_are_refused(name):
    with pytest.raises(cv.InputError, match="methods"):
        cv.Study(blob_events(spectators={"mass": np.ones(600)}), {name: cv.BDT()})


@needs_public_data
def test_higgsml_gives_the_auc_of_stock_cross_validation(tmp_path):
    path = PUBLIC_DATA / "higgsml" / "higgsml.root"
    variables = uproot.open(path)["signal"].keys(filter_name=["DER_*", "PRI_*"])
    samples = [cv.Sample(path, tree=tree, weight="Weight") for tree in ("signal", "background")]
    bdt = cv.BDT("NTrees=300:MaxDepth=4:BoostType=Grad:Shrinkage=0.1:MinNodeSize=2.5%:nCuts=20")
    study = cv.Study(cv.Events.read(*samples, variables, event_id="EventId"), {"bdt": bdt}, split=cv.KFold(5, test=0))
    assert study.run(tmp_path, report=False, workers=2)["bdt"].validation["auc"]["value"] == pytest.approx(
        0.9163, abs=0.003
    )
