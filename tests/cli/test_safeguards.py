"""What the verbs say on stderr, and the files that they leave alone."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from click.testing import CliRunner
from helpers import PROJECT

import tmvacv as cv
from tmvacv.cli.main import tmvacv

RUN = PROJECT / "tests" / "released" / "format1" / "run"
NOISE = np.random.default_rng(0).normal(size=(102, 200)).round(3)


def invoke(*arguments):
    return CliRunner().invoke(tmvacv, list(map(str, arguments)))


def init(**columns):
    pd.DataFrame(columns | {"y": np.arange(200) % 2}).to_csv("a.csv", index=False)
    return invoke("init", "--samples", "a.csv", "--label", "y")


def written():
    return yaml.safe_load(Path("study.yml").read_text())["events"]


def test_show_repeats_the_warnings_of_the_run():
    warnings = cv.Result.load(RUN).warnings
    assert warnings and invoke("show", RUN).stderr.splitlines() == [f"warning: {warning}" for warning in warnings]


def test_a_quiet_run_prints_the_warnings_from_before_and_after_the_training_once_and_stores_them():
    init(x=NOISE[0])
    Path("study.yml").write_text(
        "events: {samples: a.csv, label: y, variables: [x]}\nsplit: {k: 2}\nimportance: false\n"
        "methods: {m: {type: SVM, engine: fast, Order: 2}}"
    )
    ran = invoke("run", "study.yml", "-o", "run", "--no-report", "--quiet")
    warnings = cv.Result.load("run").warnings
    assert "Order has no effect" in warnings[0] and "the overtraining test has only" in warnings[-1]
    assert ran.stderr.splitlines() == [f"warning: {warning}" for warning in warnings]


def test_export_says_when_it_has_taken_the_average_unasked():
    assert "if any training event is used again, take --model routed" in invoke("export", RUN, "-o", "a.h").stderr
    assert invoke("export", RUN, "-o", "a.h", "--model", "average").stderr == ""


def test_export_does_not_ignore_the_choice_of_a_model():
    ran = invoke("export", RUN / "models/bdt/average.weights.xml", "-o", "a.h", "--model", "routed")
    assert ran.exit_code == 2 and "this is a weight file" in ran.stderr


@pytest.mark.parametrize(("output", "message"), [("kept.xml", "exists"), ("fold0.weights.xml", "is an input")])
def test_average_replaces_no_file_unasked(output, message):
    paths = [shutil.copy(RUN / f"models/bdt/fold{i}.weights.xml", ".") for i in range(2)]
    Path("kept.xml").write_text("mine")
    before, ran = Path(output).read_text(), invoke("average", *paths, "-o", output)
    assert ran.exit_code == 2 and message in ran.stderr and Path(output).read_text() == before


@pytest.mark.filterwarnings("ignore:.* has a product kernel")
def test_average_gives_a_product_kernel_no_readers_name():
    product = '>Prod</Option><Option name="KernelList" modified="Yes">RBF*Polynomial</Option>'
    Path("a.xml").write_text((RUN / "models/svm/fold0.weights.xml").read_text().replace(">RBF</Option>", product))
    ran = invoke("average", "a.xml", "a.xml", "-o", "mean.weights.xml")
    assert ran.exit_code == 2 and "name the output *.tmvacv.xml" in ran.stderr
    assert invoke("average", "a.xml", "a.xml", "-o", "mean.tmvacv.xml").exit_code == 0


def test_init_from_files_replaces_no_study_file():
    Path("study.yml").write_text("mine")
    assert "init overwrites nothing" in init(x=NOISE[0]).stderr and Path("study.yml").read_text() == "mine"


def test_init_leaves_out_an_input_that_a_fold_may_find_constant():
    init(x=NOISE[0], rare=(np.arange(200) < 9) * 1, flag=(np.arange(200) < 10) * 1)
    assert written()["variables"] == ["x", "flag"] and '# - "rare"  # almost constant' in Path("study.yml").read_text()


def test_init_takes_a_hundred_variables_and_lists_the_others():
    init(**{f"v{j}": column for j, column in enumerate(NOISE)})
    assert len(written()["variables"]) == 100 and Path("study.yml").read_text().count("# past the first 100") == 2


def test_init_does_not_guess_between_two_weights():
    init(x=NOISE[0], weight=NOISE[1], totalWeight=NOISE[2])
    assert "weight" not in written()["samples"][0]
    assert 'every event counts as 1; the file has "weight", "totalWeight"' in Path("study.yml").read_text()


def test_init_does_not_go_on_without_a_weight_that_it_cannot_read():
    ran = init(x=NOISE[0], weight=[*NOISE[1, :-1], "0.5 pb"])
    assert ran.exit_code == 2 and '"0.5 pb" in the column "weight"' in ran.stderr and not Path("study.yml").exists()
