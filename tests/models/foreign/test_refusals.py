"""Files of other libraries, and what cannot be imported."""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import stock_scores, succeeding
from lightgbm import LGBMClassifier, LGBMRegressor
from shared.trained import NAMES, hard_inputs, own_predictions, table
from sklearn import ensemble, linear_model, neural_network, preprocessing
from sklearn.pipeline import make_pipeline
from xgboost import XGBClassifier, XGBRegressor

import tmvacv as cv
from tmvacv.cli.main import tmvacv

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")]

FEW = {"n_estimators": 3}
LGBM = FEW | {"verbose": -1}
NET = neural_network.MLPClassifier(3, max_iter=2)


@pytest.fixture
def saved():
    models = {
        "xgb": XGBClassifier(**FEW).fit(*table(missing=True)),
        "lgbm": LGBMClassifier(**LGBM).fit(*table(missing=True)),
    }
    models["xgb"].save_model("xgb.json")
    models["xgb"].save_model("xgb.ubj")
    models["lgbm"].booster_.save_model("lgbm.txt")
    return models


def refusal(*arguments):
    ran = CliRunner().invoke(tmvacv, ["import", *arguments, "-o", "out.weights.xml"], catch_exceptions=False)
    assert ran.exit_code == 2 and not Path("out.weights.xml").exists()
    return ran.stderr


@pytest.mark.parametrize("name", ["xgb.json", "xgb.ubj", "lgbm.txt", "xgb.windows", "lgbm.windows"])
def test_a_saved_file_gives_its_scores_in_a_reader(name, saved):
    pretty = json.dumps(json.loads(Path("xgb.json").read_text()), indent=2)
    Path("xgb.windows").write_text(pretty, encoding="utf-8-sig", newline="\r\n")
    Path("lgbm.windows").write_text(Path("lgbm.txt").read_text(), encoding="utf-8-sig", newline="\r\n")
    variables, trained = ["pt", "e := max(a,b)", "jets[0]", "mass"], saved[name.split(".")[0]]
    ran = succeeding("import", name, "-o", "m.weights.xml", "--variables", ",".join(variables), "--missing", "-999")
    assert "a Reader gives 2p − 1" in ran.stdout and not ran.stderr
    x = hard_inputs(trained, missing=True)
    scores = stock_scores("m.weights.xml", variables, np.nan_to_num(x, nan=-999))
    np.testing.assert_allclose(scores, 2 * own_predictions(trained, x) - 1, atol=1e-6)
    assert "exists" in CliRunner().invoke(tmvacv, ["import", name, "-o", "m.weights.xml"]).stderr
    assert "trained with missing values" in succeeding("import", name, "-o", "m.weights.xml", "--overwrite").stderr


def test_other_files_are_refused_by_their_kind(saved):
    class Trap:
        def __reduce__(self):
            return open, ("sprung", "w")

    Path("model.bin").write_bytes(pickle.dumps(Trap()))
    Path("old.pkl").write_bytes(pickle.dumps(Trap(), protocol=0))
    assert "is a pickle" in refusal("model.bin") and "is a pickle" in refusal("old.pkl")
    assert not Path("sprung").exists()
    saved["xgb"].get_booster().dump_model("dump.txt")
    saved["xgb"].get_booster().dump_model("dump.json", dump_format="json")
    Path("lgbm.json").write_text(json.dumps(saved["lgbm"].booster_.dump_model()))
    for name in ("dump.txt", "dump.json", "lgbm.json"):
        assert f"{name}: comes from dump_model" in refusal(name)
    for name, problem in (("xgb.json", "cannot read it"), ("xgb.ubj", "cannot read it"), ("lgbm.txt", "cut short")):
        Path("half").write_bytes(Path(name).read_bytes()[:1500])
        assert problem in refusal("half")
    Path("empty").touch()
    Path("other.json").write_text('{"a": 1}')
    assert "is neither" in refusal("empty") and "cannot read it" in refusal("other.json")
    assert "No such file" in refusal("absent.json")


