"""Builds a method's weight files. A file gets a Reader's name only if a stock Reader gives the measured scores."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tmvacv.execution.runner import together
from tmvacv.jobs.job import pack, unpack
from tmvacv.jobs.read_back import ReadBack
from tmvacv.models.against_rest import against_rest_file, files_by_class
from tmvacv.models.average import average_file
from tmvacv.models.categories import categories_file
from tmvacv.models.combination import has_terms, mean_of_sums, parse_sum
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
_ALL_OUTPUTS = ""  # in place of a class, for models that are not learnt against the rest


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A model, some rows with the scores that the study has measured for them, and the spectators that it takes."""

    file: WeightFile
    rows: Array
    expected: Array
    spectators: Array | None = None

    @functools.cached_property
    def xml(self) -> bytes:
        return self.file.to_bytes()


@dataclass(frozen=True, eq=False)
class _Models:
    """candidates: by class and then by role.
    over_classes: if each class is learnt against the rest, a file with all classes for each role.
    """

    candidates: dict[str, dict[str, _Candidate]]
    over_classes: dict[str, WeightFile]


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
    models: _Models


async def build_model_files(trainer: Trainer, trained: Trained) -> ModelFiles:
    pool, task = trainer.folds.pool, trainer.events.task
    rows = pool[np.linspace(0, len(pool) - 1, min(_CHECKED_EVENTS, len(pool))).astype(int)]
    members = [*trained.members, trained.refit] if trained.refit else trained.members
    files = await together(_files_of(trainer, member) for member in members)
    if trained.setting.is_against_rest(task):
        by_class = {
            name: _candidates(trained, [parts[label] for parts in files], rows, label)
            for name, label in task.classes.items()
        }
        models = _Models(by_class, _over_classes(trained, by_class))
    else:
        models = _Models({_ALL_OUTPUTS: _candidates(trained, [file for (file,) in files], rows)}, {})
    chains = [member.setting.steps for member in trained.members]
    is_transformed_by_tmva = any(steps and not only_normalises(steps) for steps in chains)
    engine = trainer.space.engine
    version = files[0][0].info["ROOT Release"].split(" ")[0].replace("/", ".") if engine.uses_root else ""
    return await _checked(trainer, trained, models, version, engine.needs_read_back or is_transformed_by_tmva)


async def join_model_files(trainer: Trainer, trained: Trained, categories: Sequence[ModelFiles]) -> ModelFiles:
    """One file for all categories in each role. `trainer` has their events, and just the variables that they use."""
    events, category = trainer.events, trainer.events.category
    assert category is not None
    rows_of = [np.flatnonzero(category == index) for index in range(len(categories))]

    def file_of(files: Iterable[WeightFile]) -> WeightFile:
        return categories_file(events.categories, list(files), [variable.name for variable in events.variables])

    def joined(name: str, role: str) -> _Candidate:
        own = [files.models.candidates[name][role] for files in categories]
        rows = np.concatenate([in_category[each.rows] for in_category, each in zip(rows_of, own, strict=True)])
        folds = [each.spectators for each in own if each.spectators is not None]
        spectators = np.column_stack([category[rows], *([np.concatenate(folds)] if folds else [])])
        expected = np.concatenate([each.expected for each in own])
        return _Candidate(file_of(each.file for each in own), rows, expected, spectators)

    first = categories[0].models
    models = _Models(
        {name: {role: joined(name, role) for role in roles} for name, roles in first.candidates.items()},
        {
            role: file_of(files.models.over_classes[role] for files in categories).barred_from_reader()
            for role in first.over_classes
        },
    )
    return await _checked(trainer, trained, models, categories[0].root_version, reads_back=True)


