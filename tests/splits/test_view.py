"""A method that sees some rows and variables of a study is trained as in a study of those alone."""

import numpy as np
import pytest
from helpers import blobs, model_files

import tmvacv as cv
from tmvacv.execution.pools import Local
from tmvacv.execution.progress import Progress
from tmvacv.execution.runner import Runner
from tmvacv.methods.space import Space
from tmvacv.splits.view import View
from tmvacv.training.members import train_members
from tmvacv.training.model_files import build_model_files
from tmvacv.training.plan import TrainingPlan
from tmvacv.training.trainer import Trainer
from tmvacv.training.trials import tune

X, LABEL, WEIGHT = blobs(900)
IDS, KEEP, COLUMNS = np.arange(900), X[:, 1] > 0, [2, 0]


def whole_and_separate(split):
    whole = cv.Events.from_arrays(X, LABEL, weight=WEIGHT, event_id=IDS, spectators={"s": X[:, 1]})
    separate = cv.Events.from_arrays(
        X[KEEP][:, COLUMNS], LABEL[KEEP], variables=["x2", "x0"], weight=WEIGHT[KEEP], event_id=IDS[KEEP]
    )
    return View(whole, split.realise(whole, 1)), separate


@pytest.mark.parametrize("split", [cv.KFold(3, repeats=2), cv.HoldOut()], ids=["k-fold", "hold-out"])
def test_a_selection_has_the_events_and_folds_of_a_separate_study(split):
    whole, separate = whole_and_separate(split)
    view, folds = whole.select(KEEP, COLUMNS), split.realise(separate, 1)
    assert view.events.fingerprint == separate.fingerprint
    assert [sample.count for sample in view.events.yields] == [sample.count for sample in separate.yields]
    np.testing.assert_array_equal(view.events.spectators["s"], X[KEEP, 1])
    np.testing.assert_array_equal(view.folds.test, folds.test)
    for ours, theirs in zip([*view.folds.parts, view.folds.swap], [*folds.parts, folds.swap], strict=True):
        if ours or theirs:
            np.testing.assert_array_equal(ours.train, theirs.train, strict=True)
            np.testing.assert_array_equal(ours.validation, theirs.validation, strict=True)


def test_workers_with_all_events_give_the_models_of_a_separate_study(tmp_path):
    split, search = cv.KFold(3), cv.Search(3)
    method = cv.MLP(engine="fast", NCycles=10, neurons=cv.Range(2, 9))
    whole, separate = whole_and_separate(split)
    wider = X[:, 1] > -1
    view = whole.select(wider, [1, 2, 0]).select(KEEP[wider], [1, 2])
    space = Space(method, view.events)
    plan = TrainingPlan.of(space, search, view.folds)
    runner = Runner(Local(whole.events, 300, 1), Progress({"m": plan.fits}, 1, quiet=True), None)
    trainer = Trainer("m", space, view, 1, runner)

    async def files():
        return await build_model_files(trainer, await train_members(trainer, plan, await tune(trainer, plan)))

    study = cv.Study(separate, {"m": method}, split=split, search=search, importance=False)
    assert runner.drive(files).contents == model_files(study.run(tmp_path, report=False, quiet=True))
