"""What a guess or a measurement saves, beside MLRsearch if it is installed."""

import math
import random
from decimal import Decimal
from importlib.util import find_spec
from statistics import mean

from measure import mean_is_at_most, row

from eggsect import Steps, find

VALUES = range(1, 4097)
SEEDS = range(1000)


def guessing(spread):
    def search(safe, rng, eggs):
        guess = rng.choice(VALUES) if spread is None else safe + rng.randint(-spread, spread)
        return find(lambda n: n <= safe, VALUES, eggs, guess=min(max(guess, 1), 4096))

    return search


def measuring(power, *, silent_failures=False):
    """A fixed part and one that grows. The limit falls anywhere between two values."""

    def search(safe, rng, eggs):
        base, rate = rng.uniform(0, 500), rng.uniform(500, 5000) / 4096**power
        limit = base + rate * (safe + rng.uniform(0.01, 0.99)) ** power

        def test(n):
            return False if silent_failures and n > safe else base + rate * n**power

        return find(test, VALUES, eggs, at_most=limit)

    return search


CASES = {
    "no advice": (lambda safe, _, eggs: find(lambda n: n <= safe, VALUES, eggs), None, None),
    "guess exactly right": (guessing(0), 2, 7),
    "guess within 10": (guessing(10), 7, 16.5),
    "guess within 100": (guessing(100), 10.5, 21.5),
    "guess unrelated to the truth": (guessing(None), 14.5, 26),
    "linear measurement": (measuring(1), 5, 10),
    "linear, and a failure gives no number": (measuring(1, silent_failures=True), 6, 10.5),
    "quadratic measurement": (measuring(2), 7.5, 19),
}


def trials(search, eggs):
    for seed in SEEDS:
        rng = random.Random(seed)
        safe = rng.randrange(1, 4096)
        result = search(safe, rng, eggs)
        assert result.last_pass == safe
        yield result.trials


# What a device forwards when it is offered `load`.
DEVICES = {
    "saturates": (min, 5),
    "collapses": (lambda load, most: load if load <= most else most * (most / load) ** 2 / 2, None),
}


def mlr_trials(forwards, capacity):
    """One goal of no loss to within 1%, with one-second trials and no warm-up."""
    import MLRsearch

    loads = []

    class Device(MLRsearch.AbstractMeasurer):
        def measure(self, intended_duration, intended_load):
            loads.append(intended_load)
            offered = round(intended_load)
            return MLRsearch.MeasurementResult(
                intended_duration=intended_duration,
                intended_load=intended_load,
                offered_count=offered,
                forwarding_count=int(forwards(offered, capacity)),
            )

    config = MLRsearch.Config()
    goal = {"relative_width": 0.01, "duration_sum": 1.0, "preceding_targets": 0}
    config.goals = [MLRsearch.SearchGoal(loss_ratio=0.0, exceed_ratio=0.0, **goal)]
    config.min_load, config.max_load, config.warmup_duration = 1e4, 1e7, 0.0
    MLRsearch.MultipleLossRatioSearch(config).search(Device(), debug=lambda _: None)
    return len(loads)


def devices():
    loads = Steps(10**4, 10**7, ratio=Decimal("1.01"))
    capacities = [round(math.exp(random.Random(n).uniform(9.3, 16))) for n in range(200)]
    for name, (forwards, most) in DEVICES.items():
        if find_spec("MLRsearch"):
            theirs = mean(mlr_trials(forwards, capacity) for capacity in capacities)
            row(f"a device that {name}: MLRsearch", "", f"{theirs:.1f}", "", True)
        for kind, share in (("packets", False), ("share", True)):
            results = [
                find(
                    lambda n, c=capacity, f=forwards, s=share: (n - f(n, c)) / (n if s else 1),
                    loads,
                    at_most=0,
                )
                for capacity in capacities
            ]
            ours = mean(result.trials for result in results)
            target = f"{most:.1f}" if most else ""
            row(
                f"a device that {name}: {kind} lost",
                "",
                f"{ours:.1f}",
                target,
                not most or ours <= most,
            )


if __name__ == "__main__":
    row(f"Advice, 4,096 values, {len(SEEDS):,} seeds", "Eggs", "Mean trials", "Floor", True)
    for label, (search, *targets) in CASES.items():
        for eggs, target in zip((None, 3), targets, strict=True):
            counts = list(trials(search, eggs))
            measured, met = (
                f"{mean(counts):.1f}, most {max(counts)}",
                not target or mean_is_at_most(counts, target),
            )
            row(label, str(eggs or "unlimited"), measured, str(target or ""), met)
    devices()
