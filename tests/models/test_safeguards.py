"""Weight files that would be misread, alone or in an average. They are edited copies of a released run's."""

import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from helpers import PROJECT, blobs, stock_scores

import tmvacv as cv

MODELS = PROJECT / "tests" / "released" / "format1" / "run" / "models"
X = blobs(50, width=2)[0] - [0, 3]
VOTING = {
    ">Grad<": ">AdaBoost<",
    'AnalysisType="1"': 'AnalysisType="0"',
    'res="-(.*)"-99"': r'res="-\1"-1"',
    '"-99"': '"1"',
}


def edited(name, changes=None, role="fold0"):
    xml = (MODELS / name / f"{role}.weights.xml").read_text()
    for pattern, replacement in (changes or {}).items():
        xml, count = re.subn(pattern, replacement, xml)
        assert count, pattern
    Path(path := f"{len(list(Path().iterdir()))}.weights.xml").write_text(xml)
    return cv.Model.load(path)


def test_an_average_that_a_reader_would_score_differently_is_refused():
    """Read alone, these trees vote as their file says. Inside a Boost, RealAdaBoost makes them give purities."""
    real = [edited("bdt", VOTING | {">AdaBoost<": ">RealAdaBoost<"}, role) for role in ("fold0", "fold1")]
    with pytest.raises(cv.InputError, match="one file for these would be off their mean score"):
        cv.Model.average(real)
    members = [edited("bdt", VOTING, role) for role in ("fold0", "fold1")]
    cv.Model.average(members).save("mean.weights.xml")
    expected = np.mean([stock_scores(member.path, member.variables, X) for member in members], axis=0)
    np.testing.assert_allclose(stock_scores("mean.weights.xml", members[0].variables, X), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "first", "second", "message"),
    [
        ("bdt", VOTING, VOTING | {">True<": ">False<"}, "its score has another meaning"),
        ("bdt", {}, {'"b/2"': '"b/3"'}, "has the variables a, b/3, and the first has a, b/2"),
        ("mlp", {}, {">CE<": ">MSE<"}, "an MLP with a linear output"),
    ],
)
def test_unlike_classifiers_are_not_averaged(name, first, second, message):
    with pytest.raises(cv.InputError, match=rf"models\[1\]: .*{message}"):
        cv.Model.average([edited(name, first), edited(name, second)])


@pytest.mark.parametrize("weights", [[1], [1, 2, 3], [1, -1]])
def test_an_average_needs_a_positive_weight_for_each_model(weights):
    with pytest.raises(cv.InputError, match=r"with a weight each|must be above 0"):
        cv.Model.average([edited("bdt"), edited("bdt")], weights)


def test_an_average_with_a_product_kernel_is_kept_from_a_reader():
    product = {">RBF</Option>": '>Prod</Option><Option name="KernelList" modified="Yes">RBF*Polynomial</Option>'}
    with warnings.catch_warnings(action="ignore"):
        members = [edited("svm", product, role) for role in ("fold0", "fold1")]
    with pytest.warns(UserWarning, match="a stock Reader refuses"):
        cv.Model.average(members).save("mean.weights.xml")
    with pytest.raises(Exception, match="BookMVA"):
        stock_scores("mean.weights.xml", members[0].variables, X[:1])


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("bdt", {'"Classification"': '"Regression"'}, "it is a Regression, and has no <Targets>"),
        ("mlp", {'"Classification"': '"Multiclass"'}, "is damaged: the layers do not fit together"),
        ("fisher", {"Fisher::": "Cuts::"}, "a Cuts model gives no signal score"),
        ("fisher", {"Fisher::": "CrossValidation::"}, "needs other files beside it"),
        ("fisher", {"<Options>": '<Options><Option name="Normalise">True</Option>'}, "Normalise of early TMVA"),
        ("bdt", {'IVar="1"': 'IVar="2"'}, "is damaged: a node cuts on variable 2 of 2"),
        ("svm", {'fGamma="': 'fGamma="-'}, "is damaged: a gamma is negative"),
        ("svm", {">RBF<": ">Sigmoid<"}, 'can evaluate this SVM\'s kernel "Sigmoid"'),
        ("svm", {">RBF<": ">MultiGauss<", 'fGammaList=""': 'fGammaList="1"'}, "has 1 values for 2 variables"),
        ("mlp", {r"(?s)(<Layer .*?>).*?</Neuron>": r"\1"}, "is damaged: the layers do not fit together"),
    ],
)
def test_a_file_that_our_own_code_would_misread_gives_no_score(name, changes, message):
    with pytest.raises(cv.InputError, match=message):
        edited(name, changes).predict(X)


def test_a_category_that_chooses_by_a_spectator_is_not_scored_as_if_that_were_zero():
    with pytest.raises(cv.InputError, match="chooses by spectators"):
        edited("fisher", {'"fold': '"jets'}, "routed").predict(X)


def test_a_model_is_not_saved_under_a_name_on_which_a_reader_hangs():
    with pytest.raises(cv.InputError, match=r"must end in \.xml"):
        edited("bdt").save("model.txt")
    assert not Path("model.txt").exists()
