"""Failures that no curve explains, such as crashes and spikes. They too move the crossing.

Their rate is taken to step up once, at an unknown place.
"""

import numpy as np

from eggsect.policies.scale import Scale

from .cells import Array
from .shapes import draw, first_edges

# The rates before and past the step, and the prior weight of that pair. Most often, a rig crashes
# always or never. Set by the crashes and slow modes of benchmarks/noise.py.
_RATES = np.array(
    [
        *[(0.002, 0.998, 20), (0.05, 0.998, 3), (0.3, 0.998, 2), (0.002, 0.7, 1)],
        *[(0.002, 0.4, 2), (0.002, 0.25, 3), (0.002, 0.1, 2), (0.05, 0.05, 6)],
    ]
)


class Strays:
    """So many `draws` of the step and its rates. `runs` has each index, and whether it strayed."""

    def __init__(
        self,
        runs: list[tuple[int, bool]],
        scale: Scale,
        count: int,
        rng: np.random.Generator,
        draws: int,
    ) -> None:
        places = np.array([scale.place(index) for index, _ in runs])
        strayed = np.array([strayed for _, strayed in runs])
        edges = first_edges(scale, count, places)
        is_past = places > edges[:-1, None, None]
        rates = np.where(is_past, _RATES[:, 1:2], _RATES[:, :1])  # By cell, pair and run.
        logs = np.log(np.where(strayed, rates, 1 - rates)).sum(axis=2)
        chances = np.exp(logs - logs.max()) * np.diff(edges)[:, None] * _RATES[:, 2]
        self._steps, self._pairs = draw(chances, edges, rng, draws)

    def passing(self, places: Array | float) -> Array:
        """For each draw, the chance that a run does not stray."""
        chances: Array = 1 - _RATES[self._pairs, np.greater(places, self._steps).astype(int)]
        return chances
