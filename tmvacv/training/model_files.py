"""Builds a method's weight files. A file gets a Reader's name only if a stock Reader gives the measured scores."""

import functools
from dataclasses import dataclass

import numpy as np

from tmvacv.execution.runner import together
from tmvacv.jobs.job import pack, unpack
from tmvacv.jobs.read_back import ReadBack
from tmvacv.models.average import average_file
from tmvacv.models.routed import has_product_kernel, routed_file
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.svm import MISREAD
from tmvacv.options.transforms import only_normalises
from tmvacv.support.values import Array
from tmvacv.training.members import Member, Trained
from tmvacv.training.trainer import Trainer

_CHECKED_EVENTS = 200
# Of the score's range. TMVA's SVM rounds to float32 and its tanh may be an approximation.
_TOLERANCE = 2e-3


@dataclass(frozen=True)
class ModelFiles:
    """paths: each model's place in the run directory. contents: the bytes at each such place."""

    paths: dict[str, str]
    contents: dict[str, bytes]
    warnings: list[str]
    root_version: str


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A model, the scores that the study has measured for the checked events, and their fold if it takes one."""

    file: WeightFile
    expected: Array
    fold: Array | None = None

    @functools.cached_property
    def xml(self) -> bytes:
        return self.file.to_bytes()


async def build_model_files(trainer: Trainer, trained: Trained) -> ModelFiles:
    pool = trainer.folds.pool
    rows = pool[np.linspace(0, len(pool) - 1, min(_CHECKED_EVENTS, len(pool))).astype(int)]
    candidates = await _candidates(trainer, trained, rows)
    problems = await together(_reader_problem(trainer, trained, rows, *item) for item in candidates.items())
    paths, contents = {}, {}
    for (role, candidate), problem in zip(candidates.items(), problems, strict=True):
        paths[role] = f"models/{trainer.name}/{role}.{'tmvacv' if problem else 'weights'}.xml"
        contents[paths[role]] = candidate.file.barred_from_reader().to_bytes() if problem else candidate.xml
    release = candidates["average"].file.info.get("ROOT Release", "")
    warnings = list(dict.fromkeys(filter(None, problems)))
    return ModelFiles(paths, contents, warnings, root_version=release.split(" ")[0].replace("/", "."))


async def _candidates(trainer: Trainer, trained: Trained, rows: Array) -> dict[str, _Candidate]:
    name, events, folds = trainer.name, trainer.events, trainer.folds

    async def file_of(member: Member) -> WeightFile:
        transformation = unpack(await trainer.transformation(member.setting))
        chain = member.setting.parameters.get("VarTransform", "")
        file = WeightFile.parse_sealed(unpack(member.fit.xml))
        return file.for_raw_inputs(name, events.variables, trainer.view.extremes, chain, transformation)

    members = await together(map(file_of, trained.members))
    mean = members[0]
    if len(members) > 1:
        mean = average_file(members, name, list(trained.merits) if trained.is_weighted else None)
    scores = np.array([own[rows] for own in trained.member_scores])
    candidates = {
        "average": _Candidate(mean, trained.average[rows]),
        "best": _Candidate(members[trained.best], scores[trained.best]),
    }
    if folds.routes:
        fold = np.arange(len(rows)) % (folds.k + 1) - 1
        expected = np.where(fold < 0, trained.average[rows], scores[fold, np.arange(len(rows))])
        candidates["routed"] = _Candidate(
            routed_file(members[: folds.k], mean, name, by_id=folds.by_id), expected, fold
        )
    if trained.refit:
        candidates["refit"] = _Candidate(await file_of(trained.refit), trained.refit.scores[rows])
    if folds.keeps_parts:
        candidates |= {f"fold{i}": _Candidate(member, scores[i]) for i, member in enumerate(members)}
    return candidates


async def _reader_problem(trainer: Trainer, trained: Trained, rows: Array, role: str, model: _Candidate) -> str | None:
    """The warning for a model that a stock Reader must not get."""
    if has_product_kernel(model.file):
        return MISREAD
    chains = [member.setting.steps for member in trained.members]
    is_transformed_by_tmva = any(steps and not only_normalises(steps) for steps in chains)
    if not (trainer.space.engine.needs_read_back or is_transformed_by_tmva):
        return None
    outcome = await trainer.attempt(ReadBack(pack(model.xml), rows, model.fold), f"reading back {role}")
    if outcome.failure:
        problem = f"a stock TMVA::Reader fails on it ({outcome.failure})"
    else:
        gap = np.abs(outcome.values - model.expected).max()
        if gap <= _TOLERANCE * (1 if trained.scale.bounded else np.ptp(model.expected)):
            return None
        problem = f"a stock TMVA::Reader's scores are off by up to {gap:.2g}"
    return f"{role} is saved as {role}.tmvacv.xml, for tmvacv to apply: {problem}"
