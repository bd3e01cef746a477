"""TMVA's other classifiers, whose options are looked up in TMVA itself."""

import re
from collections.abc import Mapping, Sequence

from tmvacv._root import factory
from tmvacv.errors import InputError
from tmvacv.options import types
from tmvacv.options.family import Family, Options
from tmvacv.options.other_rules import rules_of
from tmvacv.options.rules import Choices, Rule
from tmvacv.options.types import Option

_SCALES = {
    "Fisher": "discriminant",
    "LD": "discriminant",
    "Likelihood": "probability",
    "KNN": "probability",
    "PDERS": "probability",
    **dict.fromkeys(["HMatrix", "FDA", "RuleFit", "CFMlpANN", "TMlpANN", "DL"], "rank"),
}
KINDS = tuple(_SCALES)

UNSUPPORTED = {
    "Cuts": "it gives no score; use type: BumpHunter without options, which prints its cuts as TCut strings",
    "DT": "TMVA cannot save it; use a BDT with NTrees=1",
    "PDEFoam": "its model does not fit in one weight file",
    **dict.fromkeys(["Boost", "Category", "CrossValidation"], "it wraps other methods; use those directly"),
    "DNN": "TMVA has replaced it by DL; use type: DL, or MLP",
    **dict.fromkeys(
        ["PyKeras", "PyTorch", "PyRandomForest", "PyAdaBoost", "PyGTB"],
        "its model is a Python file beside the weight file; use a BDT or an MLP",
    ),
    **dict.fromkeys(
        ["RXGB", "RSVM", "RSNNS", "C50"], "its model is an R file beside the weight file; use a BDT, an SVM or an MLP"
    ),
    "BayesClassifier": "TMVA has only an empty shell for it; Likelihood is the naive Bayes classifier",
    "Plugins": "it stands for a method outside TMVA",
    "Variable": "it stands for an input, and is no classifier",
}

# Options that a method passes on to its PDFs or its fitter. TMVA checks these when it is booked.
_PASSES_ON = ("Likelihood", "FDA")
_WORDS = {("Fisher", "Method"): ("Fisher", "Mahalanobis"), ("KNN", "Kernel"): ("Gaus", "Poln")}


class Other(Family):
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.is_linear = self.has_margin = kind in ("Fisher", "LD")
        if kind in ("KNN", "PDERS"):
            self.negative_weights = "ignore"  # a vote among few neighbours would leave the range 0 to 1

    def declared(self) -> Mapping[str, Option]:
        found = {name: self._typed(name, default) for name, default in factory.declared_options(self.kind).items()}
        return found | types.COMMON

    def _typed(self, name: str, default: str) -> Option:
        if (self.kind, name) in _WORDS:
            return types.word(*_WORDS[self.kind, name])
        if default in ("True", "False"):
            return types.FLAG
        if re.fullmatch(r"-?\d+", default):
            return types.whole(at_least=1) if name == "nkNN" else types.whole()
        return types.number() if re.fullmatch(r"-?\d\.\d+e[+-]\d+", default) else types.TEXT

    def option(self, name: str) -> tuple[str, Option]:
        try:
            return super().option(name)
        except InputError:
            if self.kind not in _PASSES_ON or name.lower().startswith("boost_"):
                raise
        if not re.fullmatch(r"\w+(\[\d+\])?", name):
            raise InputError("is not the name of an option")
        counts = re.match(r"(Min|Max)?NSmooth|NAvEvtPerBin|Nbins", name, re.IGNORECASE)
        return name, types.whole(at_least=0) if counts else types.TEXT

    def tmva_defaults(self) -> Options:
        declared = self.declared()
        return {
            name: declared[name].convert(text) for name, text in factory.declared_options(self.kind).items() if text
        }

    def rules(self, given: Sequence[str]) -> list[Rule]:
        return super().rules(given) + rules_of(self.kind, given)

    def checks_all(self, chosen: Options) -> bool:
        return False

    def scale(self, choices: Choices) -> str:
        if self.kind in ("Likelihood", "PDERS") and not choices.facts.balance:
            return "rank"  # they take the classes as equally likely, whatever the weights
        if self.kind == "Likelihood" and choices["TransformOutput"]:
            return "discriminant"
        return _SCALES[self.kind]
