"""Which of a method's scores the overtraining tests compare."""

import itertools
from dataclasses import replace

import numpy as np

from tmvacv.splits.folds import Part
from tmvacv.stats.overtraining import Overtraining, overtraining_tests
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array
from tmvacv.training.members import Trained
from tmvacv.training.trainer import Trainer

_COMPARED_REPLICAS = 5


async def overtraining_of(trainer: Trainer, trained: Trained) -> Overtraining:
    folds = trained.folds
    models: list[tuple[Array, Part]] = []  # the scores for every event, and the rows behind them
    if len(folds.test):
        models = [(trained.average, folds.average)]
        compared = "the average on the events that it trained on and on the test set"
    elif folds.keeps_parts:
        models = list(zip(trained.member_scores, folds.parts[: folds.k], strict=False))
        compared = "each member on its training events and on its validation events"
    elif folds.kind == "Bootstrap":
        for fit, part in zip(trained.fits[:_COMPARED_REPLICAS], folds.parts, strict=False):
            scoring = await trainer.score(trained.setting, fit)
            models.append((scoring.values, replace(part, train=np.unique(part.train))))
        compared = f"each of {len(models)} replicas on the events that it drew and on the others"
    else:
        compared = "nothing: the model has trained on every event, so reserve a test set"

    def scored(scores: Array, part: Part) -> tuple[Scored, Scored]:
        seen, unseen = part.seen_and_unseen(folds.test)
        return trained.scored(seen, scores), trained.scored(unseen, scores)

    pairs = itertools.starmap(scored, models)  # only one is in memory at a time
    return {"compared": compared, **overtraining_tests(trainer.events.task, pairs, trainer.seed, len(models))}
