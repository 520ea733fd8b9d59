"""Tables of limits, beside searching each row afresh. The guesses were tuned on the first four."""

import math
import random
from statistics import mean

from measure import row

from eggsect import find, find_limits

ROWS = [128, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8192]
VALUES = range(1, 4097)


def patternless(seed):
    return dict(zip(ROWS, random.Random(seed).choices(VALUES, k=len(ROWS)), strict=True)).get


def power_law(rng):
    start, power = rng.uniform(500, 4000), rng.uniform(0.3, 1.5)
    return lambda n: start * (128 / n) ** power


def budget(rng):
    """A fixed part, a linear part and a square, with each row padded to a block."""
    fixed, square, block = rng.uniform(0, 300), rng.uniform(0, 1e-3), rng.choice([1, 100])
    total = rng.uniform(2e5, 6e5)
    return lambda n: total / (fixed + (m := block * math.ceil(n / block)) + square * m * m)


def rough(rng):
    law = power_law(rng)
    return {n: law(n) * rng.gauss(1, 0.03) for n in ROWS}.get


def rising(rng):
    top, half = rng.uniform(1000, 6000), rng.uniform(200, 4000)
    return lambda n: top * n / (n + half)


def costs(limit, eggs):
    """The trials and failures of the table, and then of searching afresh."""
    table = find_limits(
        lambda n, value: value <= limit(n), ROWS, VALUES, eggs, check=False
    ).values()
    afresh = [find(lambda value, n=n: value <= limit(n), VALUES, eggs, check=False) for n in ROWS]
    assert [it.last_pass for it in table] == [it.last_pass for it in afresh]
    return [
        sum(getattr(it, name) for it in its)
        for its in (table, afresh)
        for name in ("trials", "failures")
    ]


def line(label, limits, eggs, most_trials, most_failures=math.inf):
    trials, failures, *afresh = map(mean, zip(*(costs(it, eggs) for it in limits), strict=True))
    most_trials = most_trials * afresh[0] if most_trials < 2 else most_trials
    met = trials <= most_trials and failures <= most_failures
    row(
        label,
        f"{trials:.0f}, {failures:.0f}",
        "{:.0f}, {:.0f}".format(*afresh),
        f"{most_trials:.0f} trials",
        met,
    )


if __name__ == "__main__":
    for eggs in (None, 3):
        row(
            f"Trials and failures, {eggs or 'unlimited'} eggs a row",
            "Table",
            "Afresh",
            "At most",
            True,
        )
        for label, limit, most in [
            ("400,000 / n", lambda n: 400_000 / n, (45, 22)),
            ("400,000 / (n + n^2 / 2,000)", lambda n: 400_000 / (n + n * n / 2000), (77, 35)),
            ("900 for six rows, then 40", lambda n: 900 if n <= 1024 else 40, (70,)),
        ]:
            line(label, [limit], eggs, *((0.7,) if eggs else most))
        line(
            "without a pattern, 20 tables", map(patternless, range(20)), eggs, 1.04 if eggs else 1.1
        )
        for family, share in {power_law: 0.45, budget: 0.75, rough: 0.75, rising: 1.05}.items():
            limits = (family(random.Random(seed)) for seed in range(20))
            line(
                f"not tuned on: {family.__name__.replace('_', ' ')}, 20 tables", limits, eggs, share
            )
