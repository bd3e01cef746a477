"""What a classifier's score means. Each method declares its scale; it is never inferred from data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tmvacv.support.values import Array

_CERTAIN = 1 - 1e-7  # a score of exactly ±1 would make one mistake an infinite loss
_LEAST = 1e-300  # a probability that has a logarithm


@dataclass(frozen=True)
class Scale:
    """`threshold` separates the classes at equal cost. A `bounded` score is read as a probability."""

    name: str
    threshold: float | None
    bounded: bool = False

    @property
    def has_margin(self) -> bool:
        return self.bounded or self.name == "logit"

    def holds(self, score: Array) -> bool:
        """Whether the scores lie within the scale's range, but for rounding."""
        return not self.bounded or bool(np.abs(self.signed(score)).max() <= 1 + 1e-5)

    @property
    def is_merged(self) -> bool:
        """Whether the average is one forest or network. TMVA's Boost holds only classifiers of two classes."""
        return self in (SOFTMAX, TARGET)

    def signed(self, score: Array) -> Array:
        """The score as 2p − 1."""
        if self.name == "logit":
            return np.tanh(score / 2)
        return 2 * score - 1 if self.name in ("probability", "softmax") else score

    def margin(self, score: Array) -> Array:
        """The score as log(p / (1 − p))."""
        if self.name == "logit":
            return score
        return 2 * np.arctanh(np.clip(self.signed(score), -_CERTAIN, _CERTAIN))

    def from_margin(self, margin: Array) -> Array:
        if self.name == "logit":
            return margin
        return (1 + np.tanh(margin / 2)) / 2 if self.name == "probability" else np.tanh(margin / 2)

    def mean(self, scores: Array, weights: Array | None = None) -> Array:
        """The average's scores, from its members' along the first axis."""
        return self.from_sum(np.average(self.summand(scores), axis=0, weights=weights))

    def summand(self, scores: Array) -> Array:
        """What an average is taken of: the scores, or what went into their softmax."""
        return np.log(np.maximum(scores, _LEAST)) if self == SOFTMAX else scores

    def from_sum(self, total: Any) -> Array:
        return softmax(total) if self == SOFTMAX else np.asarray(total)

    def probabilities(self, scores: Array) -> Array:
        """From events × classes. The scores of one class against the rest are scaled to add up to 1."""
        own = np.maximum(scores if self == SOFTMAX else (1 + self.signed(scores)) / 2, _LEAST)
        return own / own.sum(axis=1, keepdims=True)


def softmax(sums: Array) -> Array:
    """Of events × classes."""
    powers = np.exp(sums - sums.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


# What a user may declare.
TWO_CLASS_SCALES = {
    scale.name: scale
    for scale in (
        Scale("probability", 0.5, bounded=True),
        Scale("signed", 0.0, bounded=True),  # from −1 to 1
        Scale("logit", 0.0),
        Scale("discriminant", 0.0),  # signal-like above 0, in arbitrary units
        Scale("rank", None),  # only the order of events means something
    )
}
SOFTMAX = Scale("softmax", 0.5, bounded=True)  # the probabilities of several classes
TARGET = Scale("target", None)  # a prediction, in the target's unit
SCALES = TWO_CLASS_SCALES | {scale.name: scale for scale in (SOFTMAX, TARGET)}
