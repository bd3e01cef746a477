"""Turns one method's settings into jobs, and asks the runner for them."""

from collections.abc import Sequence
from dataclasses import replace

from tmvacv.engines.magnitudes import columns_to_rescale
from tmvacv.errors import InputError, MethodError
from tmvacv.execution.runner import Runner
from tmvacv.jobs.booking import CheckBooking
from tmvacv.jobs.fit import Fit
from tmvacv.jobs.job import Job, Outcome
from tmvacv.jobs.score import Score
from tmvacv.jobs.transformation import FitTransformation
from tmvacv.methods.space import Space
from tmvacv.options.setting import Setting
from tmvacv.options.transforms import Step
from tmvacv.splits.folds import Part
from tmvacv.splits.view import View
from tmvacv.support.hashing import derived_seed


class Trainer:
    def __init__(self, name: str, space: Space, view: View, seed: int, runner: Runner, category: str = "") -> None:
        self.name, self.space, self.view, self.seed, self.category = name, space, view, seed, category
        self.events, self.folds = view.events, view.folds
        self.progress = runner.progress
        self.runner = runner
        self._transformations: dict[tuple[Step, ...], bytes] = {}

    def with_variables(self, columns: Sequence[int]) -> "Trainer":
        view = self.view.with_variables(columns)
        return Trainer(self.name, self.space.for_events(view.events), view, self.seed, self.runner, self.category)

    @property
    def folder(self) -> str:
        """Of its models, in the run directory."""
        return f"models/{self.name}/{self.category}" if self.category else f"models/{self.name}"

    async def attempt(self, job: Job, title: str, *, planned: bool = False, recall_failure: bool = False) -> Outcome:
        """Do a job whose outcome may be a failure."""
        title = f"category {self.category}, {title}" if self.category else title
        return await self.runner.do(job, self.view, self.name, title, planned=planned, recall_failure=recall_failure)

    async def require(self, job: Job, title: str, *, planned: bool = False) -> Outcome:
        """Do a job, and raise if it fails."""
        outcome = await self.attempt(job, title, planned=planned)
        if outcome.failure:
            raise MethodError(self.name, f"{title} failed: {outcome.failure}. See logs/{self.name}.log")
        return outcome

    async def check_options(self) -> None:
        """Have TMVA read the options that we cannot check ourselves."""
        for setting in self.space.for_tmva_to_check():
            outcome = await self.attempt(CheckBooking(setting, self.folds.pool), "booking")
            if outcome.failure:
                raise InputError(f"TMVA refuses the options: {outcome.failure}", f"methods.{self.name}")

    async def transformation(self, setting: Setting) -> bytes:
        """Fitted once, on all non-test events: the members of an average must share it."""
        if setting.steps not in self._transformations:
            rows, xml = self.folds.pool, b""
            rescaled = columns_to_rescale(self.space.engine, setting, self.view.extremes)
            if setting.steps or rescaled:
                title = f"VarTransform={setting.parameters.get('VarTransform', 'N')}"
                xml = (await self.require(FitTransformation(setting.steps, rows, rescaled), title)).xml
            self._transformations[setting.steps] = xml
        return self._transformations[setting.steps]

    async def fit_job(self, setting: Setting, part: Part) -> Fit:
        seed = derived_seed(self.seed, "fit", part.name)
        return Fit(setting, await self.transformation(setting), part.train, part.validation, seed)

    async def fit(self, setting: Setting, part: Part, *, planned: bool) -> Outcome:
        job = await self.fit_job(setting, part)
        return self._shaped(await self.require(job, f"the training for {part.name}", planned=planned))

    async def score(self, setting: Setting, fitted: Outcome) -> Outcome:
        return self._shaped(await self.require(Score(fitted.xml, await self.transformation(setting)), "scoring"))

    def _shaped(self, outcome: Outcome) -> Outcome:
        return replace(outcome, values=self.events.task.shaped(outcome.values))
