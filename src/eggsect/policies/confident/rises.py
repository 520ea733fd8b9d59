"""The rivals to a step: failures that grow likelier along a logistic curve."""

from bisect import bisect_left
from itertools import pairwise
from math import log

import numpy as np

from eggsect.record import Tally

from .cells import Array

# The rises of benchmarks/flaky.py set these.
_NARROWEST = 2.0
_WIDTHS_IN_THE_RANGE = 10
_MOST_WIDTHS = 16
_CENTRES = 40
_REACH = 6  # In widths, how far a centre may lie from where a step would be.
_NOISE = 0.004  # So that one stray result can't rule a rise out.
_MOST_APART = 200
_FAR = 10**300


def _pooled(tally: Tally, middle: int) -> tuple[list[int], Array, Array]:
    """The tried indexes and their tallies. In a long climb, those far from `middle` are pooled."""
    tried = tally.tried
    passes, fails = (np.array([it.get(i, 0) for i in tried]) for it in (tally.passes, tally.fails))
    if len(tried) <= _MOST_APART:
        return tried, passes, fails
    place, half = bisect_left(tried, middle), _MOST_APART // 4
    near = range(max(0, place - half), min(len(tried), place + half))
    starts = sorted({*range(0, len(tried), len(tried) // half), *near})
    centres = [tried[(start + stop - 1) // 2] for start, stop in pairwise([*starts, len(tried)])]
    return centres, np.add.reduceat(passes, starts), np.add.reduceat(fails, starts)


class Rises:
    """A grid of widths and centres around `low` to `high`, where a step would most likely be.

    A value that lies d widths past the centre fails with the chance 1 / (1 + e^-d).
    """

    def __init__(self, count: int, tally: Tally, low: int, high: int, log_density: float) -> None:
        self._origin = low
        first, last, span = self._offsets([0, count - 1, high])
        widest = max(_NARROWEST, (last - first) / _WIDTHS_IN_THE_RANGE)
        how_many = min(_MOST_WIDTHS, 1 + round(log(widest / _NARROWEST, 3)))
        widths = np.geomspace(_NARROWEST, widest, how_many)[:, None]
        start = np.maximum(first, -_REACH * widths)
        spacing = (np.minimum(last, span + _REACH * widths) - start) / _CENTRES
        self.centres = (start + spacing * (np.arange(_CENTRES) + 0.5)).ravel()
        self.widths = np.repeat(widths, _CENTRES)
        log_prior = np.repeat(np.log(spacing / how_many), _CENTRES) + log_density
        tried, passes, fails = _pooled(tally, low)
        rates = self.rates(tried)
        self.log_mass = log_prior + np.log(rates) @ fails + np.log1p(-rates) @ passes

    def _offsets(self, indexes: list[int]) -> Array:
        return np.array([float(max(-_FAR, min(_FAR, index - self._origin))) for index in indexes])

    def heights(self, indexes: list[int]) -> Array:
        """For each rise and index, how far up the curve the index is, from 0 to 1."""
        distances = (self._offsets(indexes) - self.centres[:, None]) / self.widths[:, None]
        heights: Array = 0.5 + 0.5 * np.tanh(distances / 2)
        return heights

    def rates(self, indexes: list[int]) -> Array:
        return _NOISE + (1 - 2 * _NOISE) * self.heights(indexes)
