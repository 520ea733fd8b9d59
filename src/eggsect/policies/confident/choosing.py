"""Which values to run next: those that tell the most for what they are likely to cost."""

from bisect import bisect_left
from itertools import compress
from math import log

import numpy as np

from eggsect.puzzle.costs import Weights
from eggsect.puzzle.nodes import best_drop
from eggsect.record import Tally

from .cells import Array
from .crossing import Curves
from .posterior import Posterior

_TAILS = np.array([0.001, 0.004, 0.012, 0.025])
_LEVELS = np.concatenate([_TAILS, np.arange(1, 20) / 20, 1 - _TAILS])
_MOST_BITS = 300
# benchmarks/flaky.py set these, by its rows with few eggs, dear failures and rises.
_NEARLY_HALF = 0.45
_FAILURES_TO_CONFIRM = 3
_PLENTY = 10  # Eggs for each failure that is likely to come.
_WORTH_PROBING_A_RISE = 0.01
_LAST_RESORT = 1e-4
_BITS_WORTH_SPREADING = 2
# The least chances of a result between two skips, and beside one. They only keep some hope alive.
_BETWEEN_SKIPS, _BESIDE_A_SKIP = 0.001, 0.05
_MOST_DOUBT_OF_A_GAP = 0.05  # That of the usual confidence, so a short gap is not taken too soon.
_KEPT_FOR_THE_END, _RUNS_TO_SPREAD_OVER = 0.7, 10  # Set by the eggs of benchmarks/noise.py.


