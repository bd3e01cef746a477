"""Which fits tune a method and give its members. The study counts them here, and then does them from here."""

from collections.abc import Sequence
from dataclasses import dataclass

from tmvacv.methods.space import Space
from tmvacv.options.ranges import Range
from tmvacv.splits.folds import Folds, Part
from tmvacv.stats.metrics.metric import BuiltIn
from tmvacv.training.pruning import Stages, allows_pruning
from tmvacv.training.samplers import count_trials
from tmvacv.training.search import Search


@dataclass(frozen=True)
class TrainingPlan:
    """space: what is left to search, beside the option that each fit scores at all of its `stages`.

    parts: each trial is fitted to these, and so are the chosen options.
    whole: the part for one more fit, to all non-test events.
    drops_models: whether trials keep only their metric, and no model.
    """

    search: Search
    space: Space
    trials: int
    parts: Sequence[Part]
    whole: Part | None
    prunes: bool
    drops_models: bool
    stages: Stages | None

    @classmethod
    def of(cls, space: Space, search: Search, folds: Folds, *, refit: bool = False) -> "TrainingPlan":
        staged, stages = space.engine.staged, None
        # Each fold's own optimum needs every trial on every fold.
        may_save_fits = search.select == "mean" and folds.measures_each_part
        prunes = may_save_fits and allows_pruning(folds) and (bool(staged) if search.prune is None else search.prune)
        if staged and may_save_fits and staged.option in space.axes and isinstance(search.target, BuiltIn):
            span = space.axes[staged.option]
            values = span.spread(staged.points) if isinstance(span, Range) else sorted(span.choices)
            stages = Stages(staged.option, tuple(values), staged.reach if prunes else None)
            space = space.fixing(staged.option, values[-1])
        trials = count_trials(space, search)
        whole = folds.whole if refit or not folds.keeps_parts else None
        drops_models = stages is not None or (staged is not None and trials > 1)
        return cls(search, space, trials, folds.parts, whole, prunes, drops_models, stages)

    @property
    def chooses(self) -> bool:
        """Whether there is more than one set of options to choose from."""
        return self.trials > 1 or (self.stages is not None and len(self.stages.values) > 1)

    @property
    def trains_again(self) -> bool:
        """Whether the final fits are new ones, and not those of the best trials."""
        return self.drops_models or (self.search.select == "averaged" and self.chooses)

    @property
    def fits(self) -> int:
        """Pruning may spare some of them."""
        rounds = self.trials + 1 if self.trains_again else self.trials
        return rounds * len(self.parts) + (1 if self.whole else 0)
