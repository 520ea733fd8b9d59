"""`find` and `find_change`: a search against a Python function."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeVar

from eggsect.errors import InputError
from eggsect.inputs.ordering import refuse_text_order
from eggsect.inputs.sequences import values_of
from eggsect.inputs.steps import Steps
from eggsect.inputs.values import Values
from eggsect.puzzle.costs import Cost
from eggsect.record import Begin, Ledger, options_among
from eggsect.runner.drive import Listener, drive
from eggsect.runner.trials.base import Trials
from eggsect.runner.trials.function import (
    ExecutorTrials,
    FunctionTrials,
    Test,
    error_types,
    pattern,
)
from eggsect.search.question import question_of
from eggsect.search.session import Session, Store

from .result import Result, result_of

T = TypeVar("T")


def find(
    test: Callable[[T], object],
    values: "Sequence[T] | Steps[Any]",
    eggs: SupportsIndex | None = None,
    *,
    pass_cost: Cost | None = None,
    fail_cost: Cost | None = None,
    learn_costs: bool = False,
    max_trials: SupportsIndex | None = None,
    repeat: SupportsIndex = 1,
    jobs: SupportsIndex = 1,
    executor: Executor | None = None,
    fails_on: type[BaseException] | Iterable[type[BaseException]] | None = None,
    match: str | re.Pattern[str] | None = None,
    state: str | PathLike[str] | None = None,
    on_crash: Literal["fail", "retry", "skip"] | None = None,
    isolate: bool = False,
    timeout: Cost | None = None,
    check: bool = True,
    confidence: SupportsFloat | None = None,
    guess: T | None = None,
    at_most: SupportsFloat | None = None,
    at_least: SupportsFloat | None = None,
) -> Result[T]:
    """Find where `test` turns from passing to failing on `values`, with at most `eggs` failures.

    `test(value)` returns True, False or SKIP, or a number if it has a limit, `at_most` or
    `at_least`. An exception in `fails_on` whose text has `match` is a failure; others propagate.
    With a `confidence` such as 0.95, `test` may be flaky. With `state`, the search is kept in that
    folder. With `isolate` or `timeout`, each run is a fork, whose death is one failure.

    >>> find(lambda batch: batch <= 1500, range(1, 4097), eggs=3).last_pass
    1500
    """
    given = values_of(values)
    options = options_among(locals(), given)
    runner = Test(test, error_types(fails_on or ()), question_of(options), pattern(match, fails_on))
    return _search(runner, given, state, isolate, executor)


def find_change(
    measure: Callable[[T], object],
    values: "Sequence[T] | Steps[Any]",
    confidence: SupportsFloat = 0.95,
    min_change: SupportsFloat = 0.02,
    max_trials: SupportsIndex = 200,
    *,
    state: str | PathLike[str] | None = None,
    on_crash: Literal["fail", "retry", "skip"] | None = None,
    isolate: bool = False,
    timeout: Cost | None = None,
) -> Result[T]:
    """Find the `values` at which a noisy number steps up or down by `min_change` or more.

    `measure(value)` returns a number above 0, or SKIP. Whatever the noise does, the chance of
    naming a value at which nothing changed is at most 1 - `confidence`. The other arguments are
    as for `find`, except that a run that dies or times out is a skip.

    >>> [change] = find_change(lambda version: 150 if version > 40 else 100, range(100)).changes
    >>> change.before, change.after, change.ratio
    (40, 41, 1.5)
    """
    given = values_of(values)
    options = options_among(locals() | {"measure": (), "find_change": True}, given)
    return _search(Test(measure, (), question_of(options)), given, state, isolate)


def _search(
    runner: Test,
    given: Values[T],
    state: str | PathLike[str] | None,
    isolate: bool,
    executor: Executor | None = None,
) -> Result[T]:
    runner.question.check(given)
    if state is None:
        refuse_text_order(given)
    options = runner.question.options
    isolate = isolate or options.timeout is not None
    if isolate and executor is not None:
        raise InputError("isolate and timeout can't reach into an executor; leave one of them out")

    def value_of(begin: Begin) -> T:
        return given.at(session.values.position(begin.value))

    with ExitStack() as stack:
        session = Session(Ledger(options), Store(), given)
        if callable(state):  # `find_limits` keeps its rows' searches, to check them later.
            session = stack.enter_context(state(options))
        elif state is not None:
            from .journalled import journalled

            session = stack.enter_context(journalled(state, options, given))
        trials: Trials = FunctionTrials(runner, value_of)
        if isolate:
            if not hasattr(os, "fork"):
                raise InputError("isolate and timeout need a system with fork; on Windows, use WSL")
            from eggsect.runner.trials.child.isolated import IsolatedTrials

            trials = IsolatedTrials(runner, value_of)
        elif executor is not None or options.jobs > 1:
            if executor is None:
                executor = stack.enter_context(ThreadPoolExecutor(options.jobs))
            trials = ExecutorTrials(runner, value_of, executor, in_order=type(session) is Session)
        drive(session, trials, Listener())
        return result_of(replace(session.report(), at=given.at))
