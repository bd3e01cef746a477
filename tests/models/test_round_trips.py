"""Any model comes back from its weight file."""

import xml.etree.ElementTree as ET

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from shared.properties import seeded, seeds

import tmvacv as cv
from tmvacv.events.variable import Variable
from tmvacv.models.tmva_xml.classifiers import Tree, write_forest, write_network

single = st.floats(width=32, allow_nan=False, allow_infinity=False)
expressions = st.text("ab01<>&\"'[]()+*/$η", min_size=1, max_size=12)


@seeded
@given(st.lists(expressions, min_size=2, max_size=2, unique=True), single, single, st.integers(0, 1))
def test_a_weight_file_keeps_its_expressions_and_cuts_exactly(texts, cut, other, column):
    tree = Tree(*map(np.array, ([0, 1, 1], [column, -1, -1], [cut, 0, 0], [0, -0.25, 0.5], [0, 0, 0])))
    variables = [Variable(f"x{j}", text) for j, text in enumerate(texts)]
    xml = write_forest([tree], {"BoostType": "Grad"}, 2).for_raw_inputs("bdt", variables, np.eye(2), "", b"").to_bytes()
    model = cv.Model(xml)
    assert model.file.inputs == variables
    assert ET.canonicalize(model.file.to_bytes(), strip_text=True) == ET.canonicalize(xml, strip_text=True)
    with np.errstate(over="ignore"):
        x = np.float32([cut, np.nextafter(np.float32(cut), np.float32(-np.inf)), other])
    inputs = np.roll(np.column_stack([x, x[::-1]]), column, axis=1)
    np.testing.assert_allclose(model.predict(inputs), np.tanh(np.where(x >= np.float32(cut), 0.5, -0.25)), atol=1e-7)


@seeded
@given(st.integers(1, 4), st.integers(1, 5), seeds)
def test_a_network_comes_back_from_its_file(width, neurons, seed):
    random = np.random.default_rng(seed)
    first, second = random.normal(size=(width + 1, neurons)), random.normal(size=(neurons + 1, 1))
    model = cv.Model(cv.Model(write_network([first, second], {}).to_bytes()).file.to_bytes())
    x = random.normal(size=(5, width)).astype(np.float32)
    hidden = 1 / (1 + np.exp(-(x @ first[:-1] + first[-1])))
    np.testing.assert_allclose(model.predict(x), 1 / (1 + np.exp(-(hidden @ second[:-1, 0] + second[-1]))), atol=1e-6)
