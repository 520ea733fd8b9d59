"""Where to look after a guess has missed. Floats only advise here."""

from itertools import pairwise
from math import log2

from eggsect.puzzle.costs import Weights
from eggsect.puzzle.nodes import best_drop

_DECAY = 0.3  # An answer d away from the guess has a weight of about 1 / (1 + d)^1.3.
_TRUST = 0.8  # The rest of the weight is spread evenly.
_MOST_BITS = 300


def split(guess: int, low: int, high: int, total: int, eggs: int, weights: Weights) -> int:
    """The index to try, if the first failure is from `low` to `high` and was guessed at `guess`.

    The weights are split at the share that the plan takes of a building with as much in doubt.
    They are summed over doubling distances, so the work grows with the logarithm of the values.
    """
    distances = (1 << power for power in range(min(total.bit_length(), 900)))
    around = {edge for distance in distances for edge in (guess + distance, guess + 1 - distance)}
    edges = sorted({low, high + 1, *(edge for edge in around if low < edge <= high)})
    spans = list(pairwise(edges))
    masses = [
        _TRUST * (_near(stop - guess) - _near(start - guess))
        + (1 - _TRUST) * ((stop - start) / total)
        for start, stop in spans
    ]
    if not (whole := sum(masses)):
        return (low + high) // 2
    bits = sum(
        mass / whole * (log2(stop - start) - log2(mass / whole))
        for mass, (start, stop) in zip(masses, spans, strict=True)
        if mass / whole > 0
    )
    answers = max(2, round(2 ** min(bits, _MOST_BITS)))
    wanted = whole * best_drop(eggs, answers - 1, weights) / answers
    for mass, (start, stop) in zip(masses, spans, strict=True):
        if wanted <= mass:
            return start - 1 + ((stop - start) * int(wanted / mass * 2**52) + 2**51 >> 52)
        wanted -= mass
    return high


def _near(edge: int) -> float:
    """The weight of the answers before `edge`, counted from the guess, up to a constant."""
    distance = min(abs(2 * edge - 1), 10**300) / 2
    share = (1 - (1 + distance) ** -_DECAY) / 2
    return float(share if edge > 0 else -share)
