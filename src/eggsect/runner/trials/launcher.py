"""Running one of a trial's programs in its workspace, with its variables and its log."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from eggsect.errors import Stopped
from eggsect.record import Begin, End, Programs
from eggsect.runner.processes import tracing
from eggsect.runner.processes.family import Family, Stop, start
from eggsect.runner.saved.search import SavedSearch

from .output import Output


class Launcher:
    def __init__(
        self,
        search: SavedSearch,
        stop: Stop,
        orphans: tracing.Orphans,
        notify: Callable[[str], None],
    ) -> None:
        self._search, self._stop, self._orphans = search, stop, orphans
        self._environment = search.workspace.environment() | dict(search.options.variables)
        self.programs = self._keep_the_same_programs(notify)

    def _keep_the_same_programs(self, notify: Callable[[str], None]) -> Programs:
        """A boot script's PATH is seldom a shell's, and results of two programs don't mix."""
        ledger, path = self._search.ledger, self._environment.get("PATH", os.defpath)
        earlier = ledger.programs if ledger.results else None
        if earlier and earlier.path != path:
            folders = [*earlier.path.split(os.pathsep), *path.split(os.pathsep)]
            path = self._environment["PATH"] = os.pathsep.join(dict.fromkeys(folders))
            notify(
                "PATH has changed since the earlier trials; their folders go first, so that the "
                "same programs run."
            )
        name = (self._search.options.command or ("",))[0]
        found = "" if "/" in name else shutil.which(name, path=path) or ""
        if earlier and earlier.command and found not in ("", earlier.command):
            raise Stopped(
                f"the earlier trials ran {earlier.command}, but {name} is now {found}; restore "
                "that, or begin again with --restart"
            )
        return Programs(path, found)

    @contextmanager
    def running(
        self, argv: list[str], trial: Begin | End, mark: int
    ) -> Iterator[tuple[Family, Output]]:
        search = self._search
        cwd, path = search.workspace.cwd(trial.job), search.log(trial.trial)
        environment = self._environment | {
            "EGGSECT_VALUE": str(trial.value),
            "EGGSECT_JOB": str(trial.job),
            "PWD": str(cwd),
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as log:
            output = Output(log.fileno(), log.tell(), self._stop.obey)
            family = start(argv, cwd, environment, log, mark, self._orphans)
            tracing.write_note(search.note(trial.trial), family.leader)
            yield family, output
        with suppress(OSError):
            search.note(trial.trial).unlink()
