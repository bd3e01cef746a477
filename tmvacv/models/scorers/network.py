"""Scores an MLP or a linear discriminant."""

from dataclasses import dataclass

import numpy as np

from tmvacv.models.scorers.transformations import Function, NotImplementedHere
from tmvacv.models.tmva_xml.weight_file import WeightFile, numbers
from tmvacv.support.values import Array

_BLOCK = 4096


def logistic(z: Array) -> Array:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-z))


_ACTIVATIONS: dict[str, Function] = {
    "linear": lambda z: z,
    "sigmoid": logistic,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "radial": lambda z: np.exp(-z * z / 2),
}


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer has a row for each neuron's outgoing weights, the bias last. `hidden` and `last` name activations."""

    layers: list[Array]
    hidden: str
    last: str

    def __call__(self, x: Array) -> Array:
        result = np.empty((len(x), self.layers[-1].shape[1]))
        for start in range(0, len(x), _BLOCK):
            signal = x[start : start + _BLOCK].astype(np.float64)
            for layer in self.layers:
                signal = _ACTIVATIONS[self.last if layer is self.layers[-1] else self.hidden](
                    signal @ layer[:-1] + layer[-1]
                )
            result[start : start + _BLOCK] = signal
        return result if result.shape[1] > 1 else result[:, 0]


def read_network(file: WeightFile) -> Network:
    hidden, combined = file.option("NeuronType", "sigmoid").lower(), file.option("NeuronInputType", "sum")
    if combined.lower() != "sum" or hidden not in _ACTIVATIONS:
        raise NotImplementedHere(f"an MLP with NeuronType={hidden} and NeuronInputType={combined}")
    last = "sigmoid" if file.option("EstimatorType", "MSE").upper() == "CE" else "linear"
    return Network(read_layers(file), hidden, last)


def read_layers(file: WeightFile) -> list[Array]:
    layers = [np.array([numbers(neuron) for neuron in layer]) for layer in list(file.weights.iter("Layer"))[:-1]]
    sizes = [*(len(layer) - 1 for layer in layers), len(file.outputs) or 1]
    if sizes != [len(file.inputs), *(layer.shape[1] for layer in layers)]:
        raise ValueError("the layers do not fit together")
    return layers


def read_discriminant(file: WeightFile) -> Network:
    """A Fisher or LD: a network with no hidden layer."""
    constant, *slopes = (float(node.attrib["Value"]) for node in file.weights)
    return Network([np.reshape([*slopes, constant], (len(file.inputs) + 1, 1))], "linear", "linear")
