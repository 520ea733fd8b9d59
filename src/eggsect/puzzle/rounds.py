"""Several drops at once, each holding an egg until its round ends."""

from math import comb

from eggsect.puzzle.nodes import least


def answers_told_apart(eggs: int, jobs: int, rounds: int) -> int:
    """L(k, r) = L(k, r-1) + L(k-1, r-1) + ... + L(k - min(jobs, k), r-1), where L(k, 0) = 1.

    That is the number of ways to break at most `jobs` eggs a round and `eggs` in all, which
    inclusion and exclusion counts without a table.
    """
    if eggs >= jobs * rounds:
        return int((jobs + 1) ** rounds)
    return sum(
        (-1 if over & 1 else 1)
        * comb(rounds, over)
        * comb(eggs - over * (jobs + 1) + rounds, rounds)
        for over in range(eggs // (jobs + 1) + 1)
    )


def fewest_rounds(eggs: int, floors: int, jobs: int) -> int:
    if eggs == 1:
        return floors
    return least(lambda rounds: answers_told_apart(eggs, jobs, rounds) > floors)


def best_round(eggs: int, floors: int, jobs: int) -> list[int]:
    """Rising floors that keep to the fewest rounds, with gaps as even as that allows."""
    later = fewest_rounds(eggs, floors, jobs) - 1
    chosen, floor = [], 0
    # The lowest gap breaks every egg in the round, so it has the least room and is sized first.
    for broken in range(min(jobs, eggs, floors), 0, -1):
        even_share = (floors + 1 - floor) // (broken + 1)
        floor += min(even_share, answers_told_apart(eggs - broken, jobs, later))
        chosen.append(floor)
    return chosen
