"""Builds a method's weight files. A file gets a Reader's name only if a stock Reader gives the measured scores."""

import functools
from dataclasses import dataclass

import numpy as np

from tmvacv.execution.runner import together
from tmvacv.jobs.job import pack, unpack
from tmvacv.jobs.read_back import ReadBack
from tmvacv.models.against_rest import against_rest_file, files_by_class
from tmvacv.models.average import average_file
from tmvacv.models.merging import merged_file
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
    """paths: each model's place in the run directory. contents: the bytes at each such place.

    class_paths: if each of several classes is learnt against the rest, the places of its own models.
    """

    paths: dict[str, str]
    class_paths: dict[str, dict[str, str]]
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
    pool, task = trainer.folds.pool, trainer.events.task
    rows = pool[np.linspace(0, len(pool) - 1, min(_CHECKED_EVENTS, len(pool))).astype(int)]
    members = [*trained.members, trained.refit] if trained.refit else trained.members
    files = await together(_files_of(trainer, member) for member in members)
    contents: dict[str, bytes] = {}
    warnings: list[str] = []

    async def checked(candidates: dict[str, _Candidate], ending: str = "") -> dict[str, str]:
        problems = await together(
            _reader_problem(trainer, trained, rows, role + ending, c) for role, c in candidates.items()
        )
        warnings.extend(filter(None, problems))
        paths = {}
        for (role, candidate), problem in zip(candidates.items(), problems, strict=True):
            paths[role] = f"models/{trainer.name}/{role}{ending}.{'tmvacv' if problem else 'weights'}.xml"
            contents[paths[role]] = candidate.file.barred_from_reader().to_bytes() if problem else candidate.xml
        return paths

    if trained.setting.is_against_rest(task):
        by_class = {
            name: _candidates(trained, [parts[label] for parts in files], rows, label)
            for name, label in task.classes.items()
        }
        class_paths = {name: await checked(candidates, f"_{name}") for name, candidates in by_class.items()}
        whole = _over_classes(trained, by_class)
        paths = {role: f"models/{trainer.name}/{role}.tmvacv.xml" for role in whole}
        contents |= {paths[role]: file.to_bytes() for role, file in whole.items()}
    else:
        paths, class_paths = await checked(_candidates(trained, [file for (file,) in files], rows)), {}
    version = files[0][0].info.get("ROOT Release", "").split(" ")[0].replace("/", ".")
    return ModelFiles(paths, class_paths, contents, list(dict.fromkeys(warnings)), version)


async def _files_of(trainer: Trainer, member: Member) -> list[WeightFile]:
    """For the user's variables: one file, or one for each class against the rest."""
    events, xml = trainer.events, unpack(member.fit.xml)
    transformation = unpack(await trainer.transformation(member.setting))
    chain = member.setting.parameters.get("VarTransform", "")
    if member.setting.is_against_rest(events.task):
        files = list(files_by_class(WeightFile.parse(xml)).values())
    else:
        files = [WeightFile.parse_sealed(xml)]
    return [
        f.for_raw_inputs(trainer.name, events.variables, trainer.view.extremes, chain, transformation) for f in files
    ]


def _candidates(
    trained: Trained, files: list[WeightFile], rows: Array, output: int | None = None
) -> dict[str, _Candidate]:
    """By role. `files` are the members' and then any refit's; `output` is the one of several that they give."""
    folds, members, name = trained.folds, files[: len(trained.members)], files[0].name

    def measured(scores: Array) -> Array:
        return scores[rows] if output is None else scores[rows, output]

    mean = members[0]
    if len(members) > 1:
        combine = merged_file if trained.scale.is_merged else average_file
        mean = combine(members, name, list(trained.merits) if trained.is_weighted else None)
    scores = np.array([*map(measured, trained.member_scores), measured(trained.average)])
    candidates = {
        "average": _Candidate(mean, scores[-1]),
        "best": _Candidate(members[trained.best], scores[trained.best]),
    }
    if folds.routes:
        fold = np.arange(len(rows)) % (folds.k + 1) - 1
        routed = routed_file(members[: folds.k], mean, name, by_id=folds.by_id)
        candidates["routed"] = _Candidate(routed, scores[fold, np.arange(len(rows))], fold)
    if trained.refit:
        candidates["refit"] = _Candidate(files[-1], measured(trained.refit.scores))
    if folds.keeps_parts:
        candidates |= {f"fold{i}": _Candidate(member, scores[i]) for i, member in enumerate(members)}
    return candidates


def _over_classes(trained: Trained, by_class: dict[str, dict[str, _Candidate]]) -> dict[str, WeightFile]:
    """For each role, one file with the models of all classes."""
    roles, folds = list(next(iter(by_class.values()))), trained.folds

    def file_for(role: str) -> WeightFile:
        if role != "routed":
            return against_rest_file({name: candidates[role].file for name, candidates in by_class.items()})
        members, mean = [file_for(f"fold{i}") for i in range(folds.k)], file_for("average")
        return routed_file(members, mean, mean.name, by_id=folds.by_id).barred_from_reader()

    return {role: file_for(role) for role in roles}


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
        gap = np.abs(outcome.values - model.expected.ravel()).max()
        if gap <= _TOLERANCE * (1 if trained.scale.bounded else np.ptp(model.expected)):
            return None
        problem = f"a stock TMVA::Reader's scores are off by up to {gap:.2g}"
    return f"{role} is saved as {role}.tmvacv.xml, for tmvacv to apply: {problem}"
