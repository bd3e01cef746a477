"""Generated samples with known densities, so that a result can be set against the best possible one."""

import functools
from dataclasses import KW_ONLY, dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from tmvacv.events.table import Events
from tmvacv.stats.metrics.auc import AUC
from tmvacv.stats.scored import Scored
from tmvacv.support import values
from tmvacv.support.values import Array


class Toy:
    """Two classes of equal size. No classifier beats `bayes_error` or `bayes_auc` except by chance."""

    def draw(self, events: int, seed: int = 1) -> Events:
        """Returns Events, half of them signal, in random order.

        events: their number.
        seed: of the random numbers.

        >>> cv.toys.Checkerboard().draw(500)
        <Events: 250 signal, 250 background, 2 variables>
        """
        random = np.random.default_rng(values.whole(seed, "seed", at_least=0))
        label = random.permutation(values.whole(events, "events", at_least=2)) % 2
        x = self._inputs(label, random)
        return Events.from_arrays(x, label, variables=["x", "y"] if x.shape[1] == 2 else None)

    def _inputs(self, label: Array, random: np.random.Generator) -> Array:
        raise NotImplementedError


@dataclass(frozen=True)
class Checkerboard(Toy):
    """Signal on the black and background on the white unit squares of a board.

    squares: along each side; an even number.
    smear: the width of the Gaussian that blurs the squares.

    >>> round(cv.toys.Checkerboard().bayes_auc, 2)
    0.95
    """

    squares: int = 4
    _: KW_ONLY
    smear: float = 0.12

    def __post_init__(self) -> None:
        values.set_fields(
            self,
            squares=2 * values.whole(values.whole(self.squares, "squares", at_least=2, at_most=20) / 2, "squares / 2"),
            smear=values.number(self.smear, "smear", at_least=0.01),
        )

    def _inputs(self, label: Array, random: np.random.Generator) -> Array:
        column = random.integers(self.squares, size=len(label))
        row = 2 * random.integers(self.squares // 2, size=len(label)) + (column + label + 1) % 2
        shape = (len(label), 2)
        return np.column_stack([column, row]) + random.random(shape) + random.normal(0, self.smear, shape)

    def _along(self, position: Array) -> tuple[Array, Array]:
        """On one axis: the density, and the share of even squares less that of odd ones."""
        squares = -np.diff(scipy.special.ndtr((position[:, None] - np.arange(self.squares + 1)) / self.smear), axis=1)
        total = squares.sum(axis=1)
        contrast = squares @ (-1.0) ** np.arange(self.squares)
        return total / self.squares, np.divide(contrast, total, out=np.zeros(len(total)), where=total > 0)

    def probability(self, x: ArrayLike) -> Array:
        """Returns the probability that each event is signal, which is the best possible score.

        x: events × 2.

        >>> cv.toys.Checkerboard().probability([[0.5, 0.5], [0.5, 1.5]]).round(2)
        array([1., 0.])
        """
        points = np.asarray(x, np.float64)
        return (1 + self._along(points[:, 0])[1] * self._along(points[:, 1])[1]) / 2

    def _grid(self, points: int) -> tuple[Array, Array]:
        density, contrast = self._along(np.linspace(-6 * self.smear, self.squares + 6 * self.smear, points))
        return density / density.sum(), contrast

    @functools.cached_property
    def bayes_error(self) -> float:
        """The lowest error rate that any classifier can expect."""
        share, contrast = self._grid(100_000)
        return float(1 - (share @ np.abs(contrast)) ** 2) / 2

    @functools.cached_property
    def bayes_auc(self) -> float:
        """The highest AUC that any classifier can expect."""
        share, contrast = self._grid(700)
        weight, p = np.outer(share, share).ravel(), (1 + np.outer(contrast, contrast).ravel()) / 2
        return AUC.value(Scored(np.tile(p, 2), np.repeat([1, 0], len(p)), np.append(weight * p, weight * (1 - p))))


@dataclass(frozen=True)
class Gaussians(Toy):
    """Two unit Gaussians, with their means on the diagonal.

    variables: the number of dimensions.
    distance: between the means.

    >>> round(cv.toys.Gaussians(5, distance=2).bayes_error, 3)
    0.159
    """

    variables: int = 2
    _: KW_ONLY
    distance: float = 1.5

    def __post_init__(self) -> None:
        values.set_fields(
            self,
            variables=values.whole(self.variables, "variables", at_least=1),
            distance=values.number(self.distance, "distance", at_least=0),
        )

    def _inputs(self, label: Array, random: np.random.Generator) -> Array:
        shift = (label[:, None] - 0.5) * self.distance / np.sqrt(self.variables)
        return random.standard_normal((len(label), self.variables)) + shift

    def probability(self, x: ArrayLike) -> Array:
        """Returns the probability that each event is signal, which is the best possible score.

        x: events × variables.

        >>> cv.toys.Gaussians().probability([[0, 0]])
        array([0.5])
        """
        return scipy.special.expit(np.asarray(x, np.float64).sum(axis=1) * self.distance / np.sqrt(self.variables))

    @property
    def bayes_error(self) -> float:
        """The lowest error rate that any classifier can expect."""
        return float(scipy.special.ndtr(-self.distance / 2))

    @property
    def bayes_auc(self) -> float:
        """The highest AUC that any classifier can expect."""
        return float(scipy.special.ndtr(self.distance / np.sqrt(2)))
