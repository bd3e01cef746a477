"""The overtraining test on output files of stock TMVA's Factory."""

import json
from pathlib import Path

import pytest
import scipy.stats
import uproot
from click.testing import CliRunner

import tmvacv as cv
from tmvacv.cli.main import tmvacv

pytestmark = pytest.mark.slow


def test_overtraining_of_a_factory_output(stock):
    ran = CliRunner().invoke(tmvacv, ["overtraining", str(stock / "TMVA1.root"), "--json"])
    methods = {title: method["overtraining"] for title, method in json.loads(ran.stdout)["methods"].items()}
    assert methods["deep"]["overtrained"] and not methods["fisher"]["overtrained"] and len(methods) == 9
    trees = [uproot.open(stock / "TMVA1.root")[f"set1/{name}Tree"].arrays(library="np") for name in ("Train", "Test")]
    expected = scipy.stats.ks_2samp(*(tree["svm"][tree["classID"] == 1] for tree in trees))
    assert methods["svm"]["signal"]["ks"]["statistic"] == pytest.approx(expected.statistic)
    assert "deep  " in CliRunner().invoke(tmvacv, ["overtraining", str(stock / "TMVA1.root")]).stdout


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cross.root", "same scores in both trees"),
        ("events.root", "no TestTree"),
        ("set1/weights/job_svm.weights.xml", "cannot read"),
    ],
)
def test_overtraining_does_not_pass_what_it_cannot_test(name, message, stock):
    ran = CliRunner().invoke(tmvacv, ["overtraining", str(stock / name)])
    assert ran.exit_code == 2 and message in ran.stderr


def test_classes_may_have_other_names_and_an_unclosed_output_is_named(stock):
    with uproot.open(stock / "TMVA1.root") as source, uproot.recreate("renamed.root") as file:
        file.mkdir("Method_Fisher/fisher")
        for name in ("TrainTree", "TestTree"):
            tree = source[f"set1/{name}"].arrays(["classID", "weight", "fisher"], library="np")
            tree["classID"] = 1 - tree["classID"]  # the signal first
            types = {key: column.dtype for key, column in tree.items()} | {"className": "string"}
            file.mktree(name, types).extend(tree | {"className": [("top", "qcd")[i] for i in tree["classID"]]})
    found = cv.overtraining("renamed.root")
    assert found["methods"]["fisher"] == cv.overtraining(stock / "TMVA1.root")["methods"]["fisher"]
    assert '"top" counts as the signal' in found["warnings"][0]
    Path("open.root").write_bytes((stock / "TMVA1.root").read_bytes() + bytes(100))
    with pytest.raises(cv.InputError, match="never closed"):
        cv.overtraining("open.root")
