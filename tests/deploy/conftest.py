import json
import subprocess

import pytest
from helpers import PROJECT
from shared.jets import ODD, VARIABLES, write_events

import tmvacv as cv


@pytest.fixture(scope="session")
def macros():
    return PROJECT / "macros"


@pytest.fixture(scope="session")
def work(tmp_path_factory, macros):
    """A study done by a user's macro with no study file, in a folder with an awkward name."""
    folder = tmp_path_factory.mktemp("macro") / ODD
    folder.mkdir()
    inputs = {
        name: write_events(folder / f"{name}.root", 600, seed, name == "sig")
        for seed, name in enumerate(["sig", "bkg", "data"])
    }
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
    return folder, inputs, cv.Result.load(folder / "run"), ran.stdout
