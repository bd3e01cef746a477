"""Weight files at and past the stated limits."""

import gzip
from pathlib import Path

import numpy as np
import pytest

import tmvacv as cv
from tmvacv.models.tmva_xml.classifiers import Tree, write_forest

ENTITIES = "".join(f'<!ENTITY e{i + 1} "&e{i};&e{i};">' for i in range(60))


def ladder(depth):
    """A tree that scores the whole part of its input."""
    place = np.arange(2 * depth + 1)  # a cut, the leaf below it, the next cut, ..., and the leaf above the last one
    is_cut = (place % 2 == 0) & (place < 2 * depth)
    tree = Tree((place + 1) // 2, np.where(is_cut, 0, -1), place // 2 + 1, place // 2 / 1000, place)
    return write_forest([tree], {"BoostType": "Grad"}, 1).to_bytes()


def test_weight_file_over_the_size_limit_is_refused(monkeypatch):
    with Path("huge.xml").open("wb") as stream:
        stream.truncate(10**9 + 1)
    with pytest.raises(cv.InputError, match="over the limit of 1,000,000,000 bytes"):
        cv.Model.load("huge.xml")
    Path("a.xml.gz").write_bytes(gzip.compress(xml := ladder(50)))
    monkeypatch.setattr("tmvacv.models.model.MOST_BYTES", len(xml))
    assert cv.Model.load("a.xml.gz").xml == xml
    monkeypatch.setattr("tmvacv.models.model.MOST_BYTES", len(xml) - 1)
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
