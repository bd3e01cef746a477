"""One run with TMVA: files that a stock Reader does not confirm, and scores that leave their scale."""

import contextlib
import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from helpers import blobs, stock_scores

import tmvacv as cv
from tmvacv.models.tmva_xml.weight_file import WeightFile

X, LABEL, _ = blobs(300)
X = np.tanh(X - [0, 0, 3])
X[3, 0] = 30  # a test event
WEIGHT = np.where(np.arange(300) % 10, 1, -0.3)
METHODS = {
    "sound": cv.BDT(NTrees=3),
    "shifted": cv.BDT(NTrees=3),
    "unreadable": cv.BDT(NTrees=3),
    "crossed": cv.BDT(NTrees=3),
    "unbounded": cv.Method("LD"),
    # These lie from −1 to 1 as they are declared to, but for the far test event.
    "declared": cv.Method("LD", score="signed"),
    "with_aic": cv.Method("LD", score="signed", free_parameters=4),
    "early": cv.MLP(NCycles=4, ConvergenceTests=1, TestRate=2),
    "whole": cv.MLP(NCycles=4),
    "decorrelated": cv.SVM(engine="fast", VarTransform="D"),
}


def scale_coefficients(xml, factor):
    return re.sub(rb'(?<= Value=")[^"]+', lambda found: b"%.16e" % (factor * float(found[0])), xml)


def favour_first_member(xml):
    return xml.replace(b' Weight="1"', b' Weight="1.2"', 1)


# Slips of a writer, by the file that they strike.
SLIPS = {
    b"Boost::shifted": favour_first_member,
    b"Boost::decorrelated": lambda xml: xml.replace(b' Weight="1"', b' Weight="9"', 1),
    b"Boost::unreadable": lambda xml: xml.replace(b'NMethods="2"', b'NMethods="3"'),
    b"Category::crossed": lambda xml: re.sub(rb"(?<=fold==)[01]", lambda fold: b"%d" % (1 - int(fold[0])), xml),
    b"Boost::unbounded": lambda xml: scale_coefficients(xml, 1.02),
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """The Reader is the real one; it is our writer that is made to slip."""
    write = WeightFile.to_bytes

    def write_badly(file):
        xml = write(file)
        return SLIPS.get(re.search(rb'Method="([^"]+)"', xml)[1], bytes)(xml)

    events, folder = (
        cv.Events.from_arrays(X, LABEL, weight=WEIGHT, event_id=np.arange(300)),
        tmp_path_factory.mktemp("members"),
    )
    study = cv.Study(events, METHODS, split=cv.KFold(2), importance=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(WeightFile, "to_bytes", write_badly)
        with contextlib.suppress(cv.RunError):  # of with_aic; the others are saved
            study.run(folder, report=False, quiet=True)
    return cv.Result.load(folder)


def barred(result, name):
    return [path.name for path in (result.directory / "models" / name).glob("*.tmvacv.xml")]


def warnings(result, name):
    return [warning for warning in result.warnings if warning.startswith(f"{name}: ") and "Reader" in warning]


def test_files_that_a_reader_confirms_keep_its_name(result):
    assert not barred(result, "sound") and not warnings(result, "sound")
    assert result["sound"].average.reader_compatible


@pytest.mark.parametrize(
    ("name", "role", "problem"),
    [
        ("shifted", "average", "scores are off by up to"),
        ("unreadable", "average", "fails on it"),
        ("crossed", "routed", "scores are off by up to"),
        ("unbounded", "average", "scores are off by up to"),
        ("decorrelated", "average", "scores are off by up to"),
    ],
)
def test_a_file_that_a_reader_misreads_or_refuses_is_kept_from_it(name, role, problem, result):
    (warning,) = warnings(result, name)
    assert warning.startswith(f"{name}: {role} is saved as {role}.tmvacv.xml") and problem in warning
    assert barred(result, name) == [f"{role}.tmvacv.xml"]
    assert not (result.directory / "models" / name / f"{role}.weights.xml").exists()
    assert not result[name].model(role).reader_compatible and result[name].best.reader_compatible


def test_the_warning_gives_the_size_of_the_error(result):
    first, second = (member.predict(X[~result.scores["is_test"]]) for member in result["shifted"].members)
    largest = np.abs((1.2 * first + second) / 2.2 - (first + second) / 2).max()
    assert float(warnings(result, "shifted")[0].split()[-1]) == pytest.approx(largest, rel=0.05)


def test_a_reader_stops_on_such_a_file_under_any_name(result):
    model = result["shifted"].average
    with pytest.warns(UserWarning, match="a stock Reader refuses"):
        model.save("renamed.weights.xml")
    with pytest.raises(Exception, match="BookMVA"):
        stock_scores("renamed.weights.xml", model.variables, X[:1])


def test_one_score_outside_the_scale_makes_all_of_them_ranks(result):
    method, scores = result["declared"], result.scores
    assert scores["is_test"][np.abs(scores["declared"]) > 1].tolist() == [True]
    assert method.summary["score"] == "rank"
    assert [warning.partition(":")[0] for warning in result.warnings if "count as ranks" in warning] == ["declared"]
    for figures in (method.validation, method.test["average"]):
        assert "auc" in figures and not {"error_rate", "binomial_loss"} & figures.keys()
    assert "margin" not in method.summary["averaging"] and not method.summary["criteria"]


def test_scores_outside_their_scale_give_no_information_criteria(result):
    assert "so they have no AIC or BIC" in result.summary["failures"]["with_aic"]


def test_early_stopping_watches_a_fifth_of_the_training_events_and_does_not_train_on_them(result):
    training = np.sum(~result.scores["is_test"] & (result.scores["fold"] != 0))
    for name, share in (("early", 0.8), ("whole", 1)):
        used = re.search(r'"Training events" value="(\d+)"', result[name].members[0].path.read_text())[1]
        assert int(used) == pytest.approx(share * training, abs=1)


def test_a_transformation_takes_negative_weights_by_their_size(result):
    """With their sign a covariance may not exist."""
    rows = ~result.scores["is_test"]
    weight = np.abs(WEIGHT[rows]) / np.bincount(LABEL[rows], np.abs(WEIGHT[rows]))[LABEL[rows]]
    matrix = np.array(ET.parse(result["decorrelated"].best.path).findall(".//Matrix")[-1].text.split(), float)
    covariance = np.cov(X[rows] @ matrix.reshape(3, 3).T, rowvar=False, aweights=weight, ddof=0)
    np.testing.assert_allclose(covariance, np.eye(3), atol=1e-4)
