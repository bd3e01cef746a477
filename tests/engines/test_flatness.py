"""A BDT with uniform_in does not sculpt its spectator, and the sculpting is measured rightly."""

import numpy as np
import pytest
from helpers import PUBLIC_DATA, needs_public_data, stock_scores
from scipy.stats import ks_2samp

import tmvacv as cv
from tmvacv.report.conclusion import conclusion

QUIET = {"report": False, "quiet": True}
GRAD = {"engine": "fast", "BoostType": "Grad", "Shrinkage": 0.1, "NTrees": 150, "MaxDepth": 4, "MinNodeSize": 1}


def resonance(count=12_000, seed=0, **keywords):
    """The signal peaks in the mass, which one input follows. The others separate a little by themselves."""
    random = np.random.default_rng(seed)
    label = np.arange(count) % 2
    mass = np.where(label, random.normal(1, 0.15, count), random.exponential(size=count))
    x = np.column_stack([mass + 0.05 * random.normal(size=count), random.normal(label), random.normal(label + mass)])
    spectators = {"mass": mass, "free": random.normal(size=count), "number": np.arange(count)}
    return cv.Events.from_arrays(x, label, **{"spectators": spectators} | keywords)


def cuts(result, method, spectator="mass"):
    return result[method].summary["spectators"][spectator]["background"]["cuts"]


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    methods = {
        "plain": cv.BDT(**GRAD),
        "none": cv.BDT(**GRAD, uniform_in="mass", uniformity=0),
        "flat": cv.BDT(**GRAD, uniform_in="mass", uniformity=30),
        "bagged": cv.BDT(**GRAD, uniform_in="mass", uniformity=30, UseBaggedBoost=True),
    }
    study = cv.Study(resonance(), methods, split=cv.KFold(3), importance=False)
    return study.run(tmp_path_factory.mktemp("flat"), **QUIET)


@pytest.mark.slow
def test_the_score_is_flat_in_the_tail_too(compared):
    plain = [cut["statistic"] for cut in cuts(compared, "plain")]
    assert plain[0] > 0.25 and plain[1] > 0.4
    for name in ("flat", "bagged"):
        half, tenth, _ = (cut["statistic"] for cut in cuts(compared, name))
        assert half < 0.05 and tenth < 0.17
        assert compared[name].validation["auc"]["value"] > 0.84  # that of the other two inputs at a fixed mass
    np.testing.assert_array_equal(compared.scores["none"], compared.scores["plain"])


@pytest.mark.slow
def test_it_is_a_plain_weight_file(compared):
    model, x = compared["flat"].members[0], resonance().x[:200]
    assert model.file.kind == "BDT" and not model.file.spectator_list
    np.testing.assert_allclose(stock_scores(model.path, model.variables, x), model.predict(x), atol=1e-6)


@pytest.mark.slow
def test_the_sculpting_is_the_ks_distance_and_reaches_the_conclusion(compared):
    scores = compared.scores
    background = (scores["label"] == 0) & ~scores["is_test"]
    for name in ("mass", "free"):
        for cut in cuts(compared, "plain", name):
            passes = scores["plain"][background] >= cut["cut"]
            assert passes.mean() == pytest.approx(cut["efficiency"], abs=0.002)
            column = scores[name][background]
            assert cut["statistic"] == pytest.approx(ks_2samp(column[passes], column).statistic)
            assert cut["by_chance"] == pytest.approx(0.8687 * np.sqrt(1 / passes.sum() - 1 / len(passes)))
            assert (cut["pvalue"] < 0.001) == (name == "mass")
    assert "cuts" not in compared["plain"].summary["spectators"]["number"]["background"]
    answer = conclusion(compared)["Does it sculpt"]
    assert answer.startswith("Yes.") and " mass (0." in answer and "free" not in answer


