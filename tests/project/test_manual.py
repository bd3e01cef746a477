"""The manual's examples run, and its links and references are current.

The blocks of a page run in order, in a folder that has the small files and the finished run that the manual names.

- sh: line by line. A `tmvacv` command runs in this process, which saves starting ROOT again; bash runs the others.
- python: each block alone, so it must be whole.
- cpp: saved under the name in its first line. A later sh block must use that file.
- yaml: saved under the name in its first line, or else merged into study.yml (if indented, its `events`). It must load.
"""

import contextlib
import importlib.resources
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import awkward as ak
import generate
import numpy as np
import pandas as pd
import pytest
import uproot
import yaml
from helpers import PROJECT, blobs, write_tree

import tmvacv as cv
from tmvacv.cli.main import tmvacv as command_line

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/**/*.md"))]

# For each page, the start of every block that cannot run here, and why.
NOT_RUN = {
    "README.md": {"make demo": "installs the environment, and runs these tests"},
    "installing.md": {
        "git clone": "installs",
        "conda create": "installs",
        "source /cvmfs": "installs, in an LCG view",
        "pip wheel": "installs",
    },
    "clusters.md": {
        "tmvacv run study.yml -o runs/vh -j 100 --cluster slurm": "needs a batch system",
        "jobqueue:": "settings for a batch system",
    },
    "checkerboard.md": {"tmvacv checkerboard": "takes over 16 minutes; tests/cli runs a small one"},
    "which-classifier.md": {"HIGGSML=higgsml.root make bench": "installs the environment, and takes 15 minutes"},
    "speed.md": {"HIGGSML=higgsml.root make bench": "installs the environment, and needs an idle machine for an hour"},
}
# Trainings that are shorter here than on their page, to save time.
SHORTER = {"trials: 12": "trials: 2", "NTrees=100": "NTrees=10", "    NTrees: 200": "    NTrees: 10"}

STUDY = """\
events:
  signal: {files: sig.root, tree: T, weight: w}
  background: {files: bkg.root, tree: T, weight: w}
  variables: [met, "lead_pt := Alt$(jet_pt[0],0)"]
  cut: "nlep==1"
  event_id: eventNumber
methods:
  bdt: {type: BDT, engine: fast, BoostType: Grad, Shrinkage: 0.2, NTrees: 20}
"""


class Block(NamedTuple):
    language: str  # empty for printed output
    code: str

    @property
    def file_name(self):
        named = re.match(r"(?:#|//) (\w+\.\w+)\n", self.code)
        return named and named[1]


def blocks(page):
    found = re.findall(r"^ *```(\S*)\n(.*?)^ *```", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.M)
    return [Block(*block) for block in found]


def is_run(page, block):
    return block.language and not block.code.startswith(tuple(NOT_RUN.get(page.name, ())))


def commands(block):
    return [line for line in block.code.splitlines() if line and not line.startswith("#")]


EXAMPLE_PAGES = [page for page in PAGES if page.parent.name != "reference" and blocks(page)]


# The files that the examples read


def analysis_columns(count, label, first_id):
    x, _, weight = blobs(count, seed=first_id, signal=label)
    random = np.random.default_rng(first_id)
    jets = random.integers(0, 3, count)
    return {
        "met": 40 + 10 * x[:, 0],
        "jet_pt": ak.unflatten(np.repeat(60 + 10 * x[:, 1], jets), jets),
        "ht": 80 * x[:, 2],
        "mass": random.normal(125, 10, count),
        "nlep": random.choice([1, 2], count, p=[0.9, 0.1]).astype(np.int32),
        "w": weight,
        "eventNumber": first_id + np.arange(count),
    }


