"""Trains with XGBoost or LightGBM, and writes the forest as a Grad BDT."""

import importlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tmvacv.engines.engine import Engine, Staged, Training
from tmvacv.models.foreign.forest import written_forest
from tmvacv.models.foreign.from_lightgbm import read_lightgbm
from tmvacv.models.foreign.from_xgboost import read_xgboost
from tmvacv.models.foreign.importing import checked_forest
from tmvacv.models.foreign.source import Source, SourceForest
from tmvacv.models.merging import rescaled_file
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.stats.scales import softmax
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TwoClasses


class _Booster(Engine):
    """A fit has one thread, as the libraries do not promise the same trees with more."""

    tasks = (TwoClasses, SeveralClasses, Regression)
    staged = Staged("n_estimators", default=100, reach=1.5, points=30)
    needs_read_back = False  # its files have the form of the fast BDT's

    def start(self) -> None:
        from tmvacv.support.arithmetic import start_numba

        start_numba()  # for the check of each forest
        importlib.import_module(self.name)

    def fit(self, setting: Setting, training: Training) -> WeightFile:
        (booster,) = self._boosted(setting, training, [setting.options["n_estimators"]])
        source = self._read(booster)
        assert isinstance(source.model, SourceForest)
        file, _ = checked_forest(source, written_forest(source.model, source.task, training.table.shape[1]))
        return file if training.target is None else rescaled_file(file, *training.target_scale)

    def stages(self, setting: Setting, training: Training, values: Sequence[int], x: Array) -> Iterator[Array]:
        for margin in self._margins(setting, training, values, x):
            if training.target is not None:
                yield margin * training.target_scale[0] + training.target_scale[1]
            else:
                yield softmax(margin) if training.task.outputs else np.tanh(margin / 2)

    def _boosted(self, setting: Setting, training: Training, rounds: Sequence[int]) -> Iterator[Any]:
        """The library's Booster, after each of these numbers of rounds."""
        raise NotImplementedError

    def _margins(self, setting: Setting, training: Training, rounds: Sequence[int], x: Array) -> Iterator[Array]:
        raise NotImplementedError

    def _read(self, booster: Any) -> Source:
        raise NotImplementedError


def _parameters(setting: Setting, training: Training) -> dict[str, Any]:
    parameters = {name: value for name, value in setting.options.items() if name != "n_estimators"}
    parameters["seed"] = parameters.pop("random_state", training.seed % 2**31)
    classes = {"num_class": len(training.task.outputs)} if training.task.outputs else {}
    return parameters | classes | {"nthread": 1}


def _events(training: Training) -> tuple[Array, Array, Array]:
    """Those without a weight would still count as events in a leaf."""
    counted = training.weight != 0
    return training.table[training.rows[counted]], training.truth[counted], training.weight[counted]


class XGBoost(_Booster):
    name, kind, library = "xgboost", "XGBoost", "XGBoost"

    def _boosted(
        self, setting: Setting, training: Training, rounds: Sequence[int], cached: Sequence[Any] = ()
    ) -> Iterator[Any]:
        import xgboost

        x, truth, weight = _events(training)
        events = xgboost.DMatrix(x, truth, weight=weight, nthread=1)
        parameters = _parameters(setting, training)
        booster = xgboost.Booster(parameters, [events, *cached])
        for done in range(rounds[-1]):
            booster.update(events, done)
            if done + 1 in rounds:
                yield booster

    def _margins(self, setting: Setting, training: Training, rounds: Sequence[int], x: Array) -> Iterator[Array]:
        import xgboost

        events = xgboost.DMatrix(x, nthread=1)  # the Booster keeps their sums, and adds only the new trees
        for booster in self._boosted(setting, training, rounds, [events]):
            yield booster.predict(events, output_margin=True).astype(float)

    def _read(self, booster: Any) -> Source:
        return read_xgboost(booster)


class LightGBM(_Booster):
    name, kind, library = "lightgbm", "LightGBM", "LightGBM"

    def _boosted(self, setting: Setting, training: Training, rounds: Sequence[int]) -> Iterator[Any]:
        import lightgbm

        x, truth, weight = _events(training)
        # Left alone, it chooses its way to fill histograms by timing both.
        parameters = _parameters(setting, training) | {"deterministic": True, "force_col_wise": True, "verbosity": -1}
        booster = lightgbm.Booster(parameters, lightgbm.Dataset(x, truth, weight=weight, params=parameters))
        for done in range(rounds[-1]):
            booster.update()
            if done + 1 in rounds:
                yield booster

    def _margins(self, setting: Setting, training: Training, rounds: Sequence[int], x: Array) -> Iterator[Array]:
        margin, done = np.zeros(()), 0
        for booster in self._boosted(setting, training, rounds):
            if booster.current_iteration() > done:  # a round that finds no cut adds no tree
                margin = margin + booster.predict(x, start_iteration=done, raw_score=True, num_threads=1)
                done = booster.current_iteration()
            yield margin

    def _read(self, booster: Any) -> Source:
        return read_lightgbm(booster)