def eggs_to_plan_with(left: int, spent: int) -> int:
    """Some are kept back: for the last pass, to recheck a failure, and for surprises."""
    return max(1, left - max(1 + left // 4, 2 if left + spent > 3 else 1))


def _planned_share(tally: Tally, eggs: int, bits: float) -> float:
    """The share of the remaining doubt that the exact plan would risk on one run."""
    answers = max(2, round(2 ** min(bits, _MOST_BITS)))
    share = best_drop(eggs_to_plan_with(eggs, tally.fails.total()), answers - 1) / answers
    return 1 if share > _NEARLY_HALF and eggs > 1 else share


def _uncleared(posterior: Posterior) -> Array:
    """The chances of the cells, if no bad value has passed."""
    mass = posterior.steps * (posterior.cells.bad_passes == 0)
    shares: Array = mass / max(mass.sum(), 1e-300)
    return shares


def _next_planned(posterior: Posterior, tally: Tally, share: float) -> int:
    """The index that risks about `share`, and lies past the highest pass."""
    [planned] = posterior.cells.quantiles(_uncleared(posterior), np.array([share]))
    onward = max(planned, max(tally.passes, default=-1) + 1)
    while onward in tally.skipped:
        onward += 1
    return min(onward, posterior.cells.count - 1)


def _affordable(
    posterior: Posterior, tally: Tally, indexes: list[int], share: float, eggs: int | None
) -> Array:
    """Which indexes are no riskier than the one whose risk is nearest to `share`.

    So there is always a way forward. Risks are compared, and not indexes, since with merges a
    later index may be the safer one.
    """
    allowed = np.ones(len(indexes), bool)
    if share == 1:
        return allowed
    cells, failures = posterior.cells, tally.fails.total()
    explains_all = cells.bad_fails == failures
    risks, explained = cells.where_bad(indexes, np.array([_uncleared(posterior), explains_all]))
    if eggs == 1 and failures:  # The last egg is not for confirming a failure.
        allowed = explained < explains_all.sum()
    if (onward := risks[allowed & (risks > 0)]).size:
        allowed &= risks <= onward[np.abs(onward - share).argmin()]
    return allowed


def _looks_settled(tally: Tally) -> bool:
    """Whether a clean search would be over, so that what is left is to check its last pass."""
    return bool(tally.passes) and max(tally.passes) + 1 == min(tally.fails, default=-1)


def best_runs(
    posterior: Posterior, tally: Tally, weights: Weights, eggs: int | None, how_many: int
) -> list[int]:
    """One round, safest first. It may hold a value more than once."""
    cells, bits = posterior.cells, posterior.bits_to_go()
    price, planned = weights.breaks / weights.survives, 1.0
    needed, wanted = bits + _FAILURES_TO_CONFIRM, {0, cells.count - 1}
    if eggs is not None and eggs < _PLENTY * needed:
        scarcity = 1 + 2 * (needed / eggs_to_plan_with(eggs, tally.fails.total())) ** 2
        if (price >= 1 or eggs < needed) and not (eggs > 2 and _looks_settled(tally)):
            price = max(price, scarcity)
        if (planned := _planned_share(tally, eggs, bits)) < 1:
            wanted = {0, _next_planned(posterior, tally, planned)}
    share = _share_to_risk(price)
    levels = np.concatenate([_LEVELS, [share / 2, share, min(2 * share, 1)]])
    wanted.update(cells.quantiles(posterior.steps, levels))
    for answer in cells.answers(posterior.steps, 3):
        wanted |= {answer.last_pass or 0, answer.first_fail or 0}
    if posterior.rise > _WORTH_PROBING_A_RISE:
        wanted |= _along_the_rise(posterior, cells.quantiles(posterior.steps, np.array([0.5]))[0])
    if not (indexes := _clear_of_skips(wanted, tally, cells.count)):
        return []
    if tally.skipped:
        indexes = _in_a_sure_gap(posterior, indexes) or indexes
    fails, information = posterior.forecast(indexes)
    scores = information * _chances_of_a_result(indexes, tally) / (1 - fails + price * fails)
    # An unaffordable run is the last resort, when no other can tell anything more.
    scores *= np.where(_affordable(posterior, tally, indexes, planned, eggs), 1, _LAST_RESORT)
    ranked = [indexes[place] for place in np.argsort(-scores, kind="stable")]
    if how_many > 1 and bits > _BITS_WORTH_SPREADING:
        spread = np.arange(1, how_many + 1) * min(1 / (how_many + 1), share)
        picks = _clear_of_skips(set(cells.quantiles(posterior.steps, spread)), tally, cells.count)
        allowed = _affordable(posterior, tally, picks + indexes, planned, eggs)
        ranked = list(dict.fromkeys([ranked[0], *compress(picks, allowed), *ranked]))
    else:
        ranked = ranked[:2] * how_many
    return sorted(ranked[:how_many])


def best_numbers(curves: Curves, tally: Tally, eggs: int | None, how_many: int) -> list[int]:
    """The same with noisy numbers. A pass gives a number too, so few eggs are seldom risked."""
    indexes = curves.most_telling(how_many)
    if eggs is not None:
        risk = (eggs - _KEPT_FOR_THE_END) / _RUNS_TO_SPREAD_OVER / how_many
        affordable = curves.riskiest((1 - risk) * curves.passing(0))
        indexes = [min(index, affordable) for index in indexes]
    open_indexes = _clear_of_skips(set(indexes), tally, curves.count)
    return sorted(min(open_indexes, key=lambda it: abs(it - index)) for index in indexes)


def _share_to_risk(price: float) -> float:
    """Roughly the q with q = (1 - q)^price."""
    return 1 - _share_to_risk(1 / price) if price < 1 else log(1 + price) / (price + 0.4)


def _along_the_rise(posterior: Posterior, middle: int) -> set[int]:
    count = posterior.cells.count
    strides = [2**power for power in range(0, count.bit_length(), 1 + count.bit_length() // 32)]
    return {
        it for stride in strides for it in (middle - stride, middle + stride) if 0 <= it < count
    }


def _clear_of_skips(wanted: set[int], tally: Tally, count: int) -> list[int]:
    """`wanted` without the skipped, and with values beside them and halfway to the tried."""
    if not tally.skipped:
        return sorted(wanted)
    known = sorted({-1, count, *tally.skipped, *tally.tried})
    found = set(wanted)
    for index in wanted:
        for direction in (-1, 1):
            beside = index
            while beside in tally.skipped:
                beside += direction
            # The next stretch that doesn't end in skips on both sides.
            place = bisect_left(known, index) - (direction > 0 and index not in tally.skipped)
            while known[place] in tally.skipped:
                place += direction
            if 0 <= place - direction < len(known):
                found.add((known[place] + known[place - direction]) // 2)
            found |= {beside, known[place]}
    return sorted(it for it in found if 0 <= it < count and it not in tally.skipped)


def _in_a_sure_gap(posterior: Posterior, indexes: list[int]) -> list[int]:
    """The indexes between two tried ones that surely hold the boundary.

    No run elsewhere can then end the search, however likely these are to be skipped. It is sure
    enough once trying the whole gap would, on average, waste less than one run.
    """
    cells, steps = posterior.cells, posterior.steps
    if not steps.any():
        return []
    best = steps.argmax()
    gap = (cells.bad_passes == cells.bad_passes[best]) & (cells.bad_fails == cells.bad_fails[best])
    most_doubt = min(_MOST_DOUBT_OF_A_GAP, np.exp(-np.logaddexp.reduce(cells.log_size[gap])))
    if steps[~gap].sum() > most_doubt * steps.sum():
        return []
    [behind] = cells.where_bad(indexes, np.array([gap], float))
    return list(compress(indexes, (behind > 0) & (behind < gap.sum())))


def _chances_of_a_result(indexes: list[int], tally: Tally) -> Array:
    """Skips come in stretches, so a value between two, or close to one, is probably another."""
    chances = np.ones(len(indexes))
    known = sorted({*tally.skipped, *tally.tried})
    for place, index in enumerate(indexes if len(tally.skipped) > 1 else ()):
        after = bisect_left(known, index)
        if known[after : after + 1] == [index]:
            continue
        neighbours = known[max(0, after - 1) : after + 1]
        skips = [it for it in neighbours if it in tally.skipped]
        if len(skips) == 2:
            chances[place] = max(0.5 ** (len(tally.skipped) - 1), _BETWEEN_SKIPS)
        elif skips:
            gap = max(
                neighbours[-1] - neighbours[0], known[-1] - known[0] if len(neighbours) < 2 else 1
            )
            chances[place] = min(1, _BESIDE_A_SKIP + abs(index - skips[0]) / gap)
    return chances
