"""Asks the runner for one method's fits."""

from dataclasses import dataclass, field, replace

from tmvacv.engines.magnitudes import columns_to_rescale
from tmvacv.errors import RunError
from tmvacv.execution.runner import Runner
from tmvacv.jobs.fit import Fit, FitRescaled, FitTransformation, Job, Outcome, Score
from tmvacv.methods.space import Setting, Space
from tmvacv.options.transforms import Step
from tmvacv.splits.assignment import derived_seed
from tmvacv.splits.folds import Folds, Part
from tmvacv.splits.view import Yardstick
from tmvacv.training.search import Search


@dataclass(frozen=True, eq=False)
class Trainer:
    name: str
    space: Space
    search: Search
    seed: int
    yardstick: Yardstick
    runner: Runner
    _transformations: dict[tuple[Step, ...], bytes] = field(default_factory=dict, init=False)

    def on(self, folds: Folds) -> "Trainer":
        """The same method and events, divided another way."""
        return replace(self, yardstick=Yardstick(self.yardstick.events, folds))

    async def must(self, job: Job, title: str, *, planned: bool = False) -> Outcome:
        """Do a job that the study cannot do without."""
        outcome = await self.runner.do(job, self.name, title, planned=planned)
        if outcome.failure:
            raise RunError(f"methods.{self.name}: {title} failed: {outcome.failure}. See logs/{self.name}.log")
        return outcome

    async def transformation(self, setting: Setting) -> bytes:
        """Fitted once, on all non-test events: the members of an average must share it."""
        if setting.steps not in self._transformations:
            steps, rows, xml = setting.steps, self.yardstick.folds.pool, b""
            columns = columns_to_rescale(setting, self.yardstick.events.x[rows])
            if steps or columns:
                job = FitRescaled(steps, rows, columns) if columns else FitTransformation(steps, rows)
                xml = (await self.must(job, f"VarTransform={setting.parameters.get('VarTransform', 'N')}")).xml
            self._transformations[steps] = xml
        return self._transformations[setting.steps]

    async def job(self, setting: Setting, part: Part) -> Fit:
        seed = derived_seed(self.seed, "fit", part.name)
        return Fit(setting, await self.transformation(setting), part.train, part.validation, seed)

    async def fit(self, setting: Setting, part: Part, *, planned: bool) -> Outcome:
        return await self.must(await self.job(setting, part), f"the training for {part.name}", planned=planned)

    async def score(self, setting: Setting, fitted: Outcome) -> Outcome:
        return await self.must(Score(fitted.xml, await self.transformation(setting)), "scoring")
