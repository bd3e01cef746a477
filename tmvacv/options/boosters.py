"""The options of XGBoost and LightGBM, under those libraries' own names."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from tmvacv.errors import InputError
from tmvacv.options.family import Family, Options
from tmvacv.options.ranges import Range
from tmvacv.options.rules import Caveat, Choices, Facts, Fault, Idle, Rule
from tmvacv.options.types import COMMON, FLAG, Option, number, whole, word
from tmvacv.support import values

_SHARE, _PENALTY = number(above=0, at_most=1), number(at_least=0)
_SHARED = {
    "VarTransform": COMMON["VarTransform"],
    "n_estimators": whole(at_least=1),
    "learning_rate": number(above=0),
    "subsample": _SHARE,
    "colsample_bytree": _SHARE,
    **dict.fromkeys(["min_child_weight", "reg_alpha", "reg_lambda", "max_delta_step"], _PENALTY),
    "max_bin": whole(at_least=2),
    "monotone_constraints": Option(
        lambda sign: values.whole(str(sign).strip("()[] "), at_least=-1, at_most=1), listed=True
    ),
    "scale_pos_weight": number(above=0),
    "random_state": whole(at_least=0),
}
# They come along when parameters are pasted from a notebook.
IGNORED = dict.fromkeys(
    [
        "n_jobs",
        "verbosity",
        "eval_metric",
        "device",
        "importance_type",
        "use_label_encoder",
        "force_col_wise",
        "force_row_wise",
        "deterministic",
    ],
    Option(str, listed=True),
)
_ALIASES = {
    **dict.fromkeys(["num_boost_round", "num_round"], "n_estimators"),
    **{"eta": "learning_rate", "lambda": "reg_lambda", "seed": "random_state", "nthread": "n_jobs"},
}
_TUNE_THE_ROUNDS = "is not needed: give n_estimators a range, and one training is measured at many of its values"


class _Booster(Family):
    """objectives: those for each task, by its name. The first is the default."""

    objectives: ClassVar[Mapping[str, tuple[str, ...]]]
    only_cuts = True
    has_margin = True
    negative_weights = "ignore"  # XGBoost refuses them, and they make LightGBM's leaves diverge
    per_variable = ("monotone_constraints",)
    refused: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(["early_stopping_rounds", "early_stopping_round"], _TUNE_THE_ROUNDS),
        **dict.fromkeys(["num_class", "base_score"], "follows from the study's events; remove it"),
        **dict.fromkeys(["is_unbalance", "class_weight"], "is not needed, as events.balance weighs the classes"),
        "categorical_feature": "a weight file has no categorical splits",
        "linear_tree": "a weight file has no linear leaves",
        "missing": "is a key of events, and all methods take that placeholder as an ordinary number",
    }
    hints: ClassVar[Mapping[str, str]] = {
        "NTrees": "n_estimators",
        "Shrinkage": "learning_rate",
        "BaggedSampleFraction": "subsample",
        "nCuts": "max_bin",
    }

    def is_unset(self, name: str, value: Any) -> bool:
        """As an estimator's get_params gives it. A study has no categorical inputs to enable."""
        is_off = value is False or (isinstance(value, float) and math.isnan(value))
        return value is None or name == "enable_categorical" or (name in self.refused and is_off)

    def unknown_option(self) -> str:
        return f"is none of the options that tmvacv gives to {self.kind}"

    def check_negative_weights(self, policy: str | None) -> None:
        if policy == "keep":
            remedy = 'choose "ignore" or "absolute", or use a Grad BDT with engine: fast'
            raise InputError(f"{self.kind} cannot learn from negative weights; {remedy}", "negative_weights")

    def defaults_for(self, given: Options, facts: Facts) -> Options:
        return {"objective": self.objectives[facts.task.name][0], "n_estimators": 100}

    def rules(self, given: Sequence[str]) -> list[Rule]:
        def is_for_another_task(o: Choices) -> bool:
            return o["objective"] not in self.objectives[o.facts.task.name]

        return [
            Idle(" ".join(IGNORED), "in a study, which runs, logs and measures the fits itself", left_out=True),
            Idle(
                "scale_pos_weight", "in {facts.task.name}", lambda o: o.facts.task.name != "two classes", left_out=True
            ),
            Fault(
                "objective", "{objective} is not for {facts.task.name}; leave it out", is_for_another_task, hangs=True
            ),
            Caveat(
                "scale_pos_weight comes on top of events.balance, which has already given both classes the same weight",
                lambda o: o.facts.balance and o["scale_pos_weight"] != 1,
            ),
            *self.option_rules,
        ]

    def tmva_defaults(self) -> Options:
        return {"scale_pos_weight": 1, "subsample": 1, **self.rule_defaults}

    def scale(self, choices: Choices) -> str:
        return "signed"

    def has_softmax(self, choices: Choices) -> bool:
        return True


