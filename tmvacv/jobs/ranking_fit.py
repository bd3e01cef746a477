"""Trains for a step in the selection of variables, and measures their importance."""

from dataclasses import dataclass, replace

import numpy as np

from tmvacv.events.table import Events
from tmvacv.jobs.fit import Fit, check_usable
from tmvacv.jobs.job import Outcome
from tmvacv.jobs.permutation import Permute
from tmvacv.jobs.transformation import transformer

_MOST_VALUES = 25_000_000  # of all shuffled copies of the inputs


@dataclass(frozen=True, eq=False)
class RankingFit(Fit):
    """It keeps no model. It gives the scores on the validation rows, and then what `shuffling` gives for this fit."""

    shuffling: Permute

    def key(self, events: Events) -> bytes:
        return self._key("Rank", events, self.shuffling.key(events))

    def run(self, events: Events, threads: int) -> Outcome:
        from tmvacv.models.scorers.shuffling import variants  # loads numba

        staged, x, rounds = self.engine.staged, events.x[self.shuffling.rows], self.shuffling.donors(events)
        if not staged or len(rounds) * (x.shape[1] + 1) * x.size > _MOST_VALUES:
            fit = super().run(events, threads)
            return Outcome(np.append(fit.values, replace(self.shuffling, member=fit.xml).run(events, threads).values))
        # To write a weight file and read it again would take as long as the training.
        training, transform = self._training(events, threads), transformer(x.shape[1], self.transformation)
        plain = self._inputs_to_score(training)
        inputs = np.concatenate([plain, *(transform(each) for donors in rounds for each in variants(x, donors))])
        last = self.setting.options.get(staged.option, staged.default)
        (scores,) = self._learner(events).stages(self.setting, training, [last], inputs)
        check_usable(scores[: len(plain)])
        shuffled = scores[len(plain) :].reshape(len(rounds), -1, len(x), *scores.shape[1:])
        return Outcome(np.append(scores[: len(self.validation)], self.shuffling.losses(events, shuffled)))
