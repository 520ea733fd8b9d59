"""How likely each explanation of the runs is, and what one more run would tell.

There are three kinds. At a *step*, good values fail at one rate and bad ones at a higher rate. On
a *rise*, the rate grows over a stretch. In a *flat* test, it is the same for every value.

A step is a place and a pair of rates. The chance of the runs under it depends only on how many
passes and failures lie on its bad side, so places that no run tells apart share a cell. Its prior
weight times that chance, summed over the pairs, is the cell's weight. Rises and flat tests are
weighed in the same way, and the weights are scaled to add up to 1.

benchmarks/flaky.py set every prior here; its docstring says with which rows.
"""

from math import log

import numpy as np

from eggsect.record import Tally

from .cells import Answer, Array, GraphCells, LineCells
from .rises import Rises

# The prior weight of each pair of rates: a row for each rate at which good values fail, and a
# column for each rate at which bad ones do. Most tests are clean on at least one side. A test that
# errs often both ways can pass for a milder one, so those have extra weight.
# fmt: off
_BAD =      (1,   0.96, 0.88, 0.72, 0.55, 0.4, 0.27, 0.16, 0.08)
_WEIGHTS = {
    0:      (690, 25,   55,   70,   165,  115, 75,   16,   6),
    0.004:  (10,  0,    0,    0,    0,    0,   0,    0,    0),
    0.015:  (24,  4,    9,    6,    6,    5,   3,    1,    0),
    0.05:   (105, 8,    36,   22,   20,   20,  12,   3,    0),
    0.11:   (58,  9,    80,   28,   34,   40,  16,   0,    0),
    0.2:    (30,  5,    22,   50,   60,   0,   0,    0,    0),
    0.3:    (12,  3,    12,   20,   0,    0,   0,    0,    0),
}
# fmt: on
_FLAT = {0: 0.25, 1: 0.25} | dict.fromkeys(
    (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.93), 0.055
)
_RISE_PRIOR = 0.08
_FLAT_PRIOR = 0.025
_FEWEST_FOR_A_RISE = 20
_MOST_OF_A_STEP = np.array([0.02, 0.98])
_TINY = 1e-300

_GOOD_RATES, _BAD_RATES, _PAIR_PRIOR = np.array(
    [
        (good, bad, weight)
        for good, row in _WEIGHTS.items()
        for bad, weight in zip(_BAD, row, strict=True)
        if weight
    ]
).T
_LOG_PAIR_PRIOR = np.log(_PAIR_PRIOR / _PAIR_PRIOR.sum())
_FLAT_RATES = np.array([*_FLAT], float)
_LOG_FLAT_PRIOR = np.log(_FLAT_PRIOR * np.array([*_FLAT.values()]))


def _logs(rates: Array) -> Array:
    """Two rows: the logarithms of the chances of a pass and of a failure."""
    return np.log(np.maximum([1 - rates, rates], _TINY))


def entropy_of(rates: Array) -> Array:
    passing, failing = _logs(rates)
    entropy: Array = -(1 - rates) * passing - rates * failing
    return entropy


_GOOD_LOGS, _BAD_LOGS, _FLAT_LOGS = _logs(_GOOD_RATES), _logs(_BAD_RATES), _logs(_FLAT_RATES)


