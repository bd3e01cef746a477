"""Builds a method's weight files. What TMVA had a hand in gets a Reader's name only once a Reader confirms it."""

from dataclasses import dataclass

import numpy as np

from tmvacv.execution.runner import together
from tmvacv.jobs.fit import ReadBack, pack, unpack
from tmvacv.models.tmva_xml import ensembles
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.svm import MISREAD
from tmvacv.options.transforms import only_normalises
from tmvacv.support.values import Array
from tmvacv.training.members import Member, Trained

_CHECKED_EVENTS = 200
# Of the score's range. TMVA's SVM rounds to float32 and its tanh may be an approximation.
_TOLERANCE = 2e-3


@dataclass(frozen=True)
class Delivery:
    """paths: each model's place in the run directory. files: the content of each such place."""

    paths: dict[str, str]
    files: dict[str, bytes]
    warnings: list[str]
    root_version: str


async def deliver(trained: Trained) -> Delivery:
    trainer = trained.trainer
    name, events, folds = trainer.name, trainer.yardstick.events, trainer.yardstick.folds
    extremes = np.array([end(events.x[folds.pool], axis=0) for end in (np.min, np.max)])

    async def dressed(member: Member) -> WeightFile:
        transformation = unpack(await trainer.transformation(member.setting))
        chain = member.setting.parameters.get("VarTransform", "")
        file = WeightFile.parse_sealed(unpack(member.fit.xml))
        return file.dressed(name, events.variables, extremes, chain, transformation)

    members = await together(map(dressed, trained.members))
    rows = folds.pool[np.linspace(0, len(folds.pool) - 1, min(_CHECKED_EVENTS, len(folds.pool))).astype(int)]
    # For each model: its file, the scores that the study has measured, and the spectator if it takes one.
    models: dict[str, tuple[WeightFile, Array, Array | None]] = {}
    mean = members[0]
    if len(members) > 1:
        mean = ensembles.average(members, name, list(trained.merits) if trained.weighted else None)
    models["average"] = (mean, trained.average[rows], None)
    models["best"] = (members[trained.best], trained.scores[trained.best, rows], None)
    if folds.routes:
        fold = np.arange(len(rows)) % (folds.k + 1) - 1
        expected = np.where(fold < 0, trained.average[rows], trained.scores[fold, rows])
        models["routed"] = (ensembles.routed(members[: folds.k], mean, name, by_id=folds.by_id), expected, fold)
    if trained.refit:
        models["refit"] = (await dressed(trained.refit), trained.refit.scores[rows], None)
    if folds.keeps_parts:
        models |= {f"fold{i}": (member, trained.scores[i, rows], None) for i, member in enumerate(members)}

    # Such files are ours throughout, in the few forms that the tests give to a Reader; ROOT need not start.
    plain = all(
        m.setting.engine == "fast" and (not m.setting.steps or only_normalises(m.setting.steps))
        for m in trained.members
    )

    async def confirmed(role: str) -> tuple[bytes, str | None]:
        file, expected, fold = models[role]
        if ensembles.has_product_kernel(file):
            return file.barred_from_reader().to_bytes(), MISREAD
        xml = file.to_bytes()
        if plain:
            return xml, None
        outcome = await trainer.runner.do(ReadBack(pack(xml), rows, fold), name, f"reading back {role}")
        if outcome.failure:
            problem = f"a stock TMVA::Reader fails on it ({outcome.failure})"
        else:
            gap = np.abs(outcome.values - expected).max()
            if gap <= _TOLERANCE * (1 if trained.scale.bounded else np.ptp(expected)):
                return xml, None
            problem = f"a stock TMVA::Reader's scores are off by up to {gap:.2g}"
        return (
            file.barred_from_reader().to_bytes(),
            f"{role} is saved as {role}.tmvacv.xml, for tmvacv to apply: {problem}",
        )

    results = dict(zip(models, await together(map(confirmed, models)), strict=True))
    paths = {role: f"models/{name}/{role}.{'tmvacv' if why else 'weights'}.xml" for role, (_, why) in results.items()}
    return Delivery(
        paths=paths,
        files={paths[role]: xml for role, (xml, _) in results.items()},
        warnings=list(dict.fromkeys(why for _, why in results.values() if why)),
        root_version=members[0].info.get("ROOT Release", "").split(" ")[0].replace("/", "."),
    )
