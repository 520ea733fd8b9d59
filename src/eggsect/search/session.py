"""A search under way: its ledger, its policy, and the store that its events go to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from eggsect.errors import InputError
from eggsect.inputs.doubts import ValuesDoubt
from eggsect.inputs.values import Values
from eggsect.search.doubts import doubts
from eggsect.search.margin import as_expected, recommended
from eggsect.search.policies.base import Policy
from eggsect.search.policies.choice import policy_for
from eggsect.search.record.events import Amend, Begin, End, Event, Programs, Undo
from eggsect.search.record.ledger import Cancelled, Ledger
from eggsect.search.record.observations import OPPOSITE, Cause, Observation, Outcome
from eggsect.search.record.options import Options
from eggsect.search.report import Report


class Stamp(NamedTuple):
    """What a later process needs, to see what became of something that began."""

    mark: int = 0
    boot: str = ""
    time: float = 0


class Store:
    """Where events go. In this one, for a search that ends with its process, they go nowhere."""

    _NO_STAMP = Stamp()

    def append(self, event: Event) -> None:
        """Return only once `event` is safe."""

    def stamp(self) -> Stamp:
        return self._NO_STAMP

    def seconds_until_reboot(self, boot: str, began: float) -> float | None:
        return None


class Session:
    def __init__(self, ledger: Ledger, store: Store, values: Values[Any] | None = None) -> None:
        self.ledger, self.store, self._values = ledger, store, values
        self._policy: tuple[int, Policy] | None = None
        self._next: list[int] | None = None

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
    def values_doubts(self) -> Sequence[ValuesDoubt]:
        return ()

    def next_round(self) -> list[int]:
        if self._next is None:
            self._next = self.policy.next_round()
        return self._next

    @property
    def finished(self) -> bool:
        return not (self.ledger.undecided or self.next_round())

    def stopped_trials(self) -> list[Cancelled]:
        """The trials of the latest round that gave no result, if their values still matter."""
        return [
            cancelled
            for cancelled in self.ledger.stopped
            if (index := self.values.index(cancelled.begin.value)) is not None
            and not self.policy.weigh(index, Outcome.FAIL).settled
        ]

    def write(self, event: Event) -> None:
        self.store.append(event)
        self.ledger.apply(event)
        self._next = None

    def begin(self, indexes: list[int], programs: Programs | None = None) -> list[Begin]:
        """Record that a round starts."""
        ledger, key, begun = self.ledger, self.values.key, []
        bet = self.policy.bet
        for job, index in enumerate(indexes):
            trial = ledger.last_trial + 1, ledger.rounds + 1, job, key(index)
            known = ledger.programs[-1:] == [programs]
            begun.append(Begin(*trial, *self.store.stamp(), None if known else programs, bet))
            self.write(begun[-1])
        return begun

    def end(self, begin: Begin, seen: Observation) -> End:
        """Record how a trial came out. Someone who reports a failure has also dealt with it."""
        owed = bool(self.options.recover) and seen.went_wrong and seen.cause is not Cause.TOLD
        if self.options.find_change and seen.outcome is not Outcome.PASS:
            seen = seen._replace(outcome=Outcome.SKIP)
        self.write(end := End(*begin[:4], seen, owed))
        return end

    def tell(self, index: int, seen: Observation) -> bool:
        """Record a trial that someone else ran, if it is news. Returns whether it was."""
        ledger, values, outcome = self.ledger, self.values, seen.outcome or Outcome.PASS
        known, settled, contradicted = self.policy.weigh(index, outcome)
        if known is outcome:
            return False
        if known not in (None, Outcome.SKIP):
            raise InputError(f"{values.at(index)!r} is already recorded as a {known.value}")
        if contradicted is not None:
            raise InputError(
                f"a {outcome.value} at {values.at(index)!r} contradicts the "
                f"{OPPOSITE[outcome].value} at {values.at(contradicted)!r}"
            )
        if settled and not self.next_round():
            raise InputError(f"the search is over, and {values.at(index)!r} is already settled")
        if outcome is Outcome.FAIL and ledger.eggs_left == 0:
            raise InputError("no egg is left for another failure")
        begun = (it for it in ledger.undecided.values() if values.position(it.value) == index)
        fresh = ledger.last_trial + 1, ledger.rounds + (known is None), 0, values.key(index)
        self.end(next(begun, Begin(*fresh, *Stamp())), seen)
        return True

    def undo(self, trial: int) -> None:
        self.write(Undo(trial))

    def amend(self, changes: dict[str, Any]) -> None:
        """The one event does it all. Earlier releases need the `Undo`s too, to read it alike."""
        stale = self.ledger.stale_skips(changes)
        self.write(Amend(changes))
        for trial in sorted(stale):
            self.undo(trial)

    def report(self, noticed: Sequence[ValuesDoubt] = ()) -> Report:
        """A caller that holds the values in another form may have `noticed` more about them."""
        ledger, values, finding = self.ledger, self.values, self.policy.finding()
        if ledger.undecided:
            finding = replace(finding, status="searching", reason=None)
        found = () if finding.status == "searching" else doubts(finding, ledger, values)
        return Report(
            ledger.options,
            finding,
            ledger.failures,
            ledger.rounds,
            (*self.values_doubts, *noticed, *found),
            values.ancestry is not None,
            values.at,
            values.about,
            ledger.tally(values).order,
            len(ledger.results),
            recommended(values, finding.last_pass, ledger.options.margin),
            as_expected(values, finding, ledger.options.expect),
        )
