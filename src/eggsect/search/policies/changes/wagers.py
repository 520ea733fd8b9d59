"""The promise: the chance of naming a value at which nothing changed is at most 1 - confidence.

Before a run, a `Bet` forecasts the number for each of two sides, and then a fair coin picks the
side. Afterwards the forecasts give a chance q to the side that was picked, and the pair's wealth
is multiplied by 2q. If the sides are alike, the number says nothing about the coin, so 2q has a
mean of 1 however wrong the forecasts are. By Ville's inequality, such wealth reaches 1 from a
stake s with a chance of at most s.

The stakes come from one purse that holds 1 - confidence. A pair that wins pays its stake back:
either its change is real, and the stake was never at risk, or the promise is already broken.
"""

import math
import secrets
from collections import Counter

from eggsect.search.record.events import Bet

Pair = tuple[int, int]

_SUREST = 0.99  # So that one spike can't ruin a pair for good.
_FEWEST_DRAWS = 2  # Of each side. The promise holds without it, but one spike could name a value.
_DEGREES_OF_FREEDOM = 4  # Of a forecast's Student's t, whose tails allow for spikes.


def toss() -> bool:
    """Not from `random`, which a test's own code may have seeded."""
    return bool(secrets.randbits(1))


def _chance_of_after(bet: Bet, log_number: float) -> float:
    before, after = (
        math.log1p(((log_number - forecast) / bet.width) ** 2 / _DEGREES_OF_FREEDOM)
        for forecast in bet.forecasts
    )
    log_odds = (before - after) * (_DEGREES_OF_FREEDOM + 1) / 2
    return min(_SUREST, max(1 - _SUREST, (1 + math.tanh(log_odds / 2)) / 2))


class Wagers:
    def __init__(self, confidence: float) -> None:
        self.won: set[Pair] = set()
        self._purse = 1 - confidence
        self._stakes: dict[Pair, float] = {}
        self._wealth: dict[Pair, float] = {}
        self._draws: Counter[tuple[Pair, bool]] = Counter()

    def settle(self, pair: Pair, bet: Bet, ran_after: bool, log_number: float) -> None:
        if pair in self.won:
            return
        if pair not in self._stakes:
            self._stakes[pair] = self._wealth[pair] = self._purse = self._purse / 2
        chance = _chance_of_after(bet, log_number)
        self._wealth[pair] *= 2 * (chance if ran_after else 1 - chance)
        self._draws[pair, ran_after] += 1
        fewest = min(self._draws[pair, side] for side in (False, True))
        if self._wealth[pair] >= 1 and fewest >= _FEWEST_DRAWS:
            self.won.add(pair)
            self._purse += self._stakes[pair]
