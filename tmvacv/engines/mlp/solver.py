"""Starts an MLP, gives it to its training method, and stops that after NCycles or when it has converged.

No method knows NCycles, so a short training is the start of a long one.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tmvacv.engines.engine import Training
from tmvacv.engines.mlp import backpropagation, bfgs, convergence
from tmvacv.engines.mlp.cross_entropy import CrossEntropy
from tmvacv.models.scorers.network import Network
from tmvacv.models.tmva_xml.classifiers import write_network
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.family import Options
from tmvacv.options.mlp import hidden_layers
from tmvacv.options.mlp_rules import DEFAULTS, stops_early
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array

_METHODS = {"BP": backpropagation.cycles, "BFGS": bfgs.cycles}
# Of the first weights, times the root of a neuron's inputs. TMVA's ±2 saturates all but the smallest nets.
_SPREAD = {"sigmoid": 6.0, "tanh": 3.0, "ReLU": 2.0, "radial": 3.0, "linear": 1.0}


def fit(setting: Setting, training: Training) -> WeightFile:
    options = DEFAULTS | setting.options
    return write_network(next(_train(options, training, [options["NCycles"]])), setting.options)


def stages(setting: Setting, training: Training, values: Sequence[int], x: Array) -> Iterator[Array]:
    options = DEFAULTS | setting.options
    for layers in _train(options, training, values):
        yield Network(layers, options["NeuronType"].lower(), "sigmoid")(x)


def _train(options: Options, training: Training, counts: Sequence[int]) -> Iterator[list[Array]]:
    """The layers after each of these numbers of cycles."""
    cycles = _cycles(options, training)
    for before, count in itertools.pairwise([0, *counts]):
        yield next(itertools.islice(cycles, count - before - 1, None))


def _cycles(options: Options, training: Training) -> Iterator[list[Array]]:
    random, method = np.random.default_rng([training.seed, options.get("RandomSeed", 0)]), options["TrainingMethod"]
    start = _first_layers(options, training.x.shape[1], random)
    if not stops_early(options):
        return _METHODS[method](start, options, training, random)
    aside = convergence.tested_events(options, training)
    rest = replace(training, weight=np.where(aside, 0, training.weight))
    test = CrossEntropy(training.x[aside], training.label[aside], training.weight[aside], options["NeuronType"])
    return convergence.until_converged(_METHODS[method](start, options, rest, random), options, test)


def _first_layers(options: Options, variables: int, random: np.random.Generator) -> list[Array]:
    sizes, spread = [variables, *hidden_layers(options, variables), 1], _SPREAD[options["NeuronType"]]
    return [
        random.uniform(-1, 1, (inputs + 1, outputs)) * min(2, spread / np.sqrt(inputs + 1))
        for inputs, outputs in itertools.pairwise(sizes)
    ]
