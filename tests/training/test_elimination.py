"""A method's own variables, and their selection."""

import numpy as np
import pytest
from helpers import blob_events, model_files, stock_scores, write_tree
from shared.jets import friend

import tmvacv as cv
from tmvacv.support.log import log

QUIET = {"report": False, "quiet": True}
GRAD = {"engine": "fast", "BoostType": "Grad", "Shrinkage": 0.2, "NTrees": 40, "MaxDepth": 2}
NAMES = ["noise0", "strong", "noise1", "twin", "width", "noise2", "weak", "cubed", "noise3", "noise4", "noise5"]
COPIES = {"strong", "twin", "cubed"}


def columns(seed=0, count=6000):
    """One input has two near copies, one helps a little, and one differs only in its width."""
    random = np.random.default_rng(seed)
    label = random.integers(0, 2, count)
    table = dict(zip(NAMES, random.normal(size=(len(NAMES), count)), strict=True))
    table["strong"] += 1.2 * label
    table["weak"] += 0.5 * label
    table["width"] *= 1 + label
    table["twin"] = table["strong"] + 0.02 * table["twin"]
    table["cubed"] = -((table["strong"] + 0.02 * table["cubed"]) ** 3)
    return table, label


def events_of(seed=0, count=6000, names=NAMES):
    table, label = columns(seed, count)
    x = np.column_stack([table[name] for name in names])
    return cv.Events.from_arrays(x, label, variables=names, event_id=np.arange(count))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_selection_finds_the_useful_inputs_among_noise_and_copies(seed, tmp_path):
    methods = {"free": cv.BDT(**GRAD, select_variables=True), "two": cv.BDT(**GRAD, select_variables=2)}
    result = cv.Study(events_of(seed), methods, importance=False).run(tmp_path, **QUIET)
    kept, record = set(result["free"].average.variables), result["free"].summary["selection"]
    assert kept - COPIES == {"width", "weak"} and len(kept & COPIES) == 1
    assert set(result["two"].average.variables) - COPIES == {"width"} and len(result["two"].average.variables) == 2
    assert [step["count"] for step in record["path"]] == [11, 9, 7, 6, 5, 4, 3, 2, 1] and record["kept"] == 3
    assert sorted([name for step in record["path"] for name in step["removed"]] + record["last"]) == sorted(NAMES)
    for step in record["path"][-2:]:
        assert step["difference"]["value"] < -step["difference"]["error"]
    assert result["free"].validation["auc"]["optimistic"]


@pytest.mark.slow
def test_a_selection_ends_as_a_study_of_the_chosen_variables_and_resumes(tmp_path):
    tuned = GRAD | {"MaxDepth": cv.Range(1, 3), "UseRandomisedTrees": True}
    study = cv.Study(events_of(count=2000), {"m": cv.BDT(**tuned, select_variables=3)}, fold_scan=[2, 3])
    result = study.run(tmp_path / "selected", **QUIET)
    chosen = result["m"].summary["variables"]
    methods = {"m": cv.BDT(**tuned)}
    separate = cv.Study(events_of(count=2000, names=chosen), methods, fold_scan=[2, 3]).run(tmp_path / "alone", **QUIET)
    assert model_files(result) == model_files(separate)
    assert result["m"].summary["importance"] == separate["m"].summary["importance"]
    assert (
        result["m"].summary["fold_scan"]["points"][0]["value"]
        == separate["m"].summary["fold_scan"]["points"][0]["value"]
    )
    cache = (tmp_path / "selected" / "cache" / "jobs.bin").read_bytes()
    assert study.run(tmp_path / "selected", **QUIET).summary == result.summary
    assert (tmp_path / "selected" / "cache" / "jobs.bin").read_bytes() == cache


@pytest.mark.slow
def test_a_nested_search_takes_the_bias_out_of_a_selection(tmp_path, monkeypatch):
    """Among 60 inputs of pure noise some look useful, but only on the events that chose them."""
    lines, gains = [], []
    monkeypatch.setattr(log, "info", lines.append)
    for seed in range(3):
        random = np.random.default_rng(seed)
        events = cv.Events.from_arrays(random.normal(size=(300, 60)), np.arange(300) % 2)
        methods = {"m": cv.BDT(**GRAD | {"NTrees": 10}, select_variables=4)}
        study = cv.Study(events, methods, split=cv.KFold(3, test=0), search=cv.Search(nested=True), importance=False)
        summary = study.run(tmp_path / str(seed), report=False)["m"].summary
        gains.append([summary[key]["auc"]["value"] - 0.5 for key in ("validation", "nested")])
        assert not summary["nested"]["auc"]["optimistic"] and f"{study.fits['m']} fits done" in lines[-1]
    biased, nested = np.mean(gains, axis=0)
    assert biased > 0.06 and abs(nested) < 0.05


