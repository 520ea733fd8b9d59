"""The store that survives a crash: events in a journal file."""

import time
from itertools import chain
from threading import Lock

from eggsect.errors import InputError
from eggsect.runner.disk import encoding, settings
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.disk.journal_file import JournalFile, Lost, Record
from eggsect.runner.processes import kernel, tracing
from eggsect.search.record.events import Event
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.options import Options
from eggsect.search.session import Stamp, Store


class Journal(Store):
    def __init__(self, folder: StateFolder) -> None:
        self._folder = folder
        self._file = JournalFile(folder.journal)
        self._format = 1
        self._lock = Lock()  # Jobs say from their own threads that they are ready.

    @staticmethod
    def create(folder: StateFolder, first: Options) -> "Journal":
        header = {"event": "search", "format": first.journal_format, **settings.header(first)}
        folder.replace_journal([header], keep_old=True)
        journal = Journal(folder)
        journal._format = first.journal_format
        journal._file.go_to_end()
        return journal

    def replay(self) -> Ledger | None:
        """None if not even the first line was written. This must come before `append`."""
        ledger = None
        for record in self._file.read():
            try:
                if ledger:
                    ledger.apply(encoding.decode(record))
                else:
                    ledger = Ledger(self._first_options(record))
            except InputError as error:
                raise InputError(
                    f"{self._file.path} has {error} at line {self._file.line}; upgrade eggsect"
                ) from None
            except (AttributeError, LookupError, TypeError, ValueError):
                raise self._file.damaged(self._file.line) from None
        return ledger

    def _first_options(self, header: Record) -> Options:
        del header["event"]
        self._format = header.pop("format")
        return Options(**settings.decode(header))

    def make_room(self, wanted: Options) -> None:
        """Move to the format that `wanted` needs. A crash leaves the old file or the new one."""
        if wanted.journal_format > self._format:
            self._format = wanted.journal_format
            self._rewrite()

    def _rewrite(self) -> None:
        records = self._file.read()
        header = next(records) | {"format": self._format}
        self._folder.replace_journal(chain([header], records), keep_old=False)
        self._file = JournalFile(self._folder.journal)
        self._file.go_to_end()

    def append(self, event: Event) -> None:
        with self._lock:
            try:
                self._file.append(encoding.encode(event, self._format))
            except Lost:
                self._folder.reclaim()
                self._rewrite()
                self._file.append(encoding.encode(event, self._format))

    def stamp(self) -> Stamp:
        return Stamp(tracing.new_mark(), kernel.boot_id(), round(time.time(), 3))

    def seconds_until_reboot(self, boot: str, began: float) -> float | None:
        return kernel.seconds_until_reboot(boot, began)
