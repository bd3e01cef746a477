"""A run that a release has stored keeps working."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import uproot
import yaml
from helpers import PROJECT, stock_scores, succeeding

import tmvacv as cv

RELEASED = PROJECT / "tests" / "released"


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy, which is the working directory."""
    folder = shutil.copytree(RELEASED / "format1", tmp_path / "format1")
    monkeypatch.chdir(folder)
    return folder


def test_a_stored_run_gives_its_figures_and_scores(stored):
    result, summary = cv.Result.load(stored / "run"), json.loads((stored / "run" / "summary.json").read_bytes())
    events = cv.load_study(stored / "study.yml").events
    with uproot.open(stored / "run" / "scores.root") as file:
        scores = file["scores"].arrays(library="np")
    assert result.summary == summary and result.warnings == summary["warnings"] and result.directory == stored / "run"
    assert sorted(result.ranking) == sorted(result) == ["bdt", "fisher", "mlp", "svm"]
    test, same = scores["is_test"].astype(bool), {"atol": 1e-5, "rtol": 0}
    for name, method in result.items():
        for part in ("parameters", "validation", "test", "overtraining"):
            assert getattr(method, part) == method.summary[part] == summary["methods"][name][part]
        np.testing.assert_array_equal(result.scores[name], scores[name])
        np.testing.assert_allclose(method.routed.predict(events.x, event_id=events.event_id), scores[name], **same)
        members = np.array([member.predict(events.x) for member in method.members])
        np.testing.assert_allclose(members.mean(axis=0)[test], scores[f"{name}_average"][test], **same)
        np.testing.assert_allclose(method.best.predict(events.x), members[method.summary["best_member"]], **same)
        average = stock_scores(method.average.path, method.average.variables, events.x[test])
        np.testing.assert_allclose(average, scores[f"{name}_average"][test], **same)


@pytest.mark.slow
def test_every_verb_takes_a_stored_run(stored):
    for arguments in (
        ["show", "run", "--full"],
        ["report", "run"],
        ["export", "run", "-o", "model.h"],
        ["apply", "run", "events.csv", "-o", "applied.root"],
    ):
        succeeding(*arguments)
    scores, page = cv.Result.load(stored / "run").scores, (stored / "run" / "report" / "index.html").read_text("utf-8")
    with uproot.open(stored / "applied.root") as file:
        np.testing.assert_allclose(file["scores/bdt"].array(library="np")[scores["entry"]], scores["bdt"], atol=1e-6)
    assert len(re.findall("Method (bdt|fisher|mlp|svm)</h2>", page)) == 4


@pytest.mark.slow
@pytest.mark.parametrize("study", ["study.yml", "run/study.yml"])
def test_the_same_command_keeps_a_stored_run_and_trains_nothing(study, stored):
    def contents():
        return {path: (stored / "run" / path).read_bytes() for path in kept}

    kept = [path.relative_to(RELEASED / "format1" / "run") for path in (RELEASED / "format1" / "run").rglob("*.*")]
    text = re.sub(r"- \S*events.csv", f"- {stored / 'events.csv'}", (stored / "run" / "study.yml").read_text())
    (stored / "run" / "study.yml").write_text(text)
    before = contents()
    ran = succeeding("run", study, "-o", "run", "--no-report")
    assert re.search(r"(\d+) fits done in .*, \1 of them reused", ran.stderr), ran.stderr
    changed = {str(path) for path, content in contents().items() if content != before[path]}
    assert changed <= {"study.yml", "run.json", "summary.json"}
    summary = (stored / "run" / "summary.json").read_text().replace(str(stored), "/data")
    assert json.loads(summary) == json.loads(before[Path("summary.json")])
    assert "keeps its results from tmvacv 0.1.0. This version gives others" in ran.stderr
    moved = contents()
    succeeding("run", "run/study.yml", "-o", "run", "--no-report")
    assert contents() == moved


@pytest.mark.slow
def test_a_stored_run_can_be_extended_from_its_cache(stored):
    """Training again would not do: another processor rounds differently."""
    before = cv.Result.load(stored / "run")["fisher"].validation["auc"]["value"]
    study = yaml.safe_load((stored / "study.yml").read_bytes())
    study["methods"]["ld"] = {"type": "LD"}
    (stored / "study.yml").write_text(yaml.safe_dump(study, sort_keys=False))
    result = cv.load_study(stored / "study.yml").run(stored / "run", report=False, quiet=True)
    assert "ld" in result and result["fisher"].validation["auc"]["value"] == pytest.approx(before, abs=1e-6)
    assert any("from tmvacv 0.1.0 are computed again" in warning for warning in result.warnings)
    assert (stored / "run" / "logs" / "ld.log").exists() and not (stored / "run" / "logs" / "mlp.log").exists()
