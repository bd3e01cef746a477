"""Reads the configuration of a TMVA.DataLoader."""

from dataclasses import dataclass
from typing import Any

from tmvacv._root.session import compiled
from tmvacv.errors import InputError


@dataclass(frozen=True)
class Source:
    tree: Any
    scale: float
    weight: str | None
    cut: str | None


@dataclass(frozen=True)
class Configuration:
    """integers: the variables of the type 'I'. classes: the trees of each, by its name."""

    variables: list[str]
    integers: list[str]
    spectators: list[str]
    targets: list[str]
    classes: dict[str, list[Source]]


def configuration(loader: Any) -> Configuration:
    if not hasattr(loader, "GetDataSetInfo"):
        raise InputError(f"expected a TMVA.DataLoader, got a {type(loader).__name__}")
    info = loader.GetDataSetInfo()
    classes = [str(info.GetClassInfo(index).GetName()) for index in range(info.GetNClasses())]
    targets = [_text(target) for target in info.GetTargetInfos()]
    sources = {
        name: [
            Source(
                tree_info.GetTree(),
                tree_info.GetWeight(),
                str(info.GetWeightExpression(index)) or None,
                str(info.GetCut(index).GetTitle()) or None,
            )
            for tree_info in compiled("factory.h").TreesOf(loader, name)
        ]
        for index, name in enumerate(classes)
    }
    if len(classes) < (1 if targets else 2) or not all(sources.values()):
        raise InputError("the DataLoader lacks the trees of a class; add them, and call PrepareTrainingAndTestTree")
    # AddVariablesArray gives every element the array's expression, and its index as the title.
    variables = [
        f"{variable.GetExpression()}{variable.GetTitle()}" if info.IsVariableFromArray(index) else _text(variable)
        for index, variable in enumerate(info.GetVariableInfos())
    ]
    types = [variable.GetVarType() for variable in info.GetVariableInfos()]
    integers = [text for text, kind in zip(variables, types, strict=True) if kind == "I"]
    spectators = [_text(spectator) for spectator in info.GetSpectatorInfos() if spectator.GetVarType() != "C"]
    return Configuration(variables, integers, spectators, targets, sources)


def _text(variable: Any) -> str:
    label, expression = str(variable.GetLabel()), str(variable.GetExpression())
    return expression if label == expression else f"{label} := {expression}"
