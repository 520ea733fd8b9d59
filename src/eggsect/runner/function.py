"""`find`: a search against a Python function."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from time import perf_counter
from typing import Any, SupportsIndex, TypeVar

from eggsect.puzzle.checks import count
from eggsect.puzzle.costs import Cost
from eggsect.search.engine import Engine, Observation
from eggsect.search.outcomes import Outcome, Result, as_outcome
from eggsect.search.values.base import values_of
from eggsect.search.values.steps import Steps

T = TypeVar("T")
ErrorTypes = tuple[type[BaseException], ...]
Attempt = tuple[Outcome, float | None]


def find(
    test: Callable[[T], object],
    values: "Sequence[T] | Steps[Any]",
    eggs: SupportsIndex | None = None,
    *,
    pass_cost: Cost = 1,
    fail_cost: Cost = 1,
    learn_costs: bool = False,
    max_trials: SupportsIndex | None = None,
    repeat: SupportsIndex = 1,
    jobs: SupportsIndex = 1,
    executor: Executor | None = None,
    fails_on: type[BaseException] | Iterable[type[BaseException]] | None = None,
) -> Result[T]:
    """Find where `test` turns from passing to failing on `values`, with at most `eggs` failures.

    `test(value)` returns True, False or SKIP. An exception in `fails_on` is a failure, and then
    returning None is a pass; other exceptions propagate. A value passes only after `repeat`
    passes in a row. Up to `jobs` trials run at once, in `executor` or else in threads.

    >>> find(lambda batch: batch <= 1500, range(1, 4097), eggs=3).last_pass
    1500
    """
    engine: Engine[T] = Engine(
        values_of(values),
        eggs=eggs,
        pass_cost=pass_cost,
        fail_cost=fail_cost,
        learn_costs=learn_costs,
        max_trials=max_trials,
        jobs=jobs,
    )
    runs, errors = count("repeat", repeat, least=1), _error_types(fails_on or ())
    with ExitStack() as stack:
        if executor is None and engine.jobs > 1:
            executor = stack.enter_context(ThreadPoolExecutor(engine.jobs))
        while indexes := engine.next_round():
            batch = map(engine.values.at, indexes)
            if executor is None:
                results = [attempt(test, value, runs, errors) for value in batch]
            else:
                futures = [executor.submit(attempt, test, value, runs, errors) for value in batch]
                results = _gather(futures, errors)
            number = engine.rounds + 1
            for index, (outcome, seconds) in zip(indexes, results, strict=True):
                engine.record(Observation(index, outcome, seconds, number))
    return engine.result()


def _gather(futures: list[Future[Attempt]], fails_on: ErrorTypes) -> list[Attempt]:
    """Wait for a whole round, so that an exception leaves no trial running behind the caller.

    An executor's own error, such as a dead worker, is a failure only if `fails_on` names it:
    a broad built-in type would also catch a pickling error. A broken pool can't say whose fault
    it was.
    """
    wait(futures)
    named = tuple(kind for kind in fails_on if kind.__module__ != "builtins")
    results: list[Attempt] = []
    for future in futures:
        error = future.exception()
        died = isinstance(error, named) and not isinstance(error, BrokenExecutor)
        results.append((Outcome.FAIL, None) if died else future.result())
    return results


def attempt(test: Callable[[T], object], value: T, repeat: int, fails_on: ErrorTypes) -> Attempt:
    """One trial, and its duration in seconds."""
    started = perf_counter()
    for _ in range(repeat):
        try:
            answer = test(value)
        except fails_on:
            answer = False
        outcome = as_outcome(True if answer is None and fails_on else answer)
        if outcome is not Outcome.PASS:
            break
    return outcome, perf_counter() - started


def _error_types(fails_on: Any) -> ErrorTypes:
    kinds = tuple(fails_on) if isinstance(fails_on, Iterable) else (fails_on,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
        raise TypeError("fails_on must be an exception type, or several")
    return kinds
