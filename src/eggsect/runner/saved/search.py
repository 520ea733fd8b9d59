"""A search in a state folder: its values, its files, its processes and its workspace."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from eggsect.errors import InputError, Stopped
from eggsect.inputs.ranges import TextRange
from eggsect.inputs.sources import GitRange, Listed, Range, Source
from eggsect.inputs.values import TextList, Texts
from eggsect.record import Amend, Begin, Event, Ledger, Options, Recover
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.disk.journal import Journal
from eggsect.runner.disk.workspace import Workspace
from eggsect.runner.git.commits import Commits
from eggsect.runner.git.worktrees import KeptWorktrees, Worktrees
from eggsect.runner.processes import tracing
from eggsect.search.session import Session


def load_values(source: Source | None, *, with_outer_parents: bool = False) -> Texts:
    return _loaded(source, with_outer_parents)


@lru_cache(maxsize=2)  # A search's values, and those that it may be given instead.
def _loaded(source: Source | None, with_outer_parents: bool) -> Texts:
    if isinstance(source, GitRange):
        return Commits(source, with_outer_parents)
    if isinstance(source, Range):
        return TextRange(source)
    assert isinstance(source, Listed)
    return TextList(source.items[::-1] if source.find_fix else source.items)


class SavedSearch(Session):
    """Its values load on first use, so that a search whose commits are gone can be set aside."""

    def __init__(self, folder: StateFolder, journal: Journal, ledger: Ledger) -> None:
        super().__init__(ledger, journal)
        self.folder, self.journal = folder, journal
        self._unwritten: list[Event] = []
        self._widened_at: tuple[int, int] | None = None
        self._loaded: tuple[Source | None, Texts] | None = None
        self._workspace: tuple[Options, Workspace] | None = None

    @classmethod
    def find(cls, folder: StateFolder) -> "SavedSearch | None":
        if not folder.journal.exists():
            return None
        ledger = (journal := Journal(folder)).replay()
        return cls(folder, journal, ledger) if ledger else None

    @classmethod
    def open(cls, folder: StateFolder) -> "SavedSearch":
        if search := cls.find(folder):
            return search
        raise folder.no_search()

    @property
    def values(self) -> Texts:
        source, ledger = self.options.source, self.ledger
        if self._loaded is None or self._loaded[0] is not source:
            outer = self.question.compares_neighbours
            self._loaded = source, load_values(source, with_outer_parents=outer)
        values, state = self._loaded[1], (ledger.revision, len(ledger.results))
        if isinstance(values, Commits) and self._widened_at != state and not ledger.undecided:
            self._widened_at = state
            if values.may_widen and not ledger.ending and (wider := self._wider(values)) != source:
                # Only a command that holds the lock may write, so this waits for its next event.
                self._unwritten.append(Amend({"source": wider}))
                self._apply(self._unwritten[-1])
                return self.values
        return values

    def _wider(self, commits: Commits) -> Source | None:
        finding, ledger = self.policy.finding(), self.ledger
        if self.journal.is_older and finding.status != "searching":  # It stays finished.
            return self.options.source
        return commits.widened(finding, ledger.tally(commits), has_last_egg=ledger.eggs_left == 1)

    def write(self, event: Event) -> None:
        while self._unwritten:
            self.store.append(self._unwritten.pop(0))
        super().write(event)

    @property
    def workspace(self) -> Workspace:
        options = self.options
        if self._workspace is None or replace(self._workspace[0], source=options.source) != options:
            if isinstance(options.source, GitRange):
                kind = KeptWorktrees if self.question.compares_neighbours else Worktrees
                self._workspace = options, kind(options, options.source, self.folder)
            else:
                self._workspace = options, Workspace(options)
        return self._workspace[1]

    def index_of(self, text: str) -> int:
        """The index of the value that a person means by `text`."""
        if (index := self.values.named(self.workspace.named(text.strip()))) is None:
            raise InputError(
                f"{text!r} is not one of this search's values; see {self.folder.command('status')}"
            )
        return index

    def log(self, trial: int) -> Path:
        return self.folder.logs(self.options.id) / f"{trial:04}.log"

    def note(self, trial: int) -> Path:
        """The file that names a trial's leading process while it runs."""
        return self.log(trial).with_suffix(".pid")

    def how_to_go_on(self) -> str:
        """Words that can be followed as they stand."""
        command = self.folder.command
        if self.options.from_python:
            return "go on by calling find again"
        if not self.options.command:
            return f"see what to try with {command('status')}"
        if self.ledger.undecided:
            return (
                f"go on with {command('resume --on-crash retry')} "
                "(or --on-crash fail, if the trial was to blame)"
            )
        return f"go on with {command('resume')}"

    def awaited(self) -> list[str]:
        """The values whose outcome someone may be about to tell."""
        begun: list[Begin] = [*self.ledger.undecided.values()]
        if not begun and self.next_round():
            begun = [cancelled.begin for cancelled in self.stopped_trials()]
        if begun:
            return list(dict.fromkeys(str(begin.value) for begin in sorted(begun)))
        return [self.values.at(index) for index in self.next_round()[:1]]

    def leftovers(self) -> list[int]:
        """The ids of live processes from a trial or a recovery that never ended."""
        attempts = (owed.attempt for owed in self.ledger.unrecovered.values())
        unended: list[Begin | Recover] = [*self.ledger.undecided.values(), *filter(None, attempts)]
        return sorted(
            {pid for it in unended for pid in tracing.leftovers(it.mark, self.note(it.trial))}
        )

    def is_running(self) -> bool:
        """For a reader that holds no lock: whether the undecided trials are still under way."""
        return bool(self.leftovers()) or self.folder.is_locked()

    def refuse_if_running(self) -> None:
        if pids := " ".join(map(str, self.leftovers())):
            raise Stopped(
                f"an earlier trial is still running (process {pids}); wait for it, "
                f"or end it with 'kill {pids}'"
            )

    def offered(self) -> Path | None:
        """Where the next commit is checked out for someone to test by hand."""
        if self.options.command or self.finished:
            return None
        return self.workspace.offered(self.awaited()[0])

    def tidy(self) -> None:
        """After a change: record any ending, and clear the workspace or get it ready."""
        self.finish()
        if self.finished and not self.ledger.unrecovered:
            self.workspace.remove()
        elif not self.options.command and not self.finished:
            self.workspace.prepare(0, self.awaited()[0])
