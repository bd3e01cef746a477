"""The options of the textbook classifiers that TMVA lacks."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from tmvacv.errors import InputError
from tmvacv.options.family import Family, Options
from tmvacv.options.ranges import Range
from tmvacv.options.rules import Choices, Facts, Rule
from tmvacv.options.types import COMMON, Option, number, whole
from tmvacv.stats.metrics.registry import built_in
from tmvacv.stats.metrics.significance import CutSignificance, SignalOverRootBackground

_TRANSFORM = {"VarTransform": COMMON["VarTransform"]}
_FOR_PRINTING = dict.fromkeys(
    ["v", "h", "verbositylevel"], "is for TMVA's printing, and TMVA does not train this; remove it"
)
_PENALTY_HINTS = dict.fromkeys(["C", "alpha", "lambda"], "Penalty")


class _Textbook(Family):
    """TMVA's options for printing and for PDFs mean nothing to them."""

    refused: ClassVar[Mapping[str, str]] = _FOR_PRINTING

    def rules(self, given: Sequence[str]) -> list[Rule]:
        return []


class _Smooth(_Textbook):
    """Their inputs are normalised as those of an MLP or an SVM are, so that all can share one file."""

    needs_scaled_inputs = True

    def scale(self, choices: Choices) -> str:
        return "probability"


class QDA(_Smooth):
    kind = "QDA"
    option_types: ClassVar[Mapping[str, Option]] = {**_TRANSFORM, "Shrinkage": number(at_least=0, at_most=1)}
    defaults: ClassVar[Options] = {"VarTransform": "N", "Shrinkage": 0.001}
    hints: ClassVar[Mapping[str, str]] = {"reg_param": "Shrinkage"}
    has_margin = True

    def ranges(self, given: Options, facts: Facts) -> Options:
        return {"Shrinkage": Range(1e-5, 1, log=True)}

    def free_parameters(self, variables: int, classes: int) -> int | None:
        """Those of the quadratic form, as the likelihood is that of the labels. Classes against the rest have none."""
        return variables * (variables + 3) // 2 + 1 if classes == 2 else None


class Logistic(_Smooth):
    kind = "Logistic"
    option_types: ClassVar[Mapping[str, Option]] = {**_TRANSFORM, "Penalty": number(at_least=0)}
    defaults: ClassVar[Options] = {"VarTransform": "N", "Penalty": 1}
    hints: ClassVar[Mapping[str, str]] = _PENALTY_HINTS
    has_margin = is_linear = True

    def ranges(self, given: Options, facts: Facts) -> Options:
        return {"Penalty": Range(0.01, 1e4, log=True)}

    def has_softmax(self, choices: Choices) -> bool:
        return True

    def free_parameters(self, variables: int, classes: int) -> int:
        return (variables + 1) * (classes - 1)


class RBFNetwork(_Smooth):
    kind = "RBFNetwork"
    option_types: ClassVar[Mapping[str, Option]] = {
        **_TRANSFORM,
        "NCentres": whole(at_least=2, at_most=2000),
        "Width": number(at_least=0.01, at_most=100),
        "Penalty": number(at_least=1e-6),  # without one, the terms grow beyond the precision of a Reader
    }
    defaults: ClassVar[Options] = {"VarTransform": "N", "NCentres": 100, "Width": 1.5, "Penalty": 0.01}
    aliases: ClassVar[Mapping[str, str]] = {"ncenters": "NCentres"}
    hints: ClassVar[Mapping[str, str]] = {**_PENALTY_HINTS, "Gamma": "Width"}

    def ranges(self, given: Options, facts: Facts) -> Options:
        return {
            "NCentres": Range(20, 300, log=True),
            "Width": Range(0.5, 5, log=True),
            "Penalty": Range(1e-4, 1, log=True),
        }


def _figure_of_merit(name: Any) -> str:
    if not isinstance(metric := built_in(name), CutSignificance):
        raise InputError(f"{metric.name} is not for a cut; choose significance, significance_sb, ams or punzi@SIGMAS")
    return metric.name


class BumpHunter(_Textbook):
    kind = "BumpHunter"
    option_types: ClassVar[Mapping[str, Option]] = {
        "FigureOfMerit": Option(_figure_of_merit),
        "NBoxes": whole(at_least=1, at_most=20),
        "PeelFraction": number(at_least=0.005, at_most=0.5),
        "MinBoxSize": Option(lambda value: number(above=0, below=100).convert(str(value).rstrip("% ")), numeric=True),
    }
    defaults: ClassVar[Options] = {"NBoxes": 5, "PeelFraction": 0.05, "MinBoxSize": 2}
    refused: ClassVar[Mapping[str, str]] = {
        **_FOR_PRINTING,
        "vartransform": "the boxes cut on the variables themselves; remove it",
        **dict.fromkeys(["fitmethod", "effsel", "effmethod", "varprop"], "is an option of TMVA's Cuts; remove it"),
    }
    only_cuts = has_margin = True

    def defaults_for(self, given: Options, facts: Facts) -> Options:
        return {"FigureOfMerit": facts.figure_of_merit or SignalOverRootBackground.family, **self.defaults}

    def ranges(self, given: Options, facts: Facts) -> Options:
        return {
            "NBoxes": Range(1, 10),
            "PeelFraction": Range(0.02, 0.3, log=True),
            "MinBoxSize": Range(0.5, 20, log=True),
        }
