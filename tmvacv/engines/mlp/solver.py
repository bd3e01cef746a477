"""Starts an MLP, gives it to its training method, and stops that after NCycles or when it has converged.

No method knows NCycles, so a short training is the start of a long one.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from tmvacv.engines.engine import Training
from tmvacv.engines.mlp import backpropagation, bfgs, convergence
from tmvacv.engines.mlp.network_loss import NetworkLoss
from tmvacv.models.scorers.network import Network
from tmvacv.models.tmva_xml.classifiers import write_network
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.family import Options
from tmvacv.options.mlp import hidden_layers
from tmvacv.options.mlp_rules import DEFAULTS, stops_early
from tmvacv.options.setting import Setting
from tmvacv.stats.scales import softmax
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TwoClasses

_METHODS = {"BP": backpropagation.cycles, "BFGS": bfgs.cycles}
# Of the first weights, times the root of a neuron's inputs. TMVA's ±2 saturates all but the smallest nets.
_SPREAD = {"sigmoid": 6.0, "tanh": 3.0, "ReLU": 2.0, "radial": 3.0, "linear": 1.0}


def fit(setting: Setting, training: Training) -> WeightFile:
    options = DEFAULTS | setting.options
    layers = next(_train(options, training, [options["NCycles"]]))
    return write_network(layers, setting.options, sigmoid=isinstance(training.task, TwoClasses))


def stages(setting: Setting, training: Training, values: Sequence[int], x: Array) -> Iterator[Array]:
    options = DEFAULTS | setting.options
    for layers in _train(options, training, values):
        last = "sigmoid" if isinstance(training.task, TwoClasses) else "linear"
        scores = Network(layers, options["NeuronType"].lower(), last)(x)
        yield softmax(scores) if training.task.outputs else scores


def _train(options: Options, training: Training, counts: Sequence[int]) -> Iterator[list[Array]]:
    """The layers after each of these numbers of cycles."""
    cycles = _cycles(options, training)
    for before, count in itertools.pairwise([0, *counts]):
        *hidden, last = next(itertools.islice(cycles, count - before - 1, None))
        if training.target is not None:  # back to the target's unit
            last = last * training.target_scale[0]
            last[-1] += training.target_scale[1]
        yield [*hidden, last]


def _cycles(options: Options, training: Training) -> Iterator[list[Array]]:
    random, method = np.random.default_rng([training.seed, options.get("RandomSeed", 0)]), options["TrainingMethod"]
    start = _first_layers(options, training, random)
    if not stops_early(options):
        return _METHODS[method](start, options, training, np.flatnonzero(training.weight), random)
    aside = convergence.tested_events(options, training)
    test = NetworkLoss(training, np.flatnonzero(aside), options["NeuronType"])
    rest = np.flatnonzero((training.weight != 0) & ~aside)
    return convergence.until_converged(_METHODS[method](start, options, training, rest, random), options, test)


def _first_layers(options: Options, training: Training, random: np.random.Generator) -> list[Array]:
    variables, spread = training.x.shape[1], _SPREAD[options["NeuronType"]]
    sizes = [variables, *hidden_layers(options, variables), len(training.task.outputs) or 1]
    return [
        random.uniform(-1, 1, (inputs + 1, outputs)) * min(2, spread / np.sqrt(inputs + 1))
        for inputs, outputs in itertools.pairwise(sizes)
    ]
