"""The procedure of a combination: it fits weights where another method is tuned, and joins where that is trained."""

from collections.abc import Mapping

from tmvacv.errors import MethodError
from tmvacv.evaluation.likeness import CombinationRecord, likenesses
from tmvacv.execution.runner import Runner
from tmvacv.jobs.job import Outcome
from tmvacv.methods.combination import NOT_FOR_A_READER, CombinationSpace
from tmvacv.study.procedure import Finished, Learnt, Procedure
from tmvacv.training.combiner import Combiner, Source, stack_of
from tmvacv.training.members import Member, Trained, train_with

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
        parts, plan, settings, found = self._parts(earlier), self._training, self._settings, []
        sources = {name: Source(part.trainer, part.trained) for name, part in parts.items()}
        combiner = Combiner(self.trainer(runner), self.space, sources, is_one_file=self.space.is_one_file)
        if combiner.host and (share := await combiner.changed_share()) > _FEW_CHANGED:
            found.append(
                f"{NOT_FOR_A_READER}: the VarTransform of {combiner.host} does not resolve the cuts of the forests, "
                f"so one file would change the score of {share:.0%} of the events. A placeholder or a long tail is the "
                "usual cause; use an expression such as max(x,-1) or log(x)"
            )
            combiner = Combiner(self.trainer(runner), self.space, sources, is_one_file=False)
        each = [combiner.setting] * len(plan.parts)
        trained = await train_with(
            combiner, plan, combiner.setting, each, is_tuned=True, refit=settings.refit, averaging=settings.average
        )
        pairs = likenesses({name: part.trained for name, part in parts.items()})
        record = CombinationRecord(weights=combiner.weights, pairs=pairs)
        variables = list(map(str, combiner.events.variables))
        return Learnt(combiner, trained, {"variables": variables, "combination": record}, found)

    async def _learn_nested(self, runner: Runner, trained: Trained, earlier: Mapping[str, Finished]) -> Trained | None:
        """Each fold gets weights that are fitted on the other folds."""
        if not (methods := [part.nested for part in self._parts(earlier).values() if part.nested]):
            return None
        folds, members = methods[0].folds, []
        for fold, part in enumerate(folds.parts):
            scores = stack_of(methods, part.train).total([each.member_scores[fold] for each in methods])
            members.append(Member(trained.setting, Outcome(scores[part.validation]), Outcome(scores)))
        return Trained.of(trained.view.with_folds(folds), trained.metric, members)