def write_analysis_files(count=400):
    tables = {}
    for number, name in enumerate(["sig", "bkg", "ttbar1", "ttbar2", "wjets", "data"]):
        columns = analysis_columns(count, label=name == "sig", first_id=number * count)
        with uproot.recreate(f"{name}.root") as file:
            file.mktree("T", {key: ak.Array(column).type.content for key, column in columns.items()}).extend(columns)
        table = {"met": columns["met"], "ht": columns["ht"], "jet_pt": 60 + columns["mass"] / 10}
        tables[name] = pd.DataFrame(table | {"Weight": columns["w"], "eventNumber": columns["eventNumber"]})
    with uproot.recreate("varied.root") as file:
        for name in ("nominal", "TES_up"):
            file.mktree(name, {key: ak.Array(column).type.content for key, column in columns.items()}).extend(columns)
    write_tree("extra_1.root", extra=np.arange(count))
    write_tree("weights.root", "W", nominal=np.ones(count))
    pd.concat([tables["sig"].assign(Label="s"), tables["bkg"].assign(Label="b")]).to_csv("events.csv", index=False)
    tables["data"].to_csv("table.csv", index=False)
    Path("study.yml").write_text(STUDY)


def write_higgsml(page):
    """Small files of the real ones' form. Any further variable of the page is noise."""
    x, label, weight = blobs(1000)
    table = pd.DataFrame(x, columns=["DER_mass_MMC", "DER_mass_vis", "PRI_met"])
    table = table.assign(EventId=100_000 + np.arange(len(x)), Weight=weight, Label=np.where(label, "s", "b"))
    random, jets = np.random.default_rng(0), np.arange(len(x)) % 3
    for name in sorted(set(re.findall(r"(?:DER|PRI)_\w+", page.read_text())) - set(table)):
        table[name] = jets if name == "PRI_jet_num" else random.normal(size=len(x))
    table.loc[::9, "DER_mass_MMC"] = -999
    for name, side in (("signal.csv", 1), ("background.csv", 0)):
        table[label == side].assign(KaggleWeight=3 * weight[label == side]).to_csv(name, index=False)


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    """A folder with the files of the manual's analysis, and its finished run."""
    folder = tmp_path_factory.mktemp("analysis")
    with contextlib.chdir(folder):
        write_analysis_files()
        cv.load_study("study.yml").run("runs/vh", report=False, quiet=True)
    return folder


@pytest.fixture
def cheap_runs(page, monkeypatch, tmp_path):
    """A run has one worker, and only the tutorial's draws its report. Neither changes a result."""
    run = cv.Study.run
    cheap = {"workers": 1, "report": page.name == "tutorial.md"}
    monkeypatch.setattr(cv.Study, "run", lambda study, directory, **given: run(study, directory, **given | cheap))
    python = tmp_path / "python"  # the macros call: python -P -m tmvacv run ARGUMENTS
    python.write_text(
        '#!/bin/bash\n[ "$4" = run ] && set -- "${@:1:4}" --no-report "${@:5}"\n'
        f'exec {shlex.quote(sys.executable)} "$@"\n'
    )
    python.chmod(0o755)
    monkeypatch.setenv("TMVACV_PYTHON", str(python))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def replacements(page):
    """The text of the examples that is changed before they run. A cluster on this machine stands in for the user's."""
    if page.name != "clusters.md":
        yield SHORTER
        return
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        yield {"tcp://host:8786": cluster.scheduler_address}


# Running a block