async def _checked(trainer: Trainer, trained: Trained, models: _Models, version: str, reads_back: bool) -> ModelFiles:
    contents: dict[str, bytes] = {}
    warnings: list[str] = []

    async def path_of(stem: str, candidate: _Candidate) -> tuple[str, str | None]:
        problem = MISREAD if has_product_kernel(candidate.file) else None
        is_ours = has_terms(candidate.file)  # its combination has said why
        if reads_back and not (problem or is_ours):
            problem = await _reader_problem(trainer, trained, stem, candidate)
        is_barred = problem or is_ours
        path = f"{trainer.folder}/{stem}.{'tmvacv' if is_barred else 'weights'}.xml"
        contents[path] = candidate.file.barred_from_reader().to_bytes() if is_barred else candidate.xml
        return path, problem

    by_class: dict[str, dict[str, str]] = {}
    for name, candidates in models.candidates.items():
        suffix = "" if name == _ALL_OUTPUTS else f"_{name}"
        found = await together(path_of(role + suffix, each) for role, each in candidates.items())
        for role, (path, problem) in zip(candidates, found, strict=True):
            by_class.setdefault(name, {})[role] = path
            warnings += [problem] if problem else []
    paths = by_class.pop(_ALL_OUTPUTS, {})
    for role, file in models.over_classes.items():
        paths[role] = f"{trainer.folder}/{role}.tmvacv.xml"
        contents[paths[role]] = file.to_bytes()
    return ModelFiles(paths, by_class, contents, list(dict.fromkeys(warnings)), version, models)


async def _files_of(trainer: Trainer, member: Member) -> list[WeightFile]:
    """For the user's variables: one file, or one for each class against the rest."""
    events, xml = trainer.events, unpack(member.fit.xml)
    transformation = unpack(await trainer.transformation(member.setting))
    chain = member.setting.parameters.get("VarTransform", "")
    if member.setting.is_against_rest(events.task):
        files = list(files_by_class(WeightFile.parse(xml)).values())
    else:
        files = [parse_sum(xml) if member.setting.is_combination else WeightFile.parse_sealed(xml)]
    return [
        file.for_raw_inputs(trainer.name, events.variables, trainer.view.extremes, chain, transformation)
        .read_as(events.missing, events.elements_of, file.declared_score)
        .for_frameworks()
        for file in files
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
        combine = merged_file if trained.scale.is_merged or trained.averaging == "margin" else average_file
        combine = mean_of_sums if trained.setting.is_combination else combine
        mean = combine(members, name, list(trained.merits) if trained.is_weighted else None)
    scores = np.array([*map(measured, trained.member_scores), measured(trained.average)])
    candidates = {
        "average": _Candidate(mean, rows, scores[-1]),
        "best": _Candidate(members[trained.best], rows, scores[trained.best]),
    }
    if folds.routes:
        fold = np.arange(len(rows)) % (folds.k + 1) - 1
        routed = routed_file(members[: folds.k], mean, name, by_id=folds.by_id)
        candidates["routed"] = _Candidate(routed, rows, scores[fold, np.arange(len(rows))], fold)
    if trained.refit:
        candidates["refit"] = _Candidate(files[-1], rows, measured(trained.refit.scores))
    if folds.keeps_parts:
        candidates |= {f"fold{i}": _Candidate(member, rows, scores[i]) for i, member in enumerate(members)}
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


async def _reader_problem(trainer: Trainer, trained: Trained, role: str, model: _Candidate) -> str | None:
    """The warning for a model that a stock Reader must not get."""
    outcome = await trainer.attempt(ReadBack(pack(model.xml), model.rows, model.spectators), f"reading back {role}")
    if outcome.failure:
        problem = f"a stock TMVA::Reader fails on it ({outcome.failure})"
    else:
        gap = np.abs(outcome.values - model.expected.ravel()).max()
        if gap <= _TOLERANCE * (1 if trained.scale.bounded else np.ptp(model.expected)):
            return None
        problem = f"a stock TMVA::Reader's scores are off by up to {gap:.2g}"
    return f"{role} is saved as {role}.tmvacv.xml, for tmvacv to apply: {problem}"
