"""`Search`: a search that its caller drives."""

from collections.abc import Sequence
from math import inf
from typing import Any, Generic, SupportsFloat, SupportsIndex, TypeVar

from eggsect.errors import InputError
from eggsect.puzzle.costs import Cost
from eggsect.search.engine import Engine, Observation
from eggsect.search.outcomes import Outcome, Result, as_outcome
from eggsect.search.values.base import values_of
from eggsect.search.values.steps import Steps

T = TypeVar("T")


class Search(Generic[T]):
    """Find where `values`, given safest first, turn from passing to failing.

    At most `eggs` trials fail, and no settled value is asked for.

    >>> search = Search(range(1, 101), eggs=2)
    >>> while not search.done:
    ...     value = search.ask()
    ...     search.tell(value, value <= 30)
    >>> search.result.last_pass, search.result.trials
    (30, 7)
    """

    def __init__(
        self,
        values: "Sequence[T] | Steps[Any]",
        eggs: SupportsIndex | None = None,
        *,
        pass_cost: Cost = 1,
        fail_cost: Cost = 1,
        learn_costs: bool = False,
        max_trials: SupportsIndex | None = None,
    ) -> None:
        self._engine: Engine[T] = Engine(
            values_of(values),
            eggs=eggs,
            pass_cost=pass_cost,
            fail_cost=fail_cost,
            learn_costs=learn_costs,
            max_trials=max_trials,
        )
        self._asked: tuple[T, int] | None = None

    @property
    def done(self) -> bool:
        return self._engine.done

    @property
    def result(self) -> Result[T]:
        """What is known so far; its status is "searching" until the search is done."""
        return self._engine.result()

    def ask(self) -> T:
        """The best value to try next: the same one until something is told."""
        if self.done:
            raise InputError("the search is done; read its result")
        if self._asked is None:
            [index] = self._engine.next_round()
            self._asked = self._engine.values.at(index), index
        return self._asked[0]

    def tell(self, value: T, outcome: bool | Outcome, seconds: SupportsFloat | None = None) -> None:
        """Record how any one of the values came out. An error leaves the search unchanged."""
        engine, told = self._engine, as_outcome(outcome)
        if seconds is not None and not 0 <= float(seconds) < inf:
            raise InputError(f"seconds must be finite and 0 or more, not {seconds}")
        asked = self._asked
        index = asked[1] if asked and value is asked[0] else engine.values.index(value)
        if index is None:
            raise InputError(f"{value!r} is not one of this search's values")
        if engine.is_news(index, told):
            took = None if seconds is None else float(seconds)
            engine.record(Observation(index, told, took, engine.round_when_told(index)))
            self._asked = None
