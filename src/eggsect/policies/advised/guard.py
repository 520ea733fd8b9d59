"""The bounds within which advice may move a trial, so that the plan's promise still holds."""

from itertools import pairwise

from eggsect.policies.planned.ranks import most_trials
from eggsect.puzzle.costs import Weights
from eggsect.puzzle.nodes import node_count

SPARE_TRIALS = 2


def nearest_allowed(rank: int, eggs: int, floors: int, allowed: int, weights: Weights) -> int:
    """The rank nearest to `rank` from which either outcome can be finished within `allowed`."""
    eggs, nodes_up_to = min(eggs, floors), allowed - max(weights)
    lowest = floors - node_count(eggs, nodes_up_to - weights.survives, weights)
    highest = 1 + node_count(eggs - 1, nodes_up_to - weights.breaks, weights)
    return max(1, lowest, min(rank, highest, floors))


def can_afford(ranks: list[int], eggs: int, floors: int, jobs: int, trials: int) -> bool:
    """Whether a round of `ranks`, and whatever may follow it, fits in `trials`."""
    gaps = [high - low - 1 for low, high in pairwise([0, *ranks, floors + 1])]
    left = trials - len(ranks)
    return left >= 0 and all(
        not gap or (broken < eggs and most_trials(eggs - broken, gap, jobs) <= left)
        for broken, gap in enumerate(reversed(gaps))
    )
