"""What an MLP's options do to each other, after TMVA's MethodMLP."""

from collections.abc import Mapping
from operator import not_
from typing import Any

from tmvacv.options.rules import Caveat, Choices, Fault, Idle, Rule

DEFAULTS: dict[str, Any] = {
    "NCycles": 500,
    "NeuronType": "sigmoid",
    "NeuronInputType": "sum",
    "TrainingMethod": "BP",
    "TestRate": 10,
    "ResetStep": 50,
    "Tau": 3.0,
    "BPMode": "sequential",
    "BatchSize": -1,
    "ConvergenceImprove": 1e-30,
    "ConvergenceTests": -1,
    "UpdateLimit": 10000,
    "SamplingTraining": True,
    **dict.fromkeys(["Sampling", "SamplingEpoch", "SamplingImportance", "WeightRange"], 1.0),
    **dict.fromkeys(["EpochMonitoring", "SamplingTesting", "UseRegulator", "CalculateErrors"], False),
}
# The events in the DataLoader's test set, if the training does not look at it.
UNREAD_TEST_EVENTS = 10
# The share of its training events that a member gives to that set otherwise.
EARLY_STOPPING_SHARE = 0.2


def stops_early(o: Choices | Mapping[str, Any]) -> bool:
    return bool(o["ConvergenceTests"] >= 0 and o["ConvergenceImprove"] >= 0)


def _is_merged(o: Choices) -> bool:
    """Whether the average is one wide network."""
    return o.facts.is_regression or o.facts.has_several_classes


def _samples(o: Choices) -> bool:
    return bool(o["Sampling"] < 1 and o["SamplingEpoch"] > 0 and (o["SamplingTraining"] or o["SamplingTesting"]))


def _never_samples(o: Choices) -> bool:
    no_set = o.always("SamplingTraining", not_) and o.always("SamplingTesting", not_)
    return no_set or o.always("SamplingEpoch", not_)


def _sets_events_aside(o: Choices) -> bool:
    return bool(o["ConvergenceTests"] > 0 or o["SamplingImportance"] != 1)


def _samples_nothing(o: Choices) -> bool:
    tested = EARLY_STOPPING_SHARE * o.facts.events if _sets_events_aside(o) else UNREAD_TEST_EVENTS
    return _samples(o) and o["Sampling"] * (tested if o["SamplingTesting"] else o.facts.events) < 1


_WITH_METHOD = "with TrainingMethod={TrainingMethod}"
_UNWATCHED = "without Sampling or ConvergenceTests"
RULES: list[Rule] = [
    Idle("LearningRate DecayRate", _WITH_METHOD, lambda o: o["TrainingMethod"] != "BP", left_out=True),
    Idle("BPMode BatchSize", _WITH_METHOD, lambda o: o["TrainingMethod"] != "BP"),
    Idle("ResetStep Tau UseRegulator UpdateLimit", _WITH_METHOD, lambda o: o["TrainingMethod"] == "BP"),
    Idle("UpdateLimit", "without UseRegulator", lambda o: not o["UseRegulator"]),
    Idle("BatchSize", "without BPMode=batch", lambda o: o["BPMode"] != "batch"),
    Idle("EstimatorType", "in {facts.task.name}, where the task decides the loss", _is_merged, as_if="MSE"),
    Idle("EstimatorType", "in classification, where TMVA always trains with the cross entropy", as_if="CE"),
    Idle("EpochMonitoring", "on the score, and its plots are not kept"),
    Idle("CalculateErrors", "on the score"),
    Idle("Sampling", "with SamplingEpoch=0 or without SamplingTraining", _never_samples),
    Idle("SamplingTraining SamplingTesting", "without Sampling", lambda o: o["Sampling"] == 1),
    Idle("SamplingImportance", "on the sampling, since TMVA resets the weights before each draw"),
    Idle("SamplingEpoch", _UNWATCHED, lambda o: o["Sampling"] == 1 and not stops_early(o)),
    Idle("TestRate", _UNWATCHED, lambda o: not _samples(o) and not stops_early(o)),
    Idle("ConvergenceImprove", "without ConvergenceTests", lambda o: o["ConvergenceTests"] < 0),
    Idle("WeightRange", "without ConvergenceTests", lambda o: not stops_early(o)),
    Idle(
        "ConvergenceTests",
        "with a negative ConvergenceImprove",
        lambda o: o.always("ConvergenceImprove", lambda improvement: improvement < 0),
    ),
    Fault(
        "TrainingMethod",
        "TMVA's GA leaves most weights at 0, and gives every event the same score; choose BP or BFGS",
        lambda o: o["TrainingMethod"] == "GA",
    ),
    Fault(
        "Tau", "must be above 1, or the line search fails", lambda o: o["TrainingMethod"] == "BFGS" and o["Tau"] <= 1
    ),
    Fault(
        "NeuronInputType",
        "in {facts.task.name} only networks with sum can be averaged in one file",
        lambda o: _is_merged(o) and o["NeuronInputType"] != "sum",
    ),
    Fault("ResetStep", "0 crashes BFGS", lambda o: o["TrainingMethod"] == "BFGS" and o["ResetStep"] == 0),
    Fault("Sampling", "{Sampling} of the events is less than one, and TMVA crashes", _samples_nothing),
    Caveat(
        "ConvergenceTests=0 stops the training at its first test, after TestRate cycles; -1 switches the tests off",
        lambda o: o["ConvergenceTests"] == 0 and stops_early(o),
    ),
    Caveat(
        "ConvergenceTests has no effect when TestRate={TestRate} is above NCycles={NCycles}",
        lambda o: stops_early(o) and o["TestRate"] > o["NCycles"],
    ),
    Caveat(
        "a fifth of the training events is set aside for SamplingImportance or ConvergenceTests, and gains nothing",
        lambda o: _sets_events_aside(o) and not stops_early(o) and not o.facts.fast,
    ),
    Caveat(
        "TMVA's BFGS fits several classes without the softmax, so its outputs are far from probabilities; "
        "use TrainingMethod=BP, or engine: fast",
        lambda o: o.facts.has_several_classes and not o.facts.fast and o["TrainingMethod"] == "BFGS",
    ),
    Caveat(
        "with NeuronInputType={NeuronInputType} the score cannot fall below 0.5, and the training often fails",
        lambda o: o["NeuronInputType"] != "sum",
    ),
]
