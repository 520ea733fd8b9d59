"""What a search's events add up to: results, eggs, undecided trials and recoveries owed."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from eggsect.inputs.values import Key, Values
from eggsect.puzzle.costs import EQUAL, Weights

from .events import (
    Amend,
    Begin,
    Cancel,
    End,
    Event,
    Finish,
    Programs,
    Ready,
    Recover,
    Recovered,
    Undo,
)
from .observations import Cause, Observation, Outcome
from .options import Options
from .tally import Tally
from .timings import Timings

_CAUSES_OF_SKIPS = {Cause.SETUP_FAILED: ("setup",), Cause.TIMED_OUT: ("timeout", "on_timeout")}
_NO_PART_IN_THE_ANSWER = {"expect", "margin", "recover", "hook_timeout"}


class Owed(NamedTuple):
    """A failure that still needs its recovery. `attempt` is one that began and never ended."""

    failure: End
    attempt: Recover | None = None


class Cancelled(NamedTuple):
    begin: Begin
    seen: Observation


class Ledger:
    """Replaying and running both go through `apply`, so a resumed search is the same search.

    While `revision` stays the same, `results` only grows, so a reader can keep its place.
    """

    def __init__(self, options: Options) -> None:
        self.options = options
        self.earlier_options: dict[int, Options] = {}  # By the last trial that ran under them.
        self.ending: Finish | None = None
        self.revision = 0
        self.last_trial = 0
        self.results: list[End] = []
        self.rig_checks: list[End] = []  # They spend eggs, but leave the answer alone.
        self.cleared: list[str] = []  # The searches that those vouched for, and passed.
        self.failures = 0
        self.timings = Timings()
        self.undecided: dict[int, Begin] = {}
        self.cancelled: list[Cancelled] = []
        self.stopped: list[Cancelled] = []  # Those of the latest round that still have no result.
        self.programs: Programs | None = None
        self.begun: dict[int, Begin] = {}
        self.held: list[Key] = []  # Values lost in another's crash, which may have broken an egg.
        self.unrecovered: dict[int, Owed] = {}
        self._recovery_seconds: dict[int, float] = {}
        self._tally = Tally()

    def tally(self, values: Values[Any]) -> Tally:
        """The results so far, by their indexes in `values`, which must be this search's."""
        tally, ancestry = self._tally, values.ancestry
        for end in self.results[len(tally.order) :]:
            index = values.position(end.value)
            is_aside = ancestry and ancestry.flip(index) in ancestry.aside
            tally.add(index, end, Outcome.SKIP if is_aside else None)
        return tally

    @property
    def rounds(self) -> int:
        return self.results[-1].round if self.results else 0

    @property
    def eggs_left(self) -> int | None:
        return None if self.options.eggs is None else self.options.eggs - self.failures

    @property
    def rig_seems_dead(self) -> bool:
        """Whether a value that had passed failed its latest check of the rig."""
        if not (self.rig_checks and self.options.check):
            return False
        last = self.rig_checks[-1]
        before = (end.seen.outcome for end in self.results if end.value == last.value)
        return last.seen.outcome is not Outcome.PASS and Outcome.PASS in before

    @property
    def owes_the_rig(self) -> bool:
        return bool(self.undecided or self.unrecovered) or self.rig_seems_dead

    @property
    def weights(self) -> Weights:
        """The costs to plan by. Several jobs minimise rounds, and costs play no part."""
        options = self.options
        if options.jobs > 1:
            return EQUAL
        if options.learn_costs:
            return self.timings.weights(options.weights if options.has_costs else None)
        return options.weights

    def options_of(self, trial: int) -> Options:
        """The options that were in force for `trial`."""
        earlier = self.earlier_options.items()
        return next((options for last, options in earlier if trial <= last), self.options)

    def apply(self, event: Event) -> None:
        if isinstance(event, Begin):
            self.last_trial = event.trial
            self.undecided[event.trial] = self.begun[event.trial] = event
            self.stopped = []
            self.programs = event.programs or self.programs
        elif isinstance(event, End):
            self.last_trial = max(self.last_trial, event.trial)
            if (begun := self.undecided.pop(event.trial, None)) and begun.vouches_for:
                self.rig_checks.append(event)
                self.cleared += [begun.vouches_for] * (event.seen.outcome is Outcome.PASS)
                self.failures += event.seen.outcome is Outcome.FAIL
            else:
                self._count(event)
                self.ending = None
            if self.stopped:
                self.cancelled = [it for it in self.cancelled if it.begin.trial != event.trial]
                self.stopped = [it for it in self.stopped if it.begin.value != event.value]
            if event.recover:
                self.unrecovered[event.trial] = Owed(event)
        elif isinstance(event, Ready):
            self.undecided[event.trial] = self.undecided[event.trial]._replace(mark=event.mark)
        elif isinstance(event, Cancel):
            begin = self.undecided.pop(event.trial)
            self.cancelled.append(Cancelled(begin, event.seen))
            self.stopped.append(self.cancelled[-1])
            if event.holds_egg:
                self.held.append(begin.value)
                self.revision += 1
        elif isinstance(event, Recover):
            self.unrecovered[event.trial] = self.unrecovered[event.trial]._replace(attempt=event)
        elif isinstance(event, Recovered):
            self._recovered(event)
        elif isinstance(event, Undo):
            self._take_back({event.trial})
            self.ending = None
        elif isinstance(event, Finish):
            self.ending = event
        elif isinstance(event, Amend):
            stale = self._stale_skips(event.settings)
            self.earlier_options.setdefault(self.last_trial, self.options)
            self.options = replace(self.options, **event.settings)
            if any(limit.unit for limit in event.settings.get("limits", ())):
                limits = self.options.limits
                self.results = [
                    end._replace(seen=end.seen.judged_by(limits)) for end in self.results
                ]
            self._take_back(stale)
            if not event.settings.keys() <= _NO_PART_IN_THE_ANSWER:
                self.ending = None

    def _stale_skips(self, changed: Collection[str]) -> set[int]:
        """The trials that were skipped because of one of these options."""

        def is_stale(seen: Observation) -> bool:
            causes = {*_CAUSES_OF_SKIPS.get(seen.cause, ()), *["fail_on"] * seen.unmatched}
            return seen.outcome is Outcome.SKIP and not causes.isdisjoint(changed)

        return {end.trial for end in self.results if is_stale(end.seen)}

    def _count(self, end: End) -> None:
        self.results.append(end)
        self.failures += end.seen.outcome is Outcome.FAIL
        self.timings.add(end.seen)

    def _recovered(self, event: Recovered) -> None:
        failure = self.unrecovered[event.trial].failure
        if not event.ok:
            self.unrecovered[event.trial] = Owed(failure)
            return
        del self.unrecovered[event.trial]
        # A recovery adds to its failure's cost, so it counts only if that failure was timed.
        if failure.seen.seconds is not None and failure.seen.outcome is Outcome.FAIL:
            self._recovery_seconds[event.trial] = event.seconds
            self.timings.add_recovery(event.seconds)

    def _take_back(self, trials: set[int]) -> None:
        for trial in trials:
            self.unrecovered.pop(trial, None)
            self._recovery_seconds.pop(trial, None)
        kept = [end for end in self.results if end.trial not in trials]
        self.results, self.failures, self.timings, self._tally = [], 0, Timings(), Tally()
        self.failures += sum(end.seen.outcome is Outcome.FAIL for end in self.rig_checks)
        for end in kept:
            self._count(end)
        self.timings.add_recovery(sum(self._recovery_seconds.values()))
        self.revision += 1
