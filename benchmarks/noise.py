"""Measured searches with default settings on noisy numbers, beside AIPerf's if it is installed.

The model was tuned on the TUNED shapes, with seeds below 1,000. No seed here played a part.
"""

import logging
import math
import random
import time
import tracemalloc
from importlib.util import find_spec
from itertools import product
from statistics import mean, median

from measure import every, mean_is_at_most, row, sample, share_is_at_least

from eggsect import Search, find

SEEDS = sample(range(1000, 1030))
VALUES, LIMIT = range(100, 10_001), 250
PEER_LOAD = "phases.profiling.concurrency"
# The typical number over its limit, by the value over the crossing. None is a crash.
TUNED = {
    "line": lambda r: 0.2 + 0.8 * r,
    "queue": lambda r: 0.25 / (1 - 0.75 * r) if r < 1.3 else 10 + 100 * (r - 1.3),
    "cliff": lambda r: 0.3 + 0.1 * r if r <= 1 else 6 * r,
    "knee": lambda r: max(0.3, 1 + 4 * (r - 1)),
    "crash past the limit": lambda r: 0.2 + 0.8 * r * r if r < 1.1 else None,
}
SHAPES = TUNED | {
    "square root": math.sqrt,
    "sharp knee": lambda r: max(0.5 + 0.1 * r, 1 + 15 * (r - 1)),
    "time-out plateau": lambda r: min(0.1 + 0.9 * r**4, 2),
    "crash before the limit": lambda r: 0.2 + 0.3 * r if r <= 1 else None,
}
NOISES = {
    "3%": lambda rng, r: rng.lognormvariate(0, 0.03),
    "10%": lambda rng, r: rng.lognormvariate(0, 0.1),
    "spiky": lambda rng, r: (
        rng.lognormvariate(0, 0.05) * (1 + (rng.random() < 0.05) * 2 * rng.random())
    ),
    "growing": lambda rng, r: rng.lognormvariate(0, 0.02 + 0.1 * min(r, 2) ** 2),
}


def curve(shape, noise, seed):
    """The crossing, and a test that gives the number at a value."""
    rng = random.Random(f"{shape} {noise} {seed}")
    crossing = round(math.exp(rng.uniform(math.log(300), math.log(8000))))

    def test(value):
        typical = SHAPES[shape](value / crossing)
        return typical is not None and LIMIT * typical * NOISES[noise](rng, value / crossing)

    return crossing, test


def search(case):
    """Whether it is safe, whether the bounds hold, its error and cost, and whether it answered."""
    *which, eggs = case
    crossing, test = curve(*which)
    result = find(test, VALUES, eggs, at_most=LIMIT)
    value, low, high = result.crossing or [result.last_pass or 0] * 3
    numbers = [result.last_pass and test(result.last_pass) for _ in range(200)]
    safe = mean(not it or it > LIMIT for it in numbers) <= 0.25
    answered = result.status in ("found", "gradual")
    holds = (low or 0) <= crossing <= (high or math.inf)
    error = abs(value / crossing - 1)
    cost = len(result.history), result.failures
    return answered and safe, answered and holds, error, *cost, answered


def peer_planner(runs, precision):
    """AIPerf's own planner. It must be told of an endpoint, to which it sends nothing."""
    from aiperf.common.environment import Environment
    from aiperf.config.config import BenchmarkConfig
    from aiperf.config.sweep import AdaptiveSearchSweep
    from aiperf.orchestrator.search_planner.smooth_isotonic import SmoothIsotonicSLAPlanner

    logging.getLogger("aiperf").setLevel(logging.ERROR)
    Environment.SEARCH_PLANNER.SLA_PRECISION_DEFAULT = precision
    base = BenchmarkConfig(
        models=["none"],
        endpoint={"urls": ["http://127.0.0.1"]},
        datasets=[{"name": "none", "type": "synthetic"}],
        phases=[{"name": "profiling", "type": "concurrency", "concurrency": 1, "requests": 1}],
    )
    sweep = AdaptiveSearchSweep(
        planner="smooth_isotonic",
        search_space=[{"path": PEER_LOAD, "lo": VALUES[0], "hi": VALUES[-1], "kind": "int"}],
        objectives=[{"metric": "latency", "direction": "minimize"}],
        sla_filters=[{"metric_tag": "latency", "stat": "p99", "op": "le", "threshold": LIMIT}],
        max_iterations=runs,
    )
    return SmoothIsotonicSLAPlanner(base, sweep)


def peer_crossing(test, planner):
    """It names no crossing, so the middle of its bracket stands for one."""
    from aiperf.orchestrator.models import RunResult

    while asked := planner.ask():
        variation = asked[1]
        number = test(variation.values[PEER_LOAD])
        metrics = {"latency": {"unit": "ms", "p99": number}} if number else {}
        outcome = RunResult(label="", success=bool(number), summary_metrics=metrics)
        planner.tell(variation, [outcome])
    return mean(it for it in (planner.feasible_max, planner.infeasible_min) if it)


