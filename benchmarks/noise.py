"""How often a plain measured search warns of noise: when it is wrong, and when it need not.

The rule's one number was set on the first seeds. The others played no part.
"""

import random
from statistics import mean

from measure import row

from eggsect import find

SEEDS = {"tuned": range(500), "fresh": range(1000, 1500)}


def step(seed, size, spread, spikes=0.0):
    """Whether the search was wrong, and whether it warned. The limit is halfway up the step."""
    rng = random.Random(seed)
    safe = rng.randrange(100)

    def number(value):
        spike = rng.expovariate(2) if rng.random() < spikes else 0
        return 1 + size * (value > safe) + rng.gauss(0, spread) + spike

    result = find(number, range(101), at_most=1 + size / 2)
    return result.last_pass != safe, bool(result.warnings)


if __name__ == "__main__":
    row("Warnings of noise, 500 seeds a row", "Wrong", "Warned", "Floor", True)
    for name, seeds in SEEDS.items():
        for size, spikes, floor in [(0.05, 0, 0.8), (0.05, 0.05, 0.8), (0.2, 0.05, 0.9)]:
            warned = [
                warns
                for seed in seeds
                for wrong, warns in [step(seed, size, 0.02, spikes)]
                if wrong
            ]
            label = f"{name}: +{size:.0%}, noise 2%, {spikes:.0%} spikes"
            caught = mean(warned)
            row(label, str(len(warned)), f"{caught:.1%} of those", f"{floor:.0%}", caught >= floor)
        for label, spread, most in [("a step 50 times the noise", 0.02, 0.02), ("no noise", 0, 0)]:
            alarms = mean(step(seed, 1, spread)[1] for seed in seeds)
            row(
                f"{name}: {label}",
                "",
                f"{alarms:.1%} of all",
                f"at most {most:.0%}",
                alarms <= most,
            )
