"""The likelihood of noisy numbers: where one limit is crossed, and by what kind of curve.

A run's *excess* is the log of its number over the limit. Its typical value depends on the distance
d from the crossing to the run's place, by a *shape*. That is a smooth curve that rises from a
floor, or a level that jumps at the crossing. The two sides most likely share one curve, but may
each have their own shape, as at a knee or a cliff.

Errors are Student's t with four degrees of freedom, and a few runs are spikes. A shape may miss by
a share of its excess, so it need only be right near the crossing. Every shape and width of the
noise is weighed in each *cell* of possible crossings, and the likely cells are then cut finer.
The tuning cases of benchmarks/noise.py set the numbers here.
"""

from itertools import product

import numpy as np

from .cells import Array

_CURVES = [*product((0, 0.25, 0.5, 0.75, 0.9, 0.97), np.geomspace(0.2, 60, 9))]  # Floor, steepness.
_JUMPS = [*product(np.geomspace(0.025, 3, 8), (0, 0.3, 1.5))]  # Level, slope.
_ONE_CURVE, _KNEE, _ONE_LEVEL, _STEP = 0.6, 0.15, 0.05, 0.2  # The priors of pairs of shapes.
_WIDTHS = np.geomspace(0.003, 0.45, 8, dtype=np.float32)
_MISFIT, _SPIKES, _ANYTHING = 0.25, 0.04, 1e-4
_FAR = 3  # A number twenty times its limit says no more than one that is further off.
_ODDS_OF_A_CRASH = 50  # Past the crossing, against before it.
_BEYOND = np.array([0.02, 0.1, 0.5])  # The edges of the cells beyond each end.
_FIRST_CELLS, _CUTS, _HEAVY, _NEGLIGIBLE = 12, 4, 0.06, 1e-6

(_FLOORS, _STEEPNESS), (_LEVELS, _SLOPES) = (
    np.array(it, np.float32).T[:, :, None] for it in (_CURVES, _JUMPS)
)


def _priors() -> tuple[Array, Array]:
    """By the shape before the crossing and the shape past it: all pairs, and then only steps."""
    curves = np.repeat([1 / len(_CURVES), 0], [len(_CURVES), len(_JUMPS)])
    jumps = np.repeat([0, 1 / len(_JUMPS)], [len(_CURVES), len(_JUMPS)])
    mixed = np.outer(curves, jumps) + np.outer(jumps, curves)
    steps = _STEP * np.outer(jumps, jumps)
    smooth = _ONE_CURVE * np.diag(curves) + _KNEE * np.outer(curves, curves)
    return smooth + _ONE_LEVEL / 2 * mixed + steps, steps


_PRIOR, _PRIOR_OF_STEPS = _priors()


def _typical(distances: Array) -> Array:
    """From distances by cell and run, each shape's excess by cell, shape and run."""
    d = distances.astype(np.float32)[:, None]
    curves = np.log(_FLOORS + (1 - _FLOORS) * np.exp(np.clip(_STEEPNESS * d, -20, 20)))
    jumps = np.where(d > 0, _LEVELS, -_LEVELS) + _SLOPES * d
    typical: Array = np.clip(np.concatenate([curves, jumps], axis=1), -_FAR, _FAR)
    return typical


def _variance(typical: Array) -> Array:
    """With an axis for the width of the noise after the cell's."""
    variance: Array = _WIDTHS[:, None, None] ** 2 + (_MISFIT * typical[:, None]) ** 2
    return variance


class Fit:
    """`crashes` are the places of failures that gave no number to explain them."""

    def __init__(
        self, places: Array, excess: Array, crashes: Array, ends: tuple[float, float]
    ) -> None:
        self._places, self._crashes = places, crashes
        self._excess = np.clip(excess, -_FAR, _FAR).astype(np.float32)
        edges = [ends[0] - _BEYOND, np.linspace(*ends, _FIRST_CELLS), ends[1] + _BEYOND]
        self.edges = np.unique(np.concatenate([*edges, places, crashes]))
        weighed: dict[float, Array] = {}
        for cuts_left in reversed(range(_CUTS)):
            self._centres = centres = (self.edges[:-1] + self.edges[1:]) / 2
            if fresh := [centre for centre in centres if centre not in weighed]:
                weighed.update(zip(fresh, self._log_likelihoods(np.array(fresh)), strict=True))
            self._weigh(np.array([weighed[centre] for centre in centres]))
            if cuts_left:
                heavy = np.flatnonzero(self._masses > _HEAVY)
                thirds = np.diff(self.edges)[heavy] / 3
                cuts = [self.edges[heavy] + thirds, self.edges[heavy] + 2 * thirds]
                self.edges = np.unique(np.concatenate([self.edges, *cuts]))

    def _log_likelihoods(self, centres: Array) -> Array:
        """By cell, side of the crossing, width and shape."""
        distances = self._places - centres[:, None]
        typical = _typical(distances)
        errors, variance = (self._excess - typical)[:, None], _variance(typical)
        tail = 1 + errors**2 / (4 * variance)
        spikes = np.where(errors > 0, _SPIKES * np.exp(-abs(errors)), 0) + _ANYTHING
        logs = np.log(0.375 / (tail * tail * np.sqrt(tail * variance)) + spikes)
        past = distances > 0
        sides = np.stack([~past, past], axis=2).astype(np.float32)
        sums: Array = np.moveaxis(logs @ sides[:, None], 3, 1).astype(float)
        crashed = (self._crashes > centres[:, None]).sum(axis=1)
        sums[:, 1] += crashed[:, None, None] * np.log(_ODDS_OF_A_CRASH)
        return sums

    def _weigh(self, logs: Array) -> None:
        peaks = logs.max(axis=3, keepdims=True)
        before, past = np.moveaxis(np.exp(logs - peaks), 1, 0)
        scale = peaks.sum(axis=1) + np.log(np.diff(self.edges))[:, None, None]
        before = before * np.exp(scale - scale.max())
        # The chances of each cell, width and shape: before the crossing, and past it.
        self._sides = np.array([before * (past @ _PRIOR.T), past * (before @ _PRIOR)])
        total = self._sides[0].sum()
        self._sides /= total
        self._masses = self._sides[0].sum(axis=(1, 2))
        self.step = float((before * (past @ _PRIOR_OF_STEPS.T)).sum() / total)

    def crossed_by(self, places: Array) -> Array:
        """The chance that the crossing lies before each place."""
        crossed: Array = np.interp(places, self.edges, np.append(0, np.cumsum(self._masses)))
        return crossed

    def forecast(self, place: float) -> tuple[float, float]:
        """A run's typical excess, and the chance that it keeps to the limit, spikes aside."""
        cells = np.flatnonzero(self._masses > _NEGLIGIBLE)
        distances = place - self._centres[cells]
        typical = _typical(distances[:, None])
        chances = self._sides[(distances > 0).astype(int), cells]
        t = -typical[:, None] / np.sqrt(4 * _variance(typical) + typical[:, None] ** 2)
        keeps = 0.5 + t * (3 - t**2) / 4  # The t distribution's closed form.
        return float((chances * typical[:, None, :, 0]).sum()), float(
            (chances * keeps[..., 0]).sum()
        )
