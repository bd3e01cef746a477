"""Writes another library's network as an MLP."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tmvacv.events.variable import Variable
from tmvacv.models.foreign.source import NAME, SourceNetwork
from tmvacv.models.tmva_xml.classifiers import write_network
from tmvacv.models.tmva_xml.transformations import write_ranges
from tmvacv.models.tmva_xml.weight_file import WeightFile

# For any later release, uninitialised memory decides whether a Reader's tanh is exact or an approximation.
_WITH_EXACT_TANH = {"TMVA Release": "4.2.0 [262656]"}


def network_file(network: SourceNetwork, variables: Sequence[Variable], *, sigmoid: bool) -> WeightFile:
    """A Reader rounds the weights to float32. So a scaler cannot stay in the first layer, and becomes a step N."""
    (first, *others), steps, transformation = network.layers, "", b""
    if network.has_scaler:
        low, high = network.ranges.astype(np.float32)
        half = 0.5 / (1 / (high - low).astype(float)).astype(np.float32).astype(float)  # as the step rounds it
        first = np.vstack([first[:-1] * half[:, None], first[-1] + (low + half) @ first[:-1]])
        steps, transformation = "N", write_ranges(range(len(low)), low, high)
    layers = [layer.astype(np.float32) for layer in (first, *others)]
    file = write_network(layers, {"NeuronType": network.neuron_type}, sigmoid=sigmoid)
    if network.neuron_type == "tanh":
        file = replace(file, info={**file.info, **_WITH_EXACT_TANH})
    return file.for_raw_inputs(NAME, variables, network.ranges, steps, transformation)
