"""Study files as people save them, with mistakes, and past the limits."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from shared.example import STUDY, study_file

import tmvacv as cv
from tmvacv.cli.main import tmvacv


@pytest.mark.parametrize(
    "text",
    [
        STUDY,
        STUDY.replace("\n", "\r\n").encode("utf-8-sig"),
        STUDY.encode("utf-16"),
        STUDY.replace("type: BDT, NTrees", "type: bdt, ntrees") + "search:\nseed: ~\n",
        STUDY.replace("bdt: {type: BDT, NTrees: 010,", "bdt: {<<: {type: BDT, NTrees: 3}, NTrees: 10,"),
    ],
)
def test_study_file_is_read_as_people_save_it(text, example):
    method = cv.load_study(study_file(example, text)).describe()["methods"]["bdt"]
    assert (method["type"], method["NTrees"], method["AdaBoostBeta"]) == ("BDT", 10, 0.5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("010", "abc", 'methods.bdt.NTrees: expected a whole number, got "abc"'),
        ("010", "{low: 5, hihg: 9}", 'methods.bdt.NTrees.hihg: is not a key here; did you mean "high"?'),
        ("NTrees: 010", "NTrees=10", 'line 7: "NTrees=10" stands alone between commas; write "NTrees: 10"'),
        ("5e-1", "0,5", '"5" stands alone between commas'),
        ("type: BDT, ", "", "methods.bdt.type: is missing"),
        ("type: BDT", "VarTransform: null, type: BDT", "methods.bdt.VarTransform: has no value; write None"),
        ("type: BDT", "Type: BDT", "methods.bdt.type: write this key in lower case"),
        ("010", "{Choices: [5, 9]}", 'methods.bdt.NTrees.Choices: is not a key here; did you mean "choices"?'),
        ("[x, y]", "[max(x,y), y]", 'events.variables[0]: "max(x" has unbalanced brackets'),
        ("[x, y]", "[x, y]\n  cut: ! x>1", "line 5: a value that starts with ! needs quotes"),
        ("[x, y]", "[x, y]\n  variables: [x]", 'line 5: the key "variables" is repeated'),
        ("[x, y]", "[x, z]", 'events.signal: variable "z"'),
        (" [x, y]", "\n    - x\n     - y", "line 5: the next item is indented further"),
        ("events:\n  signal: ", "events:\u00a0\n  signal: ", "replace the no-break spaces"),
        ("[x, y]", "x, y", 'variable "x, y" has a stray comma'),
        ("  variables", "\tvariables", "indent with spaces"),
        ("background.root", "[background.root, {files: b.root}]", "events.background[1].files: no file matches"),
        ("k: 2", "k: 1", "split.k: must be at least 2, got 1"),
        ("k: 2", "test: 20", "split.test: must be below 1, got 20"),
        ("split", "splits", 'splits: is not a key here; did you mean "split"?'),
        ("split", "version: 2\nsplit", "version: this tmvacv reads version 1 only"),
        (STUDY, "", "is not a study"),
        (STUDY, "a: &a [*a]", "nested too deeply"),
    ],
)
def test_bad_study_exits_2_with_one_message(old, new, message, example):
    ran = CliRunner().invoke(tmvacv, ["run", study_file(example, STUDY.replace(old, new)), "-o", "run"])
    assert (ran.exit_code, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert message in ran.stderr
    assert not Path("run").exists()


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * 1_000_001, "over the limit of 1,000,000 bytes"),
        (ALIASES, "more than 200,000 values"),
        (f"a: &a {'x' * 30_000}\nb: [{'*a, ' * 700}]", "more than 200,000 values"),
        ("a: " + "[" * 100_000, "the limit is 50 levels"),
        ("a:\n" + "- " * 100_000, "the limit is 50 levels"),
    ],
    ids=range(5),
)
def test_study_file_past_a_limit_is_refused(text, message):
    Path("study.yml").write_text(text)
    with pytest.raises(cv.InputError, match=message):
        cv.load_study("study.yml")
