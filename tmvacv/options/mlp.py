"""The multilayer perceptron."""

import re
from typing import Any, ClassVar

from tmvacv.errors import InputError
from tmvacv.options.family import Family, Options
from tmvacv.options.mlp_rules import DEFAULTS, RULES
from tmvacv.options.ranges import Range
from tmvacv.options.rules import Choices, Facts
from tmvacv.options.types import COMMON, FLAG, Option, number, whole, word
from tmvacv.support import values


def _layer(value: Any) -> int | str:
    text = "".join(str(value).split()).upper()
    if re.fullmatch(r"N([+-]\d+)?", text):
        return text
    if "N" in text:  # TMVA would read 2*N as 2
        raise InputError(f"expected a number of neurons, N, N+5 or N-1, got {values.shown(value)}")
    return values.whole(value, at_least=1)


_OPTIONS = COMMON | {
    "NCycles": whole(at_least=1),
    "HiddenLayers": Option(_layer, numeric=True, listed=True, start=r"[Nn]([+-]\d+)?|\d+"),
    "layers": whole(at_least=1, at_most=100),
    "neurons": Option(_layer, numeric=True),
    "NeuronType": word("linear", "sigmoid", "tanh", "ReLU", "radial"),
    "NeuronInputType": word("sum", "sqsum", "abssum"),
    "RandomSeed": whole(at_least=0),
    "EstimatorType": word("MSE", "CE"),
    "TrainingMethod": word("BP", "GA", "BFGS"),
    "LearningRate": number(above=0),
    "DecayRate": number(at_least=0, at_most=1),
    "TestRate": whole(at_least=1),
    "EpochMonitoring": FLAG,
    "Sampling": number(above=0, at_most=1),
    "SamplingEpoch": number(at_least=0, at_most=1),
    "SamplingImportance": number(above=0),
    "SamplingTraining": FLAG,
    "SamplingTesting": FLAG,
    "ResetStep": whole(at_least=0),
    "Tau": number(above=0),
    "BPMode": word("sequential", "batch"),
    "BatchSize": whole(at_least=-1),
    "ConvergenceImprove": number(),
    "ConvergenceTests": whole(),
    "UseRegulator": FLAG,
    "UpdateLimit": whole(),
    "CalculateErrors": FLAG,
    "WeightRange": number(),
}


def hidden_layers(options: Options, variables: int) -> list[int]:
    """The neurons in each hidden layer, from finished options."""
    layers = options.get("HiddenLayers", "N,N-1").split(",")
    return [variables + int(layer[1:] or 0) if layer.startswith("N") else int(layer) for layer in layers]


class Network(Family):
    kind = "MLP"
    option_types = _OPTIONS
    option_rules = RULES
    rule_defaults = DEFAULTS
    needs_scaled_inputs = True
    has_margin = True
    needed_to_merge: ClassVar[Options] = {"NeuronInputType": "sum"}
    switches = ("TrainingMethod",)
    defaults: ClassVar[Options] = {"VarTransform": "N"}

    def ranges(self, given: Options, facts: Facts) -> Options:
        variables = facts.variables
        # Only bounded neurons and a bounded output bear a high rate.
        is_bounded = given.get("NeuronType", "sigmoid") == "sigmoid" and not facts.is_regression
        shape = {"layers": Range(1, 2), "neurons": Range(max(4, variables // 3), max(30, 2 * variables), log=True)}
        return ({} if "HiddenLayers" in given else shape) | {
            "NCycles": Range(50, 500, log=True),
            # NeuronType stays at sigmoid: in TMVA, ReLU often diverges and tanh does not repeat.
            "LearningRate": Range(0.01, 0.5, log=True) if is_bounded else Range(0.003, 0.05, log=True),
        }

    def check(self, given: Options, variables: int) -> None:
        if "HiddenLayers" in given and {"layers", "neurons"} & given.keys():
            raise InputError("give either this or layers and neurons", "HiddenLayers")

    def finish(self, chosen: Options, variables: int, balance: bool) -> dict[str, Any]:
        options = dict(chosen)
        if {"layers", "neurons"} & options.keys():
            options["HiddenLayers"] = (options.pop("neurons", "N"),) * options.pop("layers", 1)
        if variables == 1:
            options.setdefault("HiddenLayers", (2,))  # TMVA's N,N-1 would end in an empty layer
        if "HiddenLayers" in options:
            layers = values.listed(options["HiddenLayers"])
            options["HiddenLayers"] = ",".join(map(str, layers))
            for layer, neurons in zip(layers, hidden_layers(options, variables), strict=True):
                if neurons < 1:
                    raise InputError(f"{layer} leaves no neuron with N = {variables} variables", "HiddenLayers")
        return options

    def scale(self, choices: Choices) -> str:
        return "probability"

    def has_softmax(self, choices: Choices) -> bool:
        return True