def bash(line):
    ran = subprocess.run(["bash", "-e", "-c", line], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, line + "\n" + ran.stdout + ran.stderr
    return ran.stdout


def arguments(line):
    """Those of a tmvacv command, after bash has expanded them."""
    return bash(rf"printf '%s\0' {line}").split("\0")[1:-1]


def run_commands(block):
    for line in commands(block):
        if line.startswith("tmvacv "):
            command_line.main(arguments(line), standalone_mode=False)
        else:
            print(bash(line))


def load_yaml(block):
    path = Path(block.file_name or "study.yml")
    if block.file_name:
        path.write_text(block.code)
    else:
        study = yaml.safe_load(path.read_text())
        (study["events"] if block.code.startswith(" ") else study).update(yaml.safe_load(block.code))
        path.write_text(yaml.dump(study, sort_keys=False))
    cv.load_study(path)


def run_examples(page, replacements):
    examples = [block for block in blocks(page) if is_run(page, block)]
    for number, block in enumerate(examples):
        for printed, used in replacements.items():
            block = block._replace(code=block.code.replace(printed, used))
        if block.language == "sh":
            run_commands(block)
        elif block.language == "python":
            exec(compile(block.code, f"{page.name}, example {number + 1}", "exec"), {"__name__": "__main__"})
        elif block.language == "yaml":
            load_yaml(block)
        else:
            assert block.language == "cpp" and block.file_name, f"this block is neither run nor listed:\n{block.code}"
            assert any(block.file_name in later.code for later in examples[number:] if later.language == "sh")
            Path(block.file_name).write_text(block.code)


# What the pages say of their results


def assert_prints(page, output, tolerance):
    """Each line of output that the page quotes is printed, and its numbers are within the tolerance."""
    number = r"[-+]?\d+\.\d+"

    def words(line):
        return re.sub(number, "#", line).split()

    for line in (line for block in blocks(page) if not block.language for line in block.code.splitlines()):
        if line and not line.startswith(("...", "report:")):
            printed = next((other for other in output.splitlines() if words(other) == words(line)), None)
            assert printed, line
            ours, quoted = ([float(value) for value in re.findall(number, text)] for text in (printed, line))
            assert ours == pytest.approx(quoted, abs=tolerance)


def check_readme(page, output):
    assert re.search(r"^bdt +0\.9\d+ ± ", output, flags=re.M)
    stock, ours = map(float, output.splitlines()[-1].split())
    assert stock == pytest.approx(ours, abs=1e-9) and 0 < stock < 1
    assert_prints(page, output, tolerance=0.005)


def check_tutorial(page, output):
    macro, python = re.findall(r"above 0.8: (\d+) events by the average, (\d+) by the routed model", output)
    assert macro == python and min(map(int, macro)) > 0
    result = cv.Result.load("run")
    assert int(macro[1]) == (result.scores["bdt"][result.scores["label"] == 1] > 0.8).sum()
    assert not any("Weight" in variable for variable in result["bdt"].average.variables)
    assert Path("run/report/index.html").exists()
    assert re.search(r"^tes_down +background", output, flags=re.M) and '"CLs_exp"' in output
    fitted = {name: float(re.search(rf'"{name}": \[\s*(\S+)', output)[1]) for name in ("mu", "tes")}
    assert fitted == pytest.approx({"mu": 1, "tes": 0}, abs=0.01)


def check_sensitivity(page, output):
    with uproot.open("unblinded/templates.root") as file, uproot.open("data.root") as data:
        assert file["all/data_obs"].values().sum() == (data["T"]["met"].array(library="np") > 25).sum()
        assert file["all/W_jets_metUp"].values() == pytest.approx(file["all/W+jets_met_up"].values())


def check_migrating(page, output):
    auc, weight_file = re.search(r"^AUC (\S+) \+- \S+ with (.*)", output, flags=re.M).groups()
    assert float(auc) == pytest.approx(cv.Result.load("runs/macro")["BDT"].test["average"]["auc"]["value"], abs=1e-3)
    assert Path(weight_file).samefile("runs/macro/models/BDT/average.weights.xml")
    assert cv.Result.load("runs/cross")["bdt"].routed.routes_by_id
    folds = [cv.Model.load(path).predict([[50, 80]]) for path in Path("dataset/weights").glob("cv_bdt_fold*.xml")]
    assert len(folds) == 5 and cv.Model.load("mean.weights.xml").predict([[50, 80]]) == pytest.approx(np.mean(folds))


def check_applying(page, output):
    reader, predict, header = map(float, re.findall(r"routed score: (\S+)", output))
    assert reader == predict == header

    def scores(path, branch):
        with uproot.open(path) as file:
            return file["scores"][branch].array(library="np")

    assert scores("average.root", "score") == pytest.approx(scores("data_scores.root", "bdt_average"), abs=1e-6)
    in_table = pd.read_parquet("table_scores.parquet")["bdt_average"].to_numpy()
    assert scores("table_average.root", "score") == pytest.approx(in_table, abs=1e-6)
    mean = float(re.search(r"mean score: (\S+)", output)[1])
    assert mean == pytest.approx(scores("data_scores.root", "bdt").mean(), abs=1e-6)
    assert sorted(path.name for path in Path("friends").iterdir()) == ["ttbar1.scores.root", "ttbar2.scores.root"]


def check_clusters(page, output):
    local, on_dask = (cv.Result.load(directory)["bdt"] for directory in ("runs/vh", "runs/dask"))
    assert on_dask.validation == local.validation


def check_report(page, output):
    assert Path("runs/vh/report/index.html").exists() and Path("bdt.pdf").exists()
    assert list(Path("dataset/plots").glob("overtrain_bdt.*"))


def check_task(page, output):
    macro, python = map(float, re.findall(r"^(?:probability of TreeS|prediction): (\S+)", output, flags=re.M))
    assert macro == python
    assert_prints(page, output, tolerance=0.01 if page.name == "classes.md" else 0.2)


def check_analysis(page, output):
    reader, predict = map(float, re.findall(r"by (?:the Reader|predict): (\S+)", output))
    assert reader == pytest.approx(predict, abs=1e-6)
    scores = cv.Result.load("jets").scores
    with uproot.open("signal_scores.root") as file:
        for branch in ("bdt", "category"):
            assert file["scores"][branch].array(library="np") == pytest.approx(scores[branch][scores["label"] == 1])


CHECKS = {
    "analysis.md": check_analysis,
    "classes.md": check_task,
    "regression.md": check_task,
    "README.md": check_readme,
    "tutorial.md": check_tutorial,
    "migrating.md": check_migrating,
    "applying.md": check_applying,
    "clusters.md": check_clusters,
    "report.md": check_report,
    "sensitivity.md": check_sensitivity,
}


@pytest.mark.slow
@pytest.mark.parametrize("page", EXAMPLE_PAGES, ids=lambda page: page.name)
def test_examples_run(page, analysis, cheap_runs, replacements, needs_examples, capsys):
    needs_examples(page.read_text())
    if page.name in ("tutorial.md", "analysis.md"):
        write_higgsml(page)
    if page.name != "tutorial.md":
        shutil.copytree(analysis, ".", dirs_exist_ok=True)
    run_examples(page, replacements)
    if page.name in CHECKS:
        CHECKS[page.name](page, capsys.readouterr().out)


def check_command_line(line):
    """The flags of a tmvacv command parse, and the targets of make exist."""
    if line.startswith("tmvacv "):
        verb, *rest = arguments(line)
        if verb in command_line.commands:
            command_line.commands[verb].make_context(verb, rest)
        else:
            assert command_line.main([verb, *rest], standalone_mode=False) == 0
    for target in re.findall(r"\bmake ([\w-]+)", line):
        assert re.search(rf"^{target}:", (PROJECT / "Makefile").read_text(), flags=re.M)


def check_jobqueue_settings(code):
    defaults = importlib.resources.files("dask_jobqueue") / "jobqueue.yaml"
    for system, settings in yaml.safe_load(code)["jobqueue"].items():
        assert set(settings) <= set(yaml.safe_load(defaults.read_text())["jobqueue"][system])


@pytest.mark.parametrize("name", NOT_RUN)
def test_examples_that_cannot_run_use_existing_names(name):
    (page,) = (page for page in EXAMPLE_PAGES if page.name == name)
    listed = [block for block in blocks(page) if block.language and not is_run(page, block)]
    assert all(any(block.code.startswith(start) for block in listed) for start in NOT_RUN[name])
    for block in listed:
        if block.language == "yaml":
            check_jobqueue_settings(block.code)
        else:
            for line in commands(block):
                check_command_line(line)


def test_demo_study_is_valid_and_clean(needs_examples):
    needs_examples("root-tutorial:Higgs_data.root")
    study = cv.load_study(PROJECT / "data" / "higgs.yml")
    assert set(study.fits) == {"bdt", "mlp", "svm"} and not study.warnings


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
