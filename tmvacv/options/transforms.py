"""The VarTransform option: a chain such as "N", "D_Signal,G" or "N(pt,eta)+P"."""

import re
from dataclasses import dataclass

from tmvacv.errors import InputError, suggest
from tmvacv.support import values
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TWO_CLASSES, TwoClasses

ALL_CLASSES = "AllClasses"
REFERENCES = (*TWO_CLASSES.tmva_classes, ALL_CLASSES)  # as a weight file orders them
_LETTERS = {
    name: name[0]
    for name in "I Ident Identity N Norm Normalise Normalize D Deco Decorrelate P PCA G Gauss U Uniform".split()  # noqa: SIM905
}


@dataclass(frozen=True)
class Step:
    """`reference` is the class that it is fitted to; `columns` is empty for all variables."""

    letter: str
    reference: str
    columns: tuple[int, ...]

    def __str__(self) -> str:
        selection = f"({','.join(f'_V{column}_' for column in self.columns)})" if self.columns else ""
        return self.letter + ("" if self.reference == ALL_CLASSES else f"_{self.reference}") + selection


def parse_steps(chain: str, variables: list[str], task: Task = TWO_CLASSES) -> tuple[Step, ...]:
    if chain.lower() == "none":
        return ()
    steps = []
    for item in filter(None, re.split(r"[,+](?![^()]*\))", chain)):
        parts = re.fullmatch(r"([A-Za-z]+)(?:_([A-Za-z]+))?(?:\(([^()]*)\))?(?:_([A-Za-z]+))?", item)
        if not parts:
            raise InputError(f'cannot read "{item}"; write steps such as N, D_Signal or G(pt,eta), with commas between')
        letter = _LETTERS[values.one_of(parts[1], _LETTERS)]
        reference = values.one_of(parts[2] or parts[4] or ALL_CLASSES, (ALL_CLASSES, *TWO_CLASSES.tmva_classes))
        if reference != ALL_CLASSES and not isinstance(task, TwoClasses):
            raise InputError(f'in {task.name} a step is fitted to all events; remove "_{reference}"')
        if letter != "I":
            steps.append(Step(letter, reference, _columns(parts[3] or "_V_", variables)))
    return tuple(steps)


def _columns(selection: str, variables: list[str]) -> tuple[int, ...]:
    known = {name.replace(" ", ""): index for index, name in enumerate(variables)}
    known |= {f"_V{index}_": index for index in range(len(variables))}
    names = [name for name in selection.split(",") if name not in ("_T_", "_S_")]
    if "_V_" in names:
        return ()
    for name in names or [selection]:
        if name not in known:
            raise InputError(f'"{name}" is not a variable; {suggest(name, known)}')
    return tuple(sorted({known[name] for name in names}))


def only_normalises(steps: tuple[Step, ...]) -> bool:
    """Whether the chain is one N, which is fitted without ROOT."""
    return [step.letter for step in steps] == ["N"]
