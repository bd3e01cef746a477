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


def configuration(loader: Any) -> tuple[list[str], list[str], list[Source], list[Source]]:
    """The variables, the spectators, and the signal's and the background's trees."""
    if not hasattr(loader, "GetDataSetInfo"):
        raise InputError(f"expected a TMVA.DataLoader, got a {type(loader).__name__}")
    info = loader.GetDataSetInfo()
    classes = [str(info.GetClassInfo(index).GetName()) for index in range(info.GetNClasses())]
    if info.GetNTargets() or len(classes) > 2:
        raise InputError("the DataLoader is set up for regression or for more than two classes, and tmvacv is not")
    sources = {
        name: [
            Source(
                own.GetTree(),
                own.GetWeight(),
                str(info.GetWeightExpression(index)) or None,
                str(info.GetCut(index).GetTitle()) or None,
            )
            for own in compiled("factory.h").TreesOf(loader, name)
        ]
        for index, name in enumerate(classes)
    }
    if len(classes) < 2 or not all(sources.values()):
        raise InputError("the DataLoader lacks the trees of a class; add them, and call PrepareTrainingAndTestTree")
    if "Signal" not in classes:
        raise InputError(f'the classes are {" and ".join(classes)}; call the signal "Signal"')
    signal = sources.pop("Signal")
    return _listed(info.GetVariableInfos()), _listed(info.GetSpectatorInfos()), signal, sources.popitem()[1]


def _listed(variables: Any) -> list[str]:
    pairs = [(str(own.GetLabel()), str(own.GetExpression())) for own in variables if own.GetVarType() != "C"]
    return [expression if label == expression else f"{label} := {expression}" for label, expression in pairs]
