"""Trials and fits that a search stops early."""

import numpy as np
import pytest
from helpers import blob_events, model_files
from shared.studies import quiet_run

import tmvacv as cv
from tmvacv.execution.runner import Runner
from tmvacv.jobs.staged_fit import StagedFit

pytestmark = pytest.mark.slow


def test_stopping_past_the_best_number_of_trees_saves_trees_and_keeps_the_optimum(tmp_path, monkeypatch):
    trees, do = [], Runner.do

    async def counting(self, job, *more, **keywords):
        outcome = await do(self, job, *more, **keywords)
        if isinstance(job, StagedFit):
            trees.append(job.stages[len(outcome.values) - 1])
        return outcome

    monkeypatch.setattr(Runner, "do", counting)
    ranges = {"NTrees": cv.Range(5, 300), "Shrinkage": cv.Choice(0.3, 0.35, 0.4, 0.45, 0.5, 0.28, 0.25, 0.2)}
    methods = {"bdt": cv.BDT(engine="fast", BoostType="Grad", MinNodeSize=0.5, **ranges)}
    stopped = quiet_run(blob_events(2000), methods, tmp_path / "stopped")["bdt"]
    assert trees[:12] == [300] * 12 and np.median(trees[12:]) < 60
    whole = quiet_run(blob_events(2000), methods, tmp_path / "whole", search=cv.Search(prune=False))["bdt"]
    assert stopped.validation["auc"]["value"] > whole.validation["auc"]["value"] - 0.001


def test_pruning_spares_fits_keeps_the_best_and_follows_no_worker(tmp_path):
    bdt = cv.BDT(
        engine="fast",
        BoostType="Grad",
        NTrees=30,
        MaxDepth=cv.Range(1, 9),
        MinNodeSize=0.2,
        Shrinkage=cv.Range(0.01, 1, log=True),
    )
    pruned, again, whole = (
        quiet_run(
            blob_events(3000),
            {"bdt": bdt},
            tmp_path / f"{workers}{prune}",
            workers=workers,
            split=cv.KFold(5),
            search=cv.Search(20, sampler="random", prune=prune),
        )
        for workers, prune in ((1, None), (3, None), (2, False))
    )
    assert pruned["bdt"].summary == again["bdt"].summary and model_files(pruned) == model_files(again)
    trials, all_folds = (result["bdt"].summary["search"]["trials"] for result in (pruned, whole))
    assert sum(trial["pruned"] for trial in trials) >= 8 and not any(trial["pruned"] for trial in all_folds)
    for trial, full in zip(trials, all_folds, strict=True):
        assert trial["folds"] == full["folds"][: len(trial["folds"])]
        assert trial["pruned"] == (len(trial["folds"]) < 5)
    assert pruned["bdt"].validation["auc"]["value"] > whole["bdt"].validation["auc"]["value"] - 0.001
    drawn = {line.get_label(): len(line.get_xdata()) for line in cv.plot.history(pruned, "bdt").get_lines()}
    assert drawn["trial"] <= sum(not trial["pruned"] for trial in trials) and drawn["pruned"] > 0
