"""`find`: a search against a Python function."""

from collections.abc import Callable, Iterable, Sequence
from time import perf_counter
from typing import Any, SupportsIndex, TypeVar

from eggsect.puzzle.checks import count
from eggsect.puzzle.costs import Cost
from eggsect.search.engine import Engine, Observation
from eggsect.search.outcomes import Outcome, Result, as_outcome
from eggsect.search.steps import Steps
from eggsect.search.values import values_of

T = TypeVar("T")
ErrorTypes = tuple[type[BaseException], ...]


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
    fails_on: type[BaseException] | Iterable[type[BaseException]] | None = None,
) -> Result[T]:
    """Find where `test` turns from passing to failing on `values`, with at most `eggs` failures.

    `test(value)` returns True, False or SKIP. An exception in `fails_on` is a failure, and then
    returning None is a pass; other exceptions propagate. A value passes only after `repeat`
    passes in a row.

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
    )
    runs, errors = count("repeat", repeat, least=1), _error_types(fails_on or ())
    while indexes := engine.next_round():
        [index] = indexes
        outcome, seconds = attempt(test, engine.values.at(index), runs, errors)
        engine.record(Observation(index, outcome, seconds, engine.rounds + 1))
    return engine.result()


def attempt(
    test: Callable[[T], object], value: T, repeat: int, fails_on: ErrorTypes
) -> tuple[Outcome, float]:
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
