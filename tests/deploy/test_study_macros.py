"""The macros that run a study, with the real root binary."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from helpers import command
from shared.jets import ODD, VARIABLES, call_macro, write_samples

import tmvacv as cv

pytestmark = pytest.mark.slow


def test_macros_are_installed():
    assert (Path(command("macros").stdout.strip()) / "CrossValidate.C").is_file()


@pytest.fixture(scope="module")
def work(tmp_path_factory, macros):
    """A study done by a user's macro with no study file, in a folder with an awkward name."""
    folder, _ = write_samples(tmp_path_factory.mktemp("macro"))
    paths = [json.dumps(f"{ODD}/{name}") for name in ("sig.root", "bkg.root", "run")]
    (folder.parent / "mine.C").write_text(
        f"""#include "{macros}/tmvacv.h"
        int mine() {{
           tmvacv::Study study{{{paths[0]}, {paths[1]}, "T", "T", "{", ".join(VARIABLES)}", "BDT", "!H:NTrees=10", 3}};
           study.eventId = "event";
           const auto result = tmvacv::Run(study, {paths[2]}, 2);
           printf("%d\\n%.12f\\n%.12f\\n%s\\n", bool(result), result.testAuc,
                  result.Number("methods.BDT.validation.auc.folds.2"), result.weightFile.c_str());
           return result.status;
        }}"""
    )
    ran = subprocess.run(
        ["root", "-l", "-b", "-q", "mine.C"], cwd=folder.parent, capture_output=True, text=True, check=False
    )
    assert ran.returncode == 0, ran.stderr
    return folder, cv.Result.load(folder / "run"), ran.stdout


def test_macro_gets_the_figures_and_the_weight_file(work):
    _, result, printed = work
    ok, test, fold, path = printed.splitlines()[-5:-1]
    method = result["BDT"]
    assert (ok, path) == ("1", str(method.average.path))
    assert (float(test), float(fold)) == pytest.approx(
        (method.test["average"]["auc"]["value"], method.validation["auc"]["folds"][2])
    )
    assert method.average.variables == [text.replace(" ", "").replace(":=", " := ") for text in VARIABLES]


def test_both_forms_from_the_command_line_and_their_exit_codes(work, macros):
    folder = work[0]
    Path("in").symlink_to(folder)
    line = f'{macros}/CrossValidate.C("in/sig.root","in/bkg.root","T","T","k; b-tag","Fisher","",2,"my run",2)'
    ran = subprocess.run(["root", "-l", "-b", "-q", line], capture_output=True, text=True, check=False)
    assert ran.returncode == 0 and "with 2 workers" in ran.stderr
    assert len(cv.Result.load("my run")["Fisher"].members) == 2
    missing = call_macro(macros / "CrossValidate.C", "-none.yml", "run")
    assert missing.returncode == 2 and 'cannot read "-none.yml"' in missing.stderr
    lost = call_macro(macros / "Checkerboard.C", env=os.environ | {"TMVACV_PYTHON": "no-such-python"})
    assert lost.returncode == 127 and "cannot start no-such-python" in lost.stderr
    assert "--events" in call_macro(macros / "Checkerboard.C", "out", 1, 1, 5).stderr


def descendants(pid):
    children = [
        int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()
    ]
    return children + [grandchild for child in children for grandchild in descendants(child)]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux's list of child processes")
def test_no_worker_outlives_a_killed_macro(work, macros):
    Path("in").symlink_to(work[0])
    methods = "{quick: {type: BDT, NTrees: 1}, slow: {type: MLP, NCycles: 1000000}}"
    Path("study.yml").write_text(
        f"events: {{signal: in/sig.root, background: in/bkg.root, variables: [k]}}\nmethods: {methods}"
    )
    line = f'{macros}/CrossValidate.C("study.yml","run",2)'
    with subprocess.Popen(
        ["root.exe", "-l", "-b", "-q", line], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while not Path("run/logs/quick.log").exists():
            assert process.poll() is None
            time.sleep(0.1)
        family = descendants(process.pid)
        process.send_signal(signal.SIGKILL)
    assert len(family) >= 3
    for _ in range(600):
        if not any(map(is_alive, family)):
            return
        time.sleep(0.1)
    pytest.fail("a process is left")