def _objective(objectives: Mapping[str, tuple[str, ...]]) -> Option:
    return word(*(name for names in objectives.values() for name in names))


def _share_of_variables(variables: int) -> Range | int:
    """A tree needs two of them, or the forest cannot learn how they act together."""
    return Range(max(0.4, math.ceil(200 / variables) / 100), 1) if variables > 2 else 1


def _is_exact(o: Choices) -> bool:
    return bool(o["tree_method"] == "exact")


class XGBoost(_Booster):
    kind = "XGBoost"
    objectives: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "two classes": ("binary:logistic",),
        "several classes": ("multi:softprob", "multi:softmax"),
        "regression": ("reg:squarederror", "reg:absoluteerror", "reg:pseudohubererror"),
    }
    option_types: ClassVar[Mapping[str, Option]] = {
        "objective": _objective(objectives),
        **_SHARED,
        **dict.fromkeys(["max_depth", "max_leaves"], whole(at_least=0)),
        "gamma": _PENALTY,
        **dict.fromkeys(["colsample_bylevel", "colsample_bynode"], _SHARE),
        "huber_slope": number(above=0),
        "booster": word("gbtree"),
        "tree_method": word("hist", "approx", "exact", "auto"),
        "grow_policy": word("depthwise", "lossguide"),
        **IGNORED,
    }
    aliases: ClassVar[Mapping[str, str]] = _ALIASES | {"alpha": "reg_alpha", "min_split_loss": "gamma"}
    rule_defaults: ClassVar[Options] = {"tree_method": "hist", "max_depth": 6, "colsample_bynode": 1}
    option_rules = (
        Fault("max_depth", "must not be 0 with tree_method: exact", lambda o: _is_exact(o) and o["max_depth"] == 0),
        Fault(
            "colsample_bynode", "is not for tree_method: exact", lambda o: _is_exact(o) and o["colsample_bynode"] < 1
        ),
    )

    def ranges(self, given: Options, facts: Facts) -> Options:
        return {
            "n_estimators": Range(50, 800, log=True),
            "learning_rate": Range(0.02, 0.3, log=True),
            "max_depth": Range(2, 8),
            "min_child_weight": Range(1, 100, log=True),
            "subsample": Range(0.5, 1),
            "colsample_bytree": _share_of_variables(facts.variables),
        }


class LightGBM(_Booster):
    kind = "LightGBM"
    objectives: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "two classes": ("binary",),
        "several classes": ("multiclass",),
        "regression": ("regression", "l2", "mse", "rmse", "regression_l1", "l1", "mae", "huber", "fair"),
    }
    option_types: ClassVar[Mapping[str, Option]] = {
        "objective": _objective(objectives),
        **_SHARED,
        "num_leaves": whole(at_least=2, at_most=131072),
        "max_depth": whole(at_least=-1),
        **dict.fromkeys(["min_child_samples", "subsample_freq"], whole(at_least=0)),
        **dict.fromkeys(["min_split_gain", "path_smooth"], _PENALTY),
        "colsample_bynode": _SHARE,
        **dict.fromkeys(["min_data_in_bin", "subsample_for_bin"], whole(at_least=1)),
        "extra_trees": FLAG,
        **dict.fromkeys(["alpha", "fair_c"], number(above=0)),
        "boosting_type": word("gbdt"),
        **IGNORED,
    }
    aliases: ClassVar[Mapping[str, str]] = _ALIASES | {
        **dict.fromkeys(["num_iterations", "num_trees"], "n_estimators"),
        **{"bagging_fraction": "subsample", "bagging_freq": "subsample_freq"},
        **{"feature_fraction": "colsample_bytree", "feature_fraction_bynode": "colsample_bynode"},
        **{"min_data_in_leaf": "min_child_samples", "min_sum_hessian_in_leaf": "min_child_weight"},
        **{"lambda_l1": "reg_alpha", "lambda_l2": "reg_lambda", "min_gain_to_split": "min_split_gain"},
        **{"boosting": "boosting_type", "num_threads": "n_jobs", "verbose": "verbosity", "metric": "eval_metric"},
    }
    rule_defaults: ClassVar[Options] = {"subsample_freq": 0}
    option_rules = (Idle("subsample", "without subsample_freq", lambda o: o["subsample_freq"] == 0),)

    def ranges(self, given: Options, facts: Facts) -> Options:
        return {
            "n_estimators": Range(50, 800, log=True),
            "learning_rate": Range(0.02, 0.3, log=True),
            "num_leaves": Range(4, 64, log=True),
            "min_child_samples": Range(10, 300, log=True),
            "subsample": Range(0.5, 1),
            "subsample_freq": 1,
            "colsample_bytree": _share_of_variables(facts.variables),
        }
