"""Whether the last pass is as safe as the values before it.

A step takes all good values to fail equally often. On a *plateau* they don't: the safest never
fail, and those before the step fail now and then. The step is then real, but its last pass is not
safe. Only a run of the safest value can tell the two apart.
"""

from math import exp, lgamma, log, log1p

from eggsect.puzzle.nodes import least
from eggsect.search.policies.confident.posterior import Posterior
from eggsect.search.record.findings import Plateau
from eggsect.search.record.tally import Tally

# The safest value's rate may be this many times lower by luck, since it gets only a few runs. It
# is a judgement; benchmarks/flaky.py counts the warnings that follow from it.
_AS_OFTEN = 3


def suspected(posterior: Posterior, tally: Tally, last_pass: int | None) -> Plateau | None:
    """A plateau, if good values have failed and the safest has not been seen to fail as often."""
    if last_pass is None:
        return None
    safest = safest_index(tally)
    # With merges, an earlier index may be a bad commit on another branch.
    sides = posterior.sides([index for index in tally.tried if safest < index <= last_pass])
    others = [index for index, (good, bad) in sides.items() if good > bad]
    if not (failed := [index for index in others if tally.fails[index]]):
        return None
    failures = sum(tally.fails[index] for index in others)
    runs = failures + sum(tally.passes[index] for index in others)
    safest_failures = tally.fails[safest]
    safest_runs = safest_failures + tally.passes[safest]
    if safest_failures and _AS_OFTEN * safest_failures / safest_runs >= failures / runs:
        return None
    return Plateau(failed[0], failures, runs, safest_failures, safest_runs)


def safest_index(tally: Tally) -> int:
    return next(index for index in range(len(tally.skipped) + 1) if index not in tally.skipped)


def highest_rate(passes: int, failures: int, confidence: float) -> float:
    """The failure rate that these runs rule out with the confidence, as a whole percentage.

    It is the Clopper-Pearson bound, rounded up.

    >>> highest_rate(4, 0, 0.95), highest_rate(59, 0, 0.95), highest_rate(8, 2, 0.95)
    (0.53, 0.05, 0.51)
    """
    runs = passes + failures

    def chance_of(count: int, rate: float) -> float:
        ways = lgamma(runs + 1) - lgamma(count + 1) - lgamma(runs - count + 1)
        return exp(ways + count * log(rate) + (runs - count) * log1p(-rate))

    def is_ruled_out(percent: int) -> bool:
        if not 0 < percent < 100:
            return percent >= 100
        so_few = sum(chance_of(count, percent / 100) for count in range(failures + 1))
        return so_few <= 1 - confidence

    return least(is_ruled_out) / 100
