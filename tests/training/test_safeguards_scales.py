"""Scores are averaged only on a scale that they share, and give losses only on one that has them."""

import pytest
from helpers import blob_events

import tmvacv as cv

EVENTS = blob_events(300)
TWO_SCALES = cv.BDT(BoostType=cv.Choice("Grad", "RealAdaBoost"))  # from −1 to 1, and from 0 to 1
ONE_SCALE = cv.BDT(BoostType=cv.Choice("Grad", "AdaBoost"))


@pytest.mark.parametrize(
    ("search", "mixed", "message"),
    [
        (cv.Search(nested=True), TWO_SCALES, "a nested search cannot mix"),
        (cv.Search(select="per_fold"), TWO_SCALES, "their score's range"),
        (cv.Search(select="per_fold"), cv.BDT(VarTransform=cv.Choice("N", "D")), "must share their VarTransform"),
    ],
)
def test_a_search_that_could_give_unlike_members_is_refused(search, mixed, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Study(EVENTS, {"m": mixed}, search=search)
    assert cv.Study(EVENTS, {"m": mixed}).fits and cv.Study(EVENTS, {"m": ONE_SCALE}, search=search).fits


@pytest.mark.parametrize("flags", [(True, False), (False, True)])
def test_the_metric_must_suit_the_scale_of_every_choice(flags):
    method = cv.Method("Likelihood", TransformOutput=cv.Choice(flags))
    with pytest.raises(cv.InputError, match="its score is a discriminant, which has no binomial_loss"):
        cv.Study(EVENTS, {"m": method}, search=cv.Search(metric="binomial_loss"))


def test_information_criteria_are_refused_for_a_score_that_is_no_probability():
    with pytest.raises(cv.InputError, match="free_parameters: AIC and BIC need a probability"):
        cv.Study(EVENTS, {"m": cv.Method("LD", free_parameters=4)})