def peer_search(case):
    """The error of the mean of so many searches, and the runs of them all."""
    *which, runs, precision, searches = case
    crossing, test = curve(*which)
    planners = [peer_planner(runs, precision) for _ in range(searches)]
    estimate = mean(peer_crossing(test, it) for it in planners)
    return abs(estimate / crossing - 1), sum(len(it.history()) for it in planners)


def report(label, results, least, most_error=math.inf):
    safe, holds, errors, runs, failures, _ = zip(*results, strict=True)
    met = share_is_at_least(safe, least) and share_is_at_least(holds, least)
    # The median is at most that if half of the errors are.
    met = met and share_is_at_least([it <= most_error for it in errors], 0.5)
    cost = f"{median(runs):g}, {median(failures):g}"
    row(label, f"{mean(safe):.0%}, {mean(holds):.0%}", f"{median(errors):.2%}", cost, met)
    return median(runs), median(failures)


def compare(label, results, runs, searches=1):
    """Against the peer as it comes, which stops at a bracket of 5%, and with that stop put off."""
    peers = [
        every(peer_search, [(*it[:3], runs, precision, searches) for it in results])
        for precision in (0.05, 0.0001)
    ]
    ours = [it[2:4] for it in results.values()]
    medians = [map(median, zip(*it, strict=True)) for it in (ours, *peers)]
    row(label, *("{:.2%}, {:g}".format(*it) for it in medians), True)


def step(case):
    size, spread, spikes, seed = case
    rng = random.Random(seed)
    safe = rng.randrange(100)

    def number(value):
        spike = rng.expovariate(2) if rng.random() < spikes else 0
        return 1 + size * (value > safe) + rng.gauss(0, spread) + spike

    result = find(number, range(101), at_most=1 + size / 2)
    found = result.status == "found"
    return found and result.last_pass != safe, found, len(result.history)


def choosing(runs):
    """The seconds and megabytes of one choice after so many runs."""
    search = Search(VALUES, at_most=LIMIT, confidence=0.95)
    crossing, test = curve("line", "10%", 0)
    for value in range(crossing - runs, crossing):
        search.tell(value, test(value))
    seconds, measures = [], [lambda: None] * 3 + [tracemalloc.start]
    for start_measuring in measures:
        search.tell(crossing, test(crossing))
        start_measuring()
        started = time.process_time()
        _ = search.done
        seconds.append(time.process_time() - started)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak / 2**20


if __name__ == "__main__":
    row("Noisy numbers", "Safe, holds", "Median error", "Runs, failures", True)
    cases = [(*it, None) for it in product(SHAPES, NOISES, SEEDS)]
    results = dict(zip(cases, every(search, cases), strict=True))
    for shape in SHAPES:
        report(shape, [it for case, it in results.items() if case[0] == shape], 0.85)
    runs, failures = report("all", results.values(), 0.93)
    row("  runs and failures", "", "", "22, 10", runs <= 22 and failures <= 10)
    for shape, most in [("queue", 0.01), ("line", 0.04)]:
        own = [it for case, it in results.items() if case[:2] == (shape, "10%")]
        report(f"{shape}, 10% noise", own, 0.85, most)
    if find_spec("aiperf"):
        peer_planner(20, 0.05)  # Import it once, and not again in each new worker.
        row("Median error, runs", "eggsect", "AIPerf", "AIPerf, going on", True)
        for names in [*zip(SHAPES | NOISES), ("queue", "10%"), ("line", "10%"), ()]:
            own = {case: it for case, it in results.items() if set(names) <= set(case)}
            compare(", ".join(names) or "all", own, math.ceil(runs))
        # It stops before it has used its runs, so this gives it more than eggsect has.
        compare("all, mean of two AIPerf searches", results, math.ceil(runs), searches=2)
    for eggs in (2, 3, 5):
        cases = [*product(["line", "queue", "cliff"], ["10%"], SEEDS, [eggs])]
        answers = [it for it in every(search, cases) if it[-1]]
        report(
            f"{eggs} eggs, 10% noise: the {len(answers) / len(cases):.0%} that answer", answers, 0.8
        )
    row("Steps in 101 values", "Found and wrong", "Found", "Median runs", True)
    for size, spikes in [(0.05, 0.05), (0.2, 0.05), (1, 0)]:
        cases = [(size, 0.02, spikes, seed) for seed in sample(range(1000, 1200))]
        wrong, found, runs = zip(*every(step, cases), strict=True)
        cells = f"{mean(wrong):.1%}", f"{mean(found):.0%}", f"{median(runs):g}"
        row(f"+{size:.0%}, 2% noise, {spikes:.0%} spikes", *cells, mean_is_at_most(wrong, 0.05))
    (few, _), (many, megabytes) = choosing(20), choosing(200)
    met = many < 0.2 and megabytes < 200 and many < 15 * few
    row(
        "a choice after 20 and 200 runs",
        f"{few * 1000:.0f} ms",
        f"{many * 1000:.0f} ms",
        f"{megabytes:.0f} MB",
        met,
    )
