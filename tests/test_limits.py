"""Files and studies past the stated limits, and what is said when an optional part is not installed."""

import gzip
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import blob_events, command

import tmvacv as cv
from tmvacv.models.writing import Tree, write_forest

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
ENTITIES = "".join(f'<!ENTITY e{i + 1} "&e{i};&e{i};">' for i in range(60))


def ladder(depth):
    """A tree that scores the whole part of its input."""
    above = [*range(1, depth), ~depth]
    tree = Tree([0] * depth, np.arange(1.0, depth + 1), [~i for i in range(depth)], above, np.arange(depth + 1) / 1000)
    return write_forest([tree], {"BoostType": "Grad"}, 1).to_bytes()


def test_weight_file_over_the_size_limit_is_refused(monkeypatch):
    with Path("huge.xml").open("wb") as stream:
        stream.truncate(10**9 + 1)
    with pytest.raises(cv.InputError, match="over the limit of 1,000,000,000 bytes"):
        cv.Model.load("huge.xml")
    Path("a.xml.gz").write_bytes(gzip.compress(xml := ladder(50)))
    monkeypatch.setattr("tmvacv.models.model._MOST_BYTES", len(xml))
    assert cv.Model.load("a.xml.gz").xml == xml
    monkeypatch.setattr("tmvacv.models.model._MOST_BYTES", len(xml) - 1)
    with pytest.raises(cv.InputError, match="over the limit"):
        cv.Model.load("a.xml.gz")


def test_deepest_tree_within_the_limit_is_scored():
    model = cv.Model(ladder(296))
    for loaded in (model, cv.Model(model.file.to_bytes())):
        np.testing.assert_allclose(loaded.predict([[0.5], [200.5], [999]]), np.tanh([0, 0.2, 0.296]), atol=1e-7)
    with pytest.raises(cv.InputError, match="limit of 300 levels"):
        cv.Model(ladder(297))


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (b"<a>" * 10**6, "limit of 300 levels"),
        (f'<!DOCTYPE a [<!ENTITY e0 "x">{ENTITIES}]><a>&e60;</a>'.encode(), "has a DOCTYPE"),
        (f'<!--{" " * 9000}--><!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>'.encode("utf-16"), "has a DOCTYPE"),
        (b"<a>&e;</a>", "undefined entity"),
        (b'<?xml version="1.0" encoding="none"?><a/>', "not a TMVA weight file"),
        (b"", "cut short"),
        (ladder(2).replace(b"Expression=", b"Formula="), "lacks the attribute 'Expression'"),
    ],
    ids=range(7),
)
def test_xml_that_tmva_never_writes_is_refused(xml, message):
    Path("a.xml").write_bytes(xml)
    with pytest.raises(cv.InputError, match=f"a.xml: .*{message}"):
        cv.Model.load("a.xml")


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


def test_too_many_fits_are_refused():
    methods = {"bdt": cv.BDT(AdaBoostBeta=cv.Range(0.1, 1))}
    search = cv.Search(trials=100_000)
    assert cv.Study(blob_events(), methods, split=cv.KFold(10), search=search).fits == {"bdt": 1_000_000}
    with pytest.raises(cv.InputError, match="needs 1,100,000 fits, and the limit is 1,000,000"):
        cv.Study(blob_events(), methods, split=cv.KFold(11), search=search)


def run_on(cluster):
    cv.Study(blob_events(), {"lda": cv.Method("LD")}).run("run", cluster=cluster)


@pytest.mark.parametrize(
    ("module", "use", "package"),
    [
        ("lightgbm", lambda: cv.BDT(engine="fast"), "lightgbm"),
        ("pyarrow", lambda: cv.Events.read("a.csv", "a.csv", ["x"]), "pyarrow"),
        ("dask_jobqueue", lambda: run_on("slurm"), "dask-jobqueue"),
    ],
)
def test_missing_extra_is_named(module, use, package, monkeypatch):
    Path("a.csv").write_text("x\n1\n2\n")
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(cv.InputError, match=f'install "{package}" with conda or pip'):
        use()


def test_without_root_and_the_extras_a_run_says_how_to_get_root(tmp_path):
    hidden = ["ROOT", "pyarrow", "pandas", "lightgbm", "dask", "distributed", "dask_jobqueue", "sklearn"]
    (tmp_path / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({hidden}))")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}
    assert command("init", env=environment).returncode == 0
    ran = command("run", "study.yml", "-o", "run", env=environment)
    assert ran.returncode == 1 and "Traceback" not in ran.stderr
    assert ran.stderr.count("conda install -c conda-forge root_base") == 1
