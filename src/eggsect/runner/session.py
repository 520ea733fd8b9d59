"""A search under way: its ledger, its policy, and the store that its events go to."""

from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from eggsect.errors import InputError
from eggsect.inputs.values import Values
from eggsect.search.doubts import Command, doubts
from eggsect.search.margin import recommended
from eggsect.search.policies.base import Policy
from eggsect.search.policies.choice import policy_for
from eggsect.search.record.events import BY_HAND, Begin, End, Event, Programs
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.observations import Outcome
from eggsect.search.record.options import Options
from eggsect.search.report import Report


class Stamp(NamedTuple):
    """What a later process needs, to see what became of something that began."""

    mark: int = 0
    boot: str = ""
    time: float = 0


class Store(Protocol):
    def append(self, event: Event) -> None:
        """Return only once `event` is safe."""

    def stamp(self) -> Stamp: ...


class Memory:
    """The store of a search that ends with its process: the ledger is the only copy."""

    _NO_STAMP = Stamp()

    def append(self, event: Event) -> None:
        pass

    def stamp(self) -> Stamp:
        return self._NO_STAMP


class Session:
    def __init__(self, ledger: Ledger, store: Store, values: Values[Any] | None = None) -> None:
        self.ledger, self.store, self._values = ledger, store, values
        self.programs: Programs | None = None  # What the coming trials will run with.
        self._policy: tuple[int, Policy] | None = None

    @property
    def options(self) -> Options:
        return self.ledger.options

    @property
    def values(self) -> Values[Any]:
        assert self._values is not None
        return self._values

    @property
    def policy(self) -> Policy:
        if self._policy is None or self._policy[0] != self.ledger.revision:
            self._policy = self.ledger.revision, policy_for(self.ledger, self.values)
        return self._policy[1]

    @property
    def command(self) -> Command:
        return None

    @property
    def suspicions(self) -> tuple[str, ...]:
        """Warnings about the values themselves."""
        return ()

    @property
    def finished(self) -> bool:
        return not self.ledger.undecided and self.policy.done

    def write(self, event: Event) -> None:
        self.store.append(event)
        self.ledger.apply(event)

    def begin(self, indexes: list[int]) -> list[Begin]:
        """Record that a round starts."""
        ledger, key, begun = self.ledger, self.values.key, []
        for job, index in enumerate(indexes):
            trial = ledger.last_trial + 1, ledger.rounds + 1, job, key(index)
            known = self.programs is None or ledger.programs[-1:] == [self.programs]
            begun.append(Begin(*trial, *self.store.stamp(), None if known else self.programs))
            self.write(begun[-1])
        return begun

    def end(
        self,
        begin: Begin,
        outcome: Outcome,
        detail: str,
        seconds: float | None = None,
        measured: float | None = None,
        *,
        went_wrong: bool = False,
    ) -> End:
        """Record how a trial came out. Someone who reports a failure has also dealt with it."""
        owed = bool(self.options.recover) and (went_wrong or outcome is Outcome.FAIL)
        owed = owed and detail != BY_HAND
        end = End(*begin[:4], outcome, detail, seconds, owed, measured)
        self.write(end)
        return end

    def tell(
        self,
        index: int,
        outcome: Outcome,
        seconds: float | None = None,
        measured: float | None = None,
    ) -> bool:
        """Record a trial that someone else ran, if it is news. Returns whether it was."""
        ledger, policy, position = self.ledger, self.policy, self.values.position
        if not policy.is_news(index, outcome):
            return False
        if outcome is Outcome.FAIL and ledger.eggs_left == 0:
            raise InputError("no egg is left for another failure")
        for begin in ledger.undecided.values():
            if position(begin.value) == index:
                break
        else:
            number, key = policy.round_when_told(index), self.values.key(index)
            begin = Begin(ledger.last_trial + 1, number, 0, key, *Stamp())
        self.end(begin, outcome, BY_HAND, seconds, measured)
        return True

    def _recommended(self, last_pass: int | None) -> int | None:
        if self.options.margin is None or last_pass is None:
            return None
        return recommended(self.values, last_pass, self.options.margin)

    def report(self) -> Report:
        ledger, values, standing = self.ledger, self.values, self.policy.standing()
        if ledger.undecided:
            standing = standing._replace(status="searching", reason=None)
        report = Report(
            ledger.options,
            standing,
            self.policy.trials,
            ledger.failures,
            ledger.rounds,
            self.suspicions,
            values.count,
            values.ancestry is not None,
            values.at,
            values.position,
            ledger.results,
            len(ledger.results),
            self._recommended(standing.last_pass),
        )
        if standing.status == "searching":
            return report
        found = doubts(report, ledger, self.command)
        return replace(report, warnings=(*report.warnings, *found))