def test_a_damaged_tree_is_refused_before_its_library_walks_it(saved):
    for child in (0, 10_000):
        model = json.loads(Path("xgb.json").read_text())
        model["learner"]["gradient_booster"]["model"]["trees"][1]["left_children"][1] = child
        Path("damaged.json").write_text(json.dumps(model))
        assert "damaged.json: the model is damaged" in refusal("damaged.json")


@pytest.mark.parametrize(("name", "package"), [("xgb.json", "xgboost"), ("lgbm.txt", "lightgbm")])
def test_a_missing_library_is_named(name, package, saved, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    assert f'install "{package}" with conda or pip' in refusal(name)


def test_variables_must_fit_the_model(saved):
    assert "has 2 names, and the model has 4 inputs" in refusal("xgb.json", "--variables", "a,b")
    assert '"pt" is input 1 of the model; keep its order' in refusal("xgb.json", "--variables", ",".join(NAMES[::-1]))


@pytest.mark.parametrize(
    "model",
    [
        XGBClassifier(**FEW, enable_categorical=True),
        LGBMClassifier(**LGBM),
        ensemble.HistGradientBoostingClassifier(max_iter=3, categorical_features=["njet"]),
    ],
)
def test_a_categorical_split_is_refused_by_its_variable(model):
    x, _ = table()
    model.fit(x.assign(njet=x.njet.astype(int).abs().astype("category")), x.njet.abs() == 1)
    with pytest.raises(cv.InputError, match='the categorical split on "njet"'):
        cv.Model.from_trained(model)


@pytest.mark.parametrize(
    ("model", "task", "message"),
    [
        (XGBRegressor(**FEW, objective="count:poisson", base_score=500), "target", "objective count:poisson"),
        (XGBClassifier(**FEW, objective="binary:hinge"), "two", "objective binary:hinge"),
        (XGBClassifier(**FEW, booster="gblinear"), "two", "booster gblinear"),
        (XGBClassifier(**FEW, multi_strategy="multi_output_tree"), "classes", "multi_output_tree"),
        (XGBRegressor(**FEW), "targets", "several targets"),
        (LGBMRegressor(**LGBM, objective="gamma"), "target", 'objective "gamma"'),
        (LGBMRegressor(**LGBM, reg_sqrt=True), "target", 'objective "regression sqrt"'),
        (LGBMRegressor(**LGBM, linear_tree=True), "target", "linear_tree"),
        (LGBMClassifier(**LGBM, objective="multiclassova"), "classes", 'objective "multiclassova'),
        (ensemble.RandomForestClassifier(**FEW), "classes", "RandomForestClassifier with several classes"),
        (ensemble.RandomForestRegressor(**FEW), "targets", "several targets"),
        (ensemble.AdaBoostRegressor(**FEW), "target", "AdaBoostRegressor cannot"),
        (ensemble.AdaBoostClassifier(linear_model.RidgeClassifier(), **FEW), "two", "AdaBoost of a RidgeClassifier"),
        (ensemble.GradientBoostingRegressor(**FEW, init=linear_model.Ridge()), "target", "from another estimator"),
        (ensemble.HistGradientBoostingRegressor(loss="poisson", max_iter=3), "target", "the loss poisson"),
        (make_pipeline(preprocessing.PowerTransformer(), NET), "two", r"the step PowerTransformer\(\)"),
        (
            make_pipeline(preprocessing.StandardScaler(), ensemble.RandomForestClassifier(**FEW)),
            "two",
            "trees need no scaler",
        ),
        (make_pipeline(preprocessing.StandardScaler(), XGBClassifier(**FEW)), "two", "trees need no scaler"),
    ],
)
def test_what_cannot_be_exact_is_refused_by_name(model, task, message):
    x, truth = table(task.removesuffix("s") if task == "targets" else task)
    model.fit(x, np.column_stack([truth, truth]) if task == "targets" else truth)
    with pytest.raises(cv.InputError, match=message):
        cv.Model.from_trained(model)


@pytest.mark.parametrize("model", [XGBClassifier(), LGBMClassifier(), ensemble.RandomForestClassifier()])
def test_a_model_must_be_fitted(model):
    with pytest.raises(cv.InputError, match="has not been fitted"):
        cv.Model.from_trained(model)
