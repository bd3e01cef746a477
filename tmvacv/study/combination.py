"""The procedure of a combination: it fits weights where another method is tuned, and joins where that is trained."""

from collections.abc import Mapping

from tmvacv.errors import MethodError
from tmvacv.evaluation.likeness import likenesses
from tmvacv.execution.runner import Runner
from tmvacv.jobs.job import Outcome
from tmvacv.methods.combination import CombinationSpace
from tmvacv.study.procedure import Finished, Learnt, Procedure
from tmvacv.training.combiner import Combiner, Source, stack_of
from tmvacv.training.members import Member, Trained, train_with
from tmvacv.training.trainer import Trainer

_FEW_CHANGED = 0.02  # of the events


class CombinationProcedure(Procedure):
    space: CombinationSpace

    @property
    def fits(self) -> int:
        return 0

    def _parts(self, earlier: Mapping[str, Finished]) -> dict[str, Finished]:
        if lacking := [name for name in self.space.method.of if name not in earlier]:
            raise MethodError(self.name, f"it combines {lacking[0]}, which has no results")
        return {name: earlier[name] for name in self.space.method.of}

    async def _learn(self, runner: Runner, earlier: Mapping[str, Finished]) -> Learnt:
        parts, plan, settings = self._parts(earlier), self._training, self._settings
        view = self.space.view_of(self._view, {name: part.trained.view for name, part in parts.items()})
        plain = Trainer(self.name, self.space, view, settings.seed, runner, self._category)
        combiner = Combiner(
            plain, self.space, {name: Source(part.trainer, part.trained) for name, part in parts.items()}
        )
        each = [combiner.setting] * len(plan.parts)
        trained = await train_with(
            combiner, plan, combiner.setting, each, is_tuned=True, refit=settings.refit, averaging=settings.average
        )
        record = {
            "weights": dict(zip(parts, combiner.stack.weights, strict=True)),
            "pairs": likenesses({name: part.trained for name, part in parts.items()}),
        }
        found = []
        if (share := combiner.changed_share(trained)) > _FEW_CHANGED:
            found.append(
                f"the VarTransform of {self.space.host} does not resolve all cuts of the forests, which changes the "
                f"score of {share:.0%} of the events; the values are those of the file as it is. A placeholder or a "
                "long tail is the usual cause; use an expression such as max(x,-1) or log(x)"
            )
        entries = {"variables": list(map(str, view.events.variables)), "combination": record}
        return Learnt(combiner, trained, entries, found)

    async def _learn_nested(self, runner: Runner, trained: Trained, earlier: Mapping[str, Finished]) -> Trained | None:
        """Each fold gets weights that are fitted on the other folds."""
        if not (methods := [part.nested for part in self._parts(earlier).values() if part.nested]):
            return None
        folds, members = methods[0].folds, []
        for fold, part in enumerate(folds.parts):
            scores = stack_of(methods, part.train).total([each.member_scores[fold] for each in methods])
            members.append(Member(trained.setting, Outcome(scores[part.validation]), Outcome(scores)))
        return Trained.of(trained.view.with_folds(folds), trained.metric, members)
