"""The manual's examples run as they are printed, and its links and references are current."""

import os
import re
import subprocess
import sys
from pathlib import Path

import generate
import numpy as np
import pandas as pd
import pytest
from helpers import PROJECT, blobs

import tmvacv as cv

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/**/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (PROJECT / page).read_text(encoding="utf-8"), flags=re.DOTALL | re.M)


def printed(language, code):
    path = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    program = [sys.executable] if language == "python" else ["bash", "-e"]
    ran = subprocess.run([*program, "-c", code], capture_output=True, text=True, check=False, env=os.environ | path)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_readme_runs_and_the_reader_agrees():
    (_, install), (_, first), (_, script), *_ = blocks("README.md")
    assert "make env" in install
    assert re.search(r"^bdt +0\.9\d+ ± ", printed("sh", first), flags=re.M)
    stock, ours = map(float, printed("python", script).splitlines()[-1].split())
    assert stock == pytest.approx(ours, abs=1e-9) and 0 < stock < 1


def test_demo_study_is_valid_and_clean(higgs_example):
    study = cv.load_study(PROJECT / "data" / "higgs.yml")
    assert set(study.fits) == {"bdt", "mlp", "svm"} and not study.warnings


def write_higgsml():
    """Small files of the real ones' form."""
    x, label, weight = blobs(1000)
    table = pd.DataFrame(x, columns=["DER_mass_MMC", "DER_mass_vis", "PRI_met"])
    table = table.assign(EventId=100_000 + np.arange(len(x)), Weight=weight, Label=np.where(label, "s", "b"))
    table.loc[::9, "DER_mass_MMC"] = -999
    for name, own in (("signal.csv", 1), ("background.csv", 0)):
        table[label == own].assign(KaggleWeight=3 * weight[label == own]).to_csv(name, index=False)


def test_tutorial_gives_the_same_counts_in_a_macro_and_in_python():
    write_higgsml()
    output = ""
    for language, code in blocks("docs/tutorial.md"):
        if language == "yaml":
            Path("study.yml").write_text(Path("study.yml").read_text().partition("\nmethods:")[0] + "\n" + code)
        elif language == "cpp":
            Path("use.C").write_text(code)
        else:
            output += printed(language, code)
    macro, python = re.findall(r"above 0.8: (\d+) events by the average, (\d+) by the routed model", output)
    assert macro == python and min(map(int, macro)) > 0
    result = cv.Result.load("run")
    assert int(macro[1]) == (result.scores["bdt"][result.scores["label"] == 1] > 0.8).sum()
    assert not any("Weight" in variable for variable in result["bdt"].average.variables)
    assert Path("run/report/index.html").exists()


def test_references_are_current():
    for path, text in generate.pages():
        assert path.read_text(encoding="utf-8") == text, 'run "make docs"'


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), flags=re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], anchor