@pytest.mark.slow
def test_another_spectator_is_another_fit(tmp_path):
    methods, first = {"m": cv.BDT(**GRAD | {"NTrees": 10}, uniform_in="mass")}, resonance(1000)
    before = cv.Study(first, methods).run(tmp_path, **QUIET)["m"].average.xml
    other = resonance(1000, spectators={"mass": first.x[:, 1]})
    assert other.fingerprint == first.fingerprint
    assert cv.Study(other, methods).run(tmp_path, overwrite=True, **QUIET)["m"].average.xml != before


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["negative weights", "placeholders", "few values", "training weights"])
def test_awkward_events_stay_flat(kind, tmp_path):
    random, mass = np.random.default_rng(1), resonance().spectators["mass"]
    keywords = {
        "negative weights": {"weight": np.where(random.random(len(mass)) < 0.1, -1, 1)},
        "placeholders": {"spectators": {"mass": np.where(random.random(len(mass)) < 0.3, np.nan, mass)}, "missing": -9},
        "few values": {"spectators": {"mass": np.minimum(np.floor(3 * mass), 6)}},
        "training weights": {"training_weight": np.exp(np.minimum(mass, 2))},
    }
    methods = {"m": cv.BDT(**GRAD, uniform_in="mass", uniformity=30)}
    study = cv.Study(resonance(**keywords[kind]), methods, split=cv.KFold(3), importance=False)
    half, tenth, _ = (cut["statistic"] for cut in cuts(study.run(tmp_path, **QUIET), "m"))
    assert half < 0.06 and tenth < 0.23  # without uniform_in they are 0.26 and 0.47


@pytest.mark.slow
@needs_public_data
def test_higgsml_is_flat_in_the_visible_mass(tmp_path):
    import uproot

    path = PUBLIC_DATA / "higgsml" / "higgsml.root"
    with uproot.open(path) as file:
        names = [branch.name for branch in file["signal"].branches if branch.name[:4] in ("DER_", "PRI_")]
    names.remove("DER_mass_vis")
    samples = [cv.Sample(path, tree=tree, weight="Weight") for tree in ("signal", "background")]
    events = cv.Events.read(*samples, names, spectators=["DER_mass_vis"], event_id="EventId")
    method = cv.BDT(engine="fast", NTrees=200, MaxDepth=4, MinNodeSize=2.5, uniform_in="DER_mass_vis")
    result = cv.Study(events, {"m": method}, split=cv.KFold(test=0), importance=False).run(tmp_path, **QUIET)
    half, tenth, _ = (cut["statistic"] for cut in cuts(result, "m", "DER_mass_vis"))
    assert result["m"].validation["auc"]["value"] >= 0.9 and half <= 0.035 and tenth < 0.13


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ({"uniform_in": "mass"}, "needs type: BDT and engine: fast"),
        ({"uniform_in": "mass", "engine": "fast", "BoostType": "AdaBoost"}, "needs BoostType: Grad"),
        ({"uniform_in": "mas", "engine": "fast"}, 'is no spectator.* did you mean "mass"'),
        ({"uniform_in": ["mass", "free"]}, "expected one spectator"),
        ({"uniform_in": "mass", "uniformity": cv.Range(1, 9)}, "uniformity: cannot be tuned"),
        ({"uniformity": 3}, "no effect without uniform_in"),
    ],
)
def test_bad_keys_are_refused(method, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Study(resonance(200), {"m": cv.BDT(**method)})


def test_a_category_without_the_spectator_gets_a_warning():
    is_lacking = np.arange(2000) % 4 < 2
    spectators = {"mass": np.where(is_lacking, np.nan, np.arange(2000) % 97)}
    events = resonance(2000, spectators=spectators, categories={"no": is_lacking, "yes": ~is_lacking}, missing=-9)
    warnings = cv.Study(events, {"m": cv.BDT(**GRAD, uniform_in="mass")}).warnings
    assert 'in no: m: uniform_in has no effect, as "mass" is constant or missing in the background' in warnings


def test_other_tasks_are_refused_by_name():
    two, method = resonance(200), cv.BDT(engine="fast", uniform_in="mass")
    for truth in ({"target": two.x[:, 0] ** 2}, {"label": np.arange(200) % 3, "classes": list("abc")}):
        with pytest.raises(cv.InputError, match="uniform_in: is for two classes"):
            cv.Study(cv.Events.from_arrays(two.x, **truth, spectators=two.spectators), {"m": method})
