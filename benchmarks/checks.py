"""How often a search with default settings names a wrong boundary firmly, and what checks cost."""

import random
from statistics import mean

from measure import every, mean_is_at_most, row, sample

from eggsect import find

SEEDS = sample(range(1000))
# Each gives a result from the truth, the earlier results, a random run's number and a generator.
RIGS = {
    "clean": (lambda good, before, at, rng: good, 0),
    "its first failure kills the rig": (lambda good, before, at, rng: good and all(before), 0.02),
    "the rig dies after a random trial": (
        lambda good, before, at, rng: good and len(before) <= at,
        0.15,
    ),
    "its very first run fails": (lambda good, before, at, rng: good and bool(before), 0.02),
    "one result is the opposite": (lambda good, before, at, rng: good != (len(before) == at), 0.35),
    "it fails 5% of good runs": (lambda good, before, at, rng: good and rng.random() > 0.05, 0.15),
    "it passes half its bad runs": (lambda good, before, at, rng: good or rng.random() < 0.5, 0.9),
}


def search(case):
    name, check, seed = case
    rng, results = random.Random(seed), []
    size = rng.randrange(2000, 8000)
    last_good, at = rng.randrange(size - 1), rng.randrange(size.bit_length() - 1)

    def test(value):
        results.append(RIGS[name][0](value <= last_good, results, at, rng))
        return results[-1]

    result = find(test, range(size), check=check)
    return result.status in ("found", "gradual") and result.last_pass != last_good, len(results)


if __name__ == "__main__":
    row("Firmly wrong, and mean runs", "No check", "Checked", "Most wrong", True)
    for name, (_, most) in RIGS.items():
        cells = []
        for check in (False, True):
            wrong, runs = zip(*every(search, [(name, check, it) for it in SEEDS]), strict=True)
            cells.append(f"{mean(wrong):.1%}, {mean(runs):.1f}")
        row(name, *cells, f"{most:.0%}", mean_is_at_most(wrong, most))
