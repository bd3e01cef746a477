"""What a classifier's score means. Each method declares its scale; it is never inferred from data."""

from dataclasses import dataclass

import numpy as np

from tmvacv.support.values import Array

_CERTAIN = 1 - 1e-7  # a score of exactly ±1 would make one mistake an infinite loss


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

    def signed(self, score: Array) -> Array:
        """The score as 2p − 1."""
        if self.name == "logit":
            return np.tanh(score / 2)
        return 2 * score - 1 if self.name == "probability" else score

    def margin(self, score: Array) -> Array:
        """The score as log(p / (1 − p))."""
        if self.name == "logit":
            return score
        return 2 * np.arctanh(np.clip(self.signed(score), -_CERTAIN, _CERTAIN))

    def from_margin(self, margin: Array) -> Array:
        if self.name == "logit":
            return margin
        return (1 + np.tanh(margin / 2)) / 2 if self.name == "probability" else np.tanh(margin / 2)


SCALES = {
    scale.name: scale
    for scale in (
        Scale("probability", 0.5, bounded=True),
        Scale("signed", 0.0, bounded=True),  # from −1 to 1
        Scale("logit", 0.0),
        Scale("discriminant", 0.0),  # signal-like above 0, in arbitrary units
        Scale("rank", None),  # only the order of events means something
    )
}