class Posterior:
    """`steps` has the chance of each cell, and `rise` and `flat` those of the other two kinds."""

    def __init__(self, cells: LineCells | GraphCells, tally: Tally, *, may_rise: bool) -> None:
        self.cells = cells
        totals = np.array([tally.passes.total(), tally.fails.total()])
        log_steps = self._weigh_steps(totals)
        log_flat = _LOG_FLAT_PRIOR + totals @ _FLAT_LOGS
        self._rises, log_rises = None, np.zeros(0)
        if may_rise and cells.count >= _FEWEST_FOR_A_RISE:
            shape = np.exp(log_steps - log_steps.max())
            low, high = cells.quantiles(shape, _MOST_OF_A_STEP)
            likeliest = shape.argmax()
            log_density = cells.log_prior[likeliest] - cells.log_size[likeliest]
            self._rises = Rises(cells.count, tally, low, high, log_density)
            log_rises = log(_RISE_PRIOR) + self._rises.log_mass
        everything = np.concatenate([log_steps, log_flat, log_rises])
        mass = np.exp(everything - everything.max())
        cuts = [len(log_steps), len(log_steps) + len(log_flat)]
        self.steps, self._flats, self._rise_mass = np.split(mass / mass.sum(), cuts)
        self.flat, self.rise = float(self._flats.sum()), float(self._rise_mass.sum())

    def _weigh_steps(self, totals: Array) -> Array:
        """Sum over the rates, once for each distinct tally, and keep each cell's mean rates."""
        cells, base = self.cells, totals[1] + 1
        tallies, of_cell = np.unique(cells.bad_passes * base + cells.bad_fails, return_inverse=True)
        bad = np.stack(np.divmod(tallies, base), axis=1)
        logs = _LOG_PAIR_PRIOR + bad @ _BAD_LOGS + (totals - bad) @ _GOOD_LOGS
        peak = logs.max(axis=1, keepdims=True)
        weights = np.exp(logs - peak)
        sums = weights.sum(axis=1)
        self._good_rates = (weights @ _GOOD_RATES / sums)[of_cell]
        self._bad_rates = (weights @ _BAD_RATES / sums)[of_cell]
        self._good_noise = (weights @ entropy_of(_GOOD_RATES) / sums)[of_cell]
        evidence = (peak[:, 0] + np.log(sums))[of_cell]
        log_steps: Array = evidence + cells.log_prior + log(1 - _RISE_PRIOR - _FLAT_PRIOR)
        return log_steps

    def answers(self, most: int) -> list[Answer]:
        """The likeliest boundaries, best first.

        No run can tell a step among skipped values from a rise among them, nor, at an end, from a
        test that always passes or always fails. So once such a step leads all the other steps, it
        takes those chances too.
        """
        answers = self.cells.answers(self.steps, most)
        if answers and (best := answers[0]).skipped and best.chance > self.steps.sum() / 2:
            answers[0] = best._replace(chance=best.chance + self._rivals_that_agree(best))
        return answers

    def _rivals_that_agree(self, answer: Answer) -> float:
        """The chance that there is no step, yet the last pass is good and the first fail bad."""
        low, high = answer.last_pass, answer.first_fail
        chance = self._flats[:2] @ [high is None, low is None]
        if rises := self._rises:
            good = 1 if low is None else 1 - rises.heights([low])[:, 0]
            bad = 1 if high is None else rises.heights([high])[:, 0]
            chance += (self._rise_mass * good * bad).sum()
        return float(chance)

    def rates(self) -> tuple[float, float] | None:
        """The mean failure rates of good and of bad values, if there is a step."""
        if (total := self.steps.sum()) < 0.5:
            return None
        shares = self.steps / total
        return float(shares @ self._good_rates), float(shares @ self._bad_rates)

    def bits_to_go(self) -> float:
        """The entropy of the step's position."""
        shares = np.maximum(self.steps / max(self.steps.sum(), _TINY), _TINY)
        return float(shares @ (self.cells.log_size - np.log(shares))) / log(2)

    def forecast(self, indexes: list[int]) -> tuple[Array, Array]:
        """For a run at each index: the chance that it fails, and how much it tells.

        Learning whether good values ever fail counts too, since all else hangs on that.
        """
        good = self.steps * np.array([self._good_rates, self._good_noise])
        bad = self.steps * np.array([self._bad_rates, entropy_of(self._bad_rates)])
        fails, noise = good.sum(axis=1, keepdims=True) + self.cells.where_bad(indexes, bad - good)
        flat_rate = self._flats @ _FLAT_RATES / max(self.flat, _TINY)
        fails, noise = fails + self.flat * flat_rate, noise + self.flat * entropy_of(flat_rate)
        if self._rises:
            rates = self._rises.rates(indexes)
            fails = fails + self._rise_mass @ rates
            # Whether it is a rise matters more than just where its middle is.
            as_one = self.rise * entropy_of(self._rise_mass @ rates / max(self.rise, _TINY))
            noise = noise + (as_one + self._rise_mass @ entropy_of(rates)) / 2
        fails = np.clip(fails, 0, 1)
        return fails, np.maximum(entropy_of(fails) - noise, 0)

    def sides(self, indexes: list[int]) -> dict[int, tuple[float, float]]:
        """The chances that each index is good, and that it is bad; at random it is neither."""
        if not indexes:
            return {}
        [bad] = self.cells.where_bad(indexes, self.steps[None, :])
        good = self.steps.sum() - bad + self._flats[0]
        risen = self.rise * self.heights(indexes)
        good, bad = good + self.rise - risen, bad + self._flats[1] + risen
        return dict(zip(indexes, zip(good.tolist(), bad.tolist(), strict=True), strict=True))

    def heights(self, indexes: list[int]) -> Array:
        """If there is a rise, how often each index fails because of it."""
        if not self._rises:
            return np.zeros(len(indexes))
        heights: Array = self._rise_mass @ self._rises.heights(indexes) / max(self.rise, _TINY)
        return heights
