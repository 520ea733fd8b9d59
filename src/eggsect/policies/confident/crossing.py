"""What the curves of noisy numbers say together: the crossing, the safe value, and the next runs.

The *safe value* is the riskiest whose next run should pass as surely as was asked for.
The tuning cases of benchmarks/noise.py set the numbers here.
"""

from functools import cache
from math import hypot, prod

import numpy as np

from eggsect.puzzle.nodes import least
from eggsect.record import Outcome, Tally
from eggsect.record.findings import Crossing
from eggsect.record.noise import Noise

from .curves import Fit
from .scale import Scale

_LATEST = 80  # Older runs are left out of the fit, so that a choice takes a bounded time.
_OVERCONFIDENCE = 5  # The model's 99% interval is reported as 95%.
_NARROW, _MARGINS_WIDE = 0.01, 2.2  # A narrow interval, in places or in safe margins.
_BASELINE_ERROR = 0.6  # What a noisy baseline adds to each bound, as a share of the safe margin.
_DRAWN = 24
_LEAST = 0.75  # If even the first value passes less often than this, it sets no standard.


class Curves:
    """One `Fit` for each limit. The limit that is crossed first sets the crossing."""

    def __init__(
        self, noises: list[Noise], tally: Tally, scale: Scale, count: int, wanted: float
    ) -> None:
        self._noises, self._tally, self._scale, self.count = noises, tally, scale, count
        self._fits = [self._fit(noise) for noise in noises]
        self._edges = np.unique(np.concatenate([fit.edges for fit in self._fits]))
        self._crossed = 1 - np.prod([1 - fit.crossed_by(self._edges) for fit in self._fits], axis=0)
        self.passing = cache(self._passing)
        # No value can be safer than the first, so that sets the standard.
        self.least_passing = wanted * self.passing(0)
        self.safe = self.riskiest(self.least_passing)
        self.doubt = (1 - wanted) / _OVERCONFIDENCE
        low, self._middle, high = map(self._quantile, (self.doubt / 2, 0.5, 1 - self.doubt / 2))
        self._margin = self._middle - scale.place(self.safe)
        self.width = (high - low) / max(_MARGINS_WIDE * self._margin, _NARROW)  # 1 is narrow.
        binding = max(self._fits, key=lambda fit: float(fit.crossed_by(np.array(self._middle))))
        self.is_a_step = binding.step > 0.5
        if any(noise.limit.share_of == "first" for noise in noises):
            low = self._middle - hypot(self._middle - low, _BASELINE_ERROR * self._margin)
            high = self._middle + hypot(high - self._middle, _BASELINE_ERROR * self._margin)
        first, last = scale.place(0), scale.place(count - 1)
        self.crossing = Crossing(
            self._index(self._middle),
            None if low < first else self._index(low),
            None if high > last else self._index(high),
        )

    def _fit(self, noise: Noise) -> Fit:
        place, points = self._scale.place, noise.points[-_LATEST:]
        excess = np.array([point.excess for point in points])
        if not noise.limit.bound:
            excess /= abs(excess).max() or 1
        crashes = self._crashes() if noise is self._noises[0] else []
        places = [np.array([*map(place, it)]) for it in ([it.position for it in points], crashes)]
        return Fit(places[0], excess, places[1], (place(0), place(self.count - 1)))

    def _crashes(self) -> list[int]:
        """The failures that no fitted limit explains."""
        return [
            index
            for index, outcome, end in self._tally.order[-_LATEST:]
            if outcome is Outcome.FAIL
            and not any((noise.excess(end.seen) or 0) > 0 for noise in self._noises)
        ]

    def _quantile(self, level: float) -> float:
        return float(np.interp(level, self._crossed, self._edges))

    def _index(self, place: float) -> int:
        return max(0, self._scale.up_to(place, self.count))

    def _passing(self, index: int) -> float:
        return prod(fit.forecast(self._scale.place(index))[1] for fit in self._fits)

    def riskiest(self, passing: float) -> int:
        """The riskiest index that passes with at least this chance, or else the first."""
        return max(0, least(lambda it: it >= self.count or self.passing(it) < passing) - 1)

    def chance_between(self, low: int | None, high: int | None) -> float:
        """That `low` typically keeps to the limits, and `high` doesn't. None is beyond an end."""
        places = [-np.inf if low is None else self._scale.place(low)]
        places += [np.inf if high is None else self._scale.place(high)]
        return float(np.diff(np.interp(places, self._edges, self._crossed))[0])

    def sides(self, indexes: list[int]) -> dict[int, tuple[float, float]]:
        """The chances that each index is as safe as the first, and that it is past the crossing."""
        return {
            it: (self.passing(it) / max(self.passing(0), _LEAST), self.chance_between(None, it))
            for it in indexes
        }

    def is_near_the_safe_value(self, index: int) -> bool:
        short_by = self._scale.place(self.safe) - self._scale.place(index)
        return 0 <= short_by <= self._margin / 2

    def most_telling(self, how_many: int) -> list[int]:
        """Around the crossing, and once that is roughly known, at the safe value for the slope."""
        middle = self.crossing.value
        if how_many > 1:
            return [
                self._index(self._quantile(it / (how_many + 1))) for it in range(1, how_many + 1)
            ]
        beyond = min(max(middle + 1, self._index(self._quantile(0.75))), self.count - 1)
        turns = [middle, beyond]
        if self.width <= 1 and not self.is_a_step:
            turns = [middle, self.safe, beyond]
        elif middle not in self._tally.latest:
            turns = [middle]
        return [turns[len(self._tally.order) % len(turns)]]

    def drawn(self) -> dict[int, list[tuple[int, float]]]:
        """For each limit's place, its typical excess over the indexes that were tried."""
        tried = self._tally.tried
        places = np.linspace(self._scale.place(tried[0]), self._scale.place(tried[-1]), _DRAWN)
        indexes = sorted({*map(self._index, places), *tried[:_LATEST], self.crossing.value})
        return {
            noise.place: [(it, fit.forecast(self._scale.place(it))[0]) for it in indexes]
            for noise, fit in zip(self._noises, self._fits, strict=True)
            if noise.limit.bound > 0
        }
