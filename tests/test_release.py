"""What has been released keeps working: the interface, and stored runs."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import click
import numpy as np
import public
import pytest
import uproot
import yaml
from helpers import PROJECT, command, stock_scores

import tmvacv as cv
from tmvacv.cli.main import tmvacv

RELEASED = Path(__file__).with_name("released")


def python_facts():
    for section in public.SECTIONS:
        for name, _, parameters in public.entries(section):
            if parameters is None:
                yield name
                continue
            needed = [
                p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
            ]
            yield f"{name} needs ({', '.join(needed)})"
            for index, parameter in enumerate(parameters):
                position = f" at {index}" if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else ""
                yield f"{name} takes {parameter}{position}"


def command_facts():
    for name, verb in tmvacv.commands.items():
        needed = [parameter.opts[-1] for parameter in verb.params if parameter.required]
        yield f"tmvacv {name} needs ({', '.join(needed)})"
        for parameter in verb.params:
            if isinstance(parameter, click.Option):
                value = " VALUE ..." if parameter.multiple else " VALUE"
                if parameter.is_flag:
                    value = ""
                default = f", by default {parameter.default}" if type(parameter.default) in (str, int, float) else ""
                yield from (
                    f"tmvacv {name} takes {flag}{value}{default}" for flag in parameter.opts + parameter.secondary_opts
                )


def option_facts():
    for kind in ("BDT", "MLP", "SVM"):
        for name, option in cv.Method(kind).family.declared().items():
            yield from (f"{kind} has {name} {word}".strip() for word in option.words or [""])


def test_the_interface_only_grows():
    facts = [*python_facts(), *command_facts(), *option_facts()]
    pinned = (RELEASED / "interface.txt").read_text(encoding="utf-8").splitlines()
    assert not [line for line in pinned if line not in facts], "this breaks programs that use a release"
    assert not [line for line in facts if line not in pinned], "add these lines to interface.txt"


def test_the_documented_attributes_stay():
    study = cv.Study(cv.toys.Gaussians().draw(500), {"bdt": cv.BDT()})
    assert study.fits == {"bdt": 5} and study.warnings == []
    test = cv.stats.ks_test(range(200), range(100, 300))
    assert (test.statistic, *test.effective_sizes) == pytest.approx((0.5, 200, 200))
    assert test.pvalue == test.pvalue_floor


def test_every_exported_name_is_in_the_reference():
    listed = {name.split(".")[0] for names in public.SECTIONS.values() for name in names}
    assert set(cv.__all__) - listed == {"__version__"}
    assert yaml.safe_load((PROJECT / "CITATION.cff").read_text(encoding="utf-8"))["version"] == cv.__version__


def test_macros_keep_their_arguments_and_members():
    subprocess.run(
        [
            "c++",
            "-fsyntax-only",
            *subprocess.check_output(["root-config", "--cflags"], text=True).split(),
            f"-I{PROJECT / 'macros'}",
            "-x",
            "c++",
            RELEASED / "macros.C",
        ],
        check=True,
    )


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copytree(RELEASED / "format1", tmp_path / "format1"))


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


def test_every_verb_takes_a_stored_run(stored):
    for arguments in (
        ["show", "run", "--full"],
        ["report", "run"],
        ["export", "run", "-o", "model.h"],
        ["apply", "run", "events.csv", "-o", "applied.root"],
    ):
        ran = command(*arguments, cwd=stored)
        assert ran.returncode == 0, ran.stderr
    scores, page = cv.Result.load(stored / "run").scores, (stored / "run" / "report" / "index.html").read_text("utf-8")
    with uproot.open(stored / "applied.root") as file:
        np.testing.assert_allclose(file["scores/bdt"].array(library="np")[scores["entry"]], scores["bdt"], atol=1e-6)
    assert len(re.findall("Method (bdt|fisher|mlp|svm)</h2>", page)) == 4


@pytest.mark.parametrize("study", ["study.yml", "run/study.yml"])
def test_the_same_command_keeps_a_stored_run_and_trains_nothing(study, stored):
    def contents():
        return {path: (stored / "run" / path).read_bytes() for path in kept}

    kept = [path.relative_to(RELEASED / "format1" / "run") for path in (RELEASED / "format1" / "run").rglob("*.*")]
    text = re.sub(r"- \S*events.csv", f"- {stored / 'events.csv'}", (stored / "run" / "study.yml").read_text())
    (stored / "run" / "study.yml").write_text(text)
    before = contents()
    ran = command("run", study, "-o", "run", "--no-report", cwd=stored)
    assert ran.returncode == 0 and re.search(r"(\d+) fits done in .*, \1 of them reused", ran.stderr), ran.stderr
    changed = {str(path) for path, content in contents().items() if content != before[path]}
    assert changed <= {"study.yml", "run.json", "summary.json"}
    summary = (stored / "run" / "summary.json").read_text().replace(str(stored), "/data")
    assert json.loads(summary) == json.loads(before[Path("summary.json")])
    assert "keeps its results from tmvacv 0.1.0. This version gives others" in ran.stderr
    moved = contents()
    assert command("run", "run/study.yml", "-o", "run", "--no-report", cwd=stored).returncode == 0
    assert contents() == moved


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
