from functools import cache

from eggsect import max_floors
from eggsect.puzzle.rounds import answers_told_apart, fewest_rounds


@cache
def recurrence(eggs, jobs, rounds):
    if not rounds:
        return 1
    return sum(recurrence(eggs - i, jobs, rounds - 1) for i in range(min(jobs, eggs) + 1))


def test_the_closed_form_matches_the_recurrence():
    for eggs in range(14):
        for jobs in range(1, 7):
            for rounds in range(9):
                assert answers_told_apart(eggs, jobs, rounds) == recurrence(eggs, jobs, rounds)


def test_huge_buildings():
    assert answers_told_apart(5, 1, 10**20) == max_floors(5, 10**20) + 1
    assert fewest_rounds(10**30, 8**30 - 1, 7) == 30
