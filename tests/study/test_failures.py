"""Failed methods and failed extras cost no more than themselves."""

import shutil

import pytest
from helpers import blob_events
from runs import results, run
from shared.studies import QUICK

import tmvacv as cv

BROKEN = cv.BDT(NTrees=50, BoostType="Bagging", UseNTrainEvents=2)  # a bag is soon empty


@pytest.mark.slow
def test_the_results_are_there_before_anything_is_drawn_and_a_failed_plot_is_a_warning(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise ValueError(f"summary is {'there' if (tmp_path / 'summary.json').exists() else 'missing'}")

    monkeypatch.setattr("tmvacv.report.tmvagui.file.write_tmvagui_file", fail)
    monkeypatch.setattr("tmvacv.report.plots.power.roc", fail)
    result = cv.Study(blob_events(), {"m": QUICK}, importance=False).run(tmp_path, quiet=True)
    assert "TMVA.root could not be written: summary is there" in result.warnings[-2]
    assert result.warnings[-1] == "the plot m-roc could not be drawn: summary is there"
    page = (tmp_path / "report" / "index.html").read_text()
    assert result.warnings[-1] in page and 'download="m-cuts.pdf"' in page


def test_a_failed_method_leaves_the_results_of_the_others(tmp_path):
    def attempt(**methods):
        return cv.Study(blob_events(), methods, split=cv.KFold(2)).run(tmp_path, report=False, quiet=True)

    for _ in range(2):
        with pytest.raises(cv.RunError, match=r"methods.bad: .*eventsample.* The results of good are saved"):
            attempt(bad=BROKEN, good=QUICK)
    saved = cv.Result.load(tmp_path)
    assert list(saved) == ["good"] and list(saved.summary["failures"]) == ["bad"] and "bad" not in saved.scores
    assert any(warning.startswith("bad has no results") for warning in saved.warnings)
    mended = attempt(bad=cv.BDT(engine="fast", NTrees=3), good=QUICK)
    assert list(mended) == ["bad", "good"] and "failures" not in mended.summary
    assert mended["good"].summary == saved["good"].summary


def test_a_reported_metric_that_fails_is_a_warning(tmp_path):
    metric = cv.Metric("mine", lambda *_: 1 / 0, maximize=True)
    result = cv.Study(blob_events(), {"m": QUICK}, metrics=[metric]).run(tmp_path, report=False, quiet=True)
    assert "m: mine is left out: its function raised ZeroDivisionError: division by zero" in result.warnings
    assert result["m"].validation["mine"]["value"] is None and result["m"].validation["auc"]["value"] > 0.7


def test_an_importance_that_fails_is_left_out_and_tried_again(study, calm, tmp_path, monkeypatch):
    async def fail(diagnostic, subject):
        raise cv.RunError("no luck")

    shutil.copytree(calm / "cache", tmp_path / "cache")
    with monkeypatch.context() as patch:
        patch.setattr("tmvacv.evaluation.diagnostics.importance.Importance.measure", fail)
        assert "mlp: importance is left out: no luck" in cv.Result.load(run(study, tmp_path, quiet=True)).warnings
    assert results(run(study, tmp_path, quiet=True)) == results(calm)
