"""A saved search: what its journal's records add up to."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from eggsect.errors import InputError
from eggsect.runner import sources
from eggsect.runner.git.worktrees import Workspace, Worktrees
from eggsect.runner.journal import Journal, Record
from eggsect.runner.settings import Settings
from eggsect.runner.state import StateFolder
from eggsect.search.engine import Engine, Observation
from eggsect.search.outcomes import Outcome
from eggsect.search.values.base import Values


class Session:
    """Replaying and running share `_apply`, so a resumed search is the same search."""

    def __init__(self, folder: StateFolder, settings: Settings, journal: Journal) -> None:
        self.folder = folder
        self.settings = settings
        self._journal = journal
        self.last_trial = 0
        self.undecided: dict[int, Record] = {}  # The `begin` of each trial that has no end.
        self.ended: dict[int, Record] = {}
        self.unrecovered: dict[int, Record] = {}  # Failures whose recovery has yet to succeed.
        self._held: list[str] = []
        self._recovery_seconds: dict[int, float] = {}
        self._engine: Engine[str] | None = None

    @classmethod
    def open(cls, folder: StateFolder) -> "Session | None":
        """The search in `folder`, or None if not even its first line was written."""
        if not folder.journal.exists():
            return None
        journal = Journal(folder.journal)
        records = journal.read()
        if (header := next(records, None)) is None:
            return None
        del header["event"], header["format"]
        session = cls(folder, Settings(**header), journal)
        for record in records:
            session._apply(record)
        return session

    @cached_property
    def values(self) -> Values[str]:
        return sources.load(self.settings.values)

    @cached_property
    def workspace(self) -> Workspace:
        if "git" in self.settings.values:
            return Worktrees(self.settings, self.folder.worktrees)
        return Workspace(self.settings)

    @property
    def engine(self) -> Engine[str]:
        if self._engine is None:
            settings = self.settings
            self._engine = Engine(
                self.values,
                eggs=settings.eggs,
                pass_cost=Fraction(settings.pass_cost),
                fail_cost=Fraction(settings.fail_cost),
                learn_costs=settings.learn_costs,
                max_trials=settings.max_trials,
                jobs=settings.jobs,
            )
            for record in self.ended.values():
                self._engine.record(self._observation(record))
            for value in self._held:
                self._engine.hold(self.index(value))
            self._engine.add_recovery(sum(self._recovery_seconds.values()))
        return self._engine

    @property
    def finished(self) -> bool:
        return self.engine.done and not self.undecided

    def next_value(self) -> str | None:
        """The value whose outcome is awaited."""
        for begun in self.undecided.values():
            return str(begun["value"])
        return next(map(self.values.at, self.engine.next_round()), None)

    def index(self, value: str) -> int:
        index = self.values.index(value)
        if index is None:
            raise InputError(
                f"{value!r} is not one of this search's values; see {self.folder.command('status')}"
            )
        return index

    def write(self, event: str, **fields: Any) -> Record:
        record = {"event": event, **fields}
        self._journal.append(record)
        self._apply(record)
        return record

    def end(
        self,
        trial: Record,
        outcome: Outcome,
        detail: str,
        seconds: float | None = None,
        *,
        by_hand: bool = False,
    ) -> Record:
        """Record how a trial came out. Someone who reports a failure has also dealt with it."""
        return self.write(
            "end",
            **{key: trial[key] for key in ("trial", "round", "job", "value")},
            outcome=outcome.value,
            detail=detail,
            seconds=None if seconds is None else round(seconds, 6),
            recover=outcome is Outcome.FAIL and bool(self.settings.recover) and not by_hand,
        )

    def _apply(self, record: Record) -> None:
        trial = record.get("trial", 0)
        self.last_trial = max(self.last_trial, trial)
        match record["event"]:
            case "begin":
                self.undecided[trial] = record
            case "ready":
                self.undecided[trial] = self.undecided[trial] | {"mark": record["mark"]}
            case "cancel":
                begun = self.undecided.pop(trial)
                if record.get("holds_egg"):
                    self._held.append(begun["value"])
                    self._engine = None
            case "end":
                self.undecided.pop(trial, None)
                self.ended[trial] = record
                if record["recover"]:
                    self.unrecovered[trial] = record
                if self._engine:
                    self._engine.record(self._observation(record))
            case "recover":
                self.unrecovered[trial] = self.ended[trial] | record
            case "recovered" if not record["ok"]:
                self.unrecovered[trial] = self.ended[trial]
            case "recovered":
                del self.unrecovered[trial]
                # Recovery is part of a failure's time, so without that time it says too little.
                if self.ended[trial]["seconds"] is not None:
                    self._recovery_seconds[trial] = record["seconds"]
                    if self._engine:
                        self._engine.add_recovery(record["seconds"])
            case "undo":
                del self.ended[trial]
                self.unrecovered.pop(trial, None)
                self._recovery_seconds.pop(trial, None)
                self._engine = None
            case "amend":
                self.settings = replace(self.settings, **record["settings"])
                self._engine = None

    def _observation(self, end: Record) -> Observation:
        return Observation(
            self.index(end["value"]), Outcome(end["outcome"]), end["seconds"], end["round"]
        )