@pytest.mark.slow
def test_a_selection_stops_where_the_options_cannot_train(tmp_path):
    """TMVA's default network has a layer of N − 1 neurons."""
    method = cv.MLP(engine="fast", NCycles=5, HiddenLayers="N-1", select_variables=True)
    result = cv.Study(blob_events(), {"m": method}, importance=False).run(tmp_path, **QUIET)
    assert [step["count"] for step in result["m"].summary["selection"]["path"]] == [3, 2]
    assert any("cannot train with 1 of the variables" in warning for warning in result.warnings)


@pytest.mark.slow
def test_two_lists_of_variables_are_compared_in_pairs(tmp_path):
    table, label = columns(count=2000)
    write_tree("all.root", **table, label=label, id=np.arange(2000))
    write_tree("few.root", **{name: table[name] for name in ("weak", "strong", "width")}, id=np.arange(2000))
    events = cv.Events.read(samples="all.root", label="label", variables=[*NAMES[:5], "w := weak"], event_id="id")
    methods = {"more": cv.BDT(**GRAD, variables=["width", "weak", "strong"]), "few": cv.BDT(**GRAD, variables="w")}
    result = cv.Study(events, methods).run(tmp_path, **QUIET)
    model, (pair,) = result["more"].routed, result.summary["comparison"]["pairs"]
    assert model.variables == result["more"].summary["variables"] == ["width", "w := weak", "strong"]
    more, few = (np.array(result[name].validation["auc"]["folds"]) for name in methods)
    assert pair["validation"]["value"] == pytest.approx((more - few).mean()) and pair["validation"]["significant"]
    assert not pair["validation"]["optimistic"] and "width" in result.table(full=True)
    x = np.column_stack([table[name] for name in ("width", "weak", "strong")])
    cv.apply(tmp_path, "few.root", "scores.root")  # it lacks the variables that no method uses
    expected = stock_scores(model.path, model.variables, x, np.arange(2000) % 5)
    np.testing.assert_allclose(friend("scores.root")["more"], expected, atol=1e-6)
    np.testing.assert_allclose(result.scores["more"], expected[result.scores["entry"]], atol=1e-6)


def test_a_file_without_the_id_is_recognised_by_all_variables(tmp_path):
    """The one variable of the method has two values, which tell no event's fold."""
    table, label = columns(count=2000)
    table["sign"] = np.sign(table["strong"])
    write_tree("all.root", **table, label=label, id=np.arange(2000))
    write_tree("no_id.root", **{name: column[::-1].copy() for name, column in table.items()})
    write_tree("neither.root", sign=table["sign"])
    events = cv.Events.read(samples="all.root", label="label", variables=["sign", "weak"], event_id="id")
    result = cv.Study(events, {"m": cv.Method("LD", variables=["sign"])}).run(tmp_path / "run", **QUIET)
    for model, branch in ((tmp_path / "run", "m"), (result["m"].routed.path, "score")):
        cv.apply(model, "no_id.root", "scores.root", overwrite=True)
        scores = friend("scores.root")[branch][::-1]
        np.testing.assert_allclose(scores[result.scores["entry"]], result.scores["m"], atol=1e-6)
        with pytest.raises(cv.InputError, match=r'no branch "id".* or else from all variables'):
            cv.apply(model, "neither.root", "other.root")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"variables": ["x0", "y1"]}, 'm.variables: "y1" is not in events.variables; choose from x0'),
        ({"variables": []}, "the list is empty"),
        ({"variables": ["x0", "x0"]}, "repeats"),
        ({"select_variables": 4}, "is 4, and there are only 3 variables"),
        ({"select_variables": 0}, "must be at least 1"),
        ({"select_variables": "some"}, "expected true or false"),
        ({"select_variables": True, "VarTransform": "N(x0)"}, "VarTransform that names variables"),
        ({"select_variables": True, "Kernel": "MultiGauss", "GammaList": [1, 2, 3]}, "GammaList"),
        ({"select_variable": True}, 'did you mean "select_variables"'),
    ],
)
def test_bad_keys_are_refused(keywords, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Study(blob_events(), {"m": cv.SVM(**keywords)})


def test_leave_one_out_cannot_select():
    with pytest.raises(cv.InputError, match=r"select_variables: .* LeaveOneOut"):
        cv.Study(blob_events(100), {"m": cv.BDT(select_variables=True)}, split=cv.LeaveOneOut())


def test_ranges_that_follow_from_the_number_of_variables_stay_open():
    described = cv.Study(blob_events(), {"m": cv.SVM(tune=True, select_variables="2")}).describe()["methods"]["m"]
    assert "Gamma" not in described and "low" in described["C"] and described["select_variables"] == 2
