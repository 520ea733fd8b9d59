"""A table in a state folder: the list of its rows, and a state folder for each."""

import hashlib
import json
import os
import re
from contextlib import suppress
from itertools import count

from eggsect.errors import InputError
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.saved.opening import set_aside
from eggsect.runner.saved.rig import debtors, mind_the_rig
from eggsect.runner.saved.search import SavedSearch

from .rows import Rows, check
from .table import unchecked

_LONGEST_NAME = 40


class SavedTable:
    def __init__(self, folder: StateFolder) -> None:
        self.folder, self._path = folder, folder.path / "rows"
        self._list = self._path / ".table.json"

    def row_folder(self, row: str) -> StateFolder:
        """It has the row's own name, if that is safe on every disk."""
        name = row
        if not re.fullmatch(rf"[a-z0-9][a-z0-9._-]{{0,{_LONGEST_NAME}}}", row):
            digest = hashlib.sha256(row.encode(errors="backslashreplace")).hexdigest()
            name = f"{re.sub('[^A-Za-z0-9]+', '-', row)[:_LONGEST_NAME].strip('-')}+{digest[:12]}"
        return StateFolder(os.path.join(self.folder.name, "rows", name), led_by_table=True)

    def rows(self) -> Rows | None:
        if not self._list.exists():
            return None
        with suppress(OSError, RecursionError, ValueError):
            match json.loads(self._list.read_bytes()):
                case {"name": str(name), "rows": [*rows]} if {*map(type, rows)} == {str}:
                    check(rows)
                    return Rows(name, tuple(rows))
        raise InputError(f"{self._list} is damaged; sweep with --continue or --restart renews it")

    def searches(self, rows: Rows) -> dict[str, SavedSearch]:
        found = {row: SavedSearch.find(self.row_folder(row)) for row in rows.texts}
        return {row: search for row, search in found.items() if search}

    def _is_finished(self) -> bool:
        if not (rows := self.rows()) or debtors(self.folder):
            return False
        done = [it for it in self.searches(rows).values() if it.finished]
        can_check = any(
            it.ledger.eggs_left != 0 and it.ledger.tally(it.values).passes for it in done
        )
        return len(done) == len(rows.texts) and not (can_check and unchecked(done))

    def make_way(self, rows: Rows, *, go_on: bool, restart: bool = False) -> None:
        """The folder must be locked. Whatever was in it is kept."""
        set_aside(self.folder, restart=restart)
        mind_the_rig(self.folder, [*map(self.row_folder, rows.texts)], restart=restart)
        afresh = restart or (not go_on and self._is_finished())
        with self.folder.writing():
            self.folder.retire_journal()
            if afresh and self._path.exists():
                for row in self._path.glob("*/journal.jsonl"):
                    set_aside(StateFolder(str(row.parent)), restart=True)
                names = (self.folder.path / f"rows-{number}" for number in count(1))
                self._path.rename(next(name for name in names if not name.exists()))

    def save(self, rows: Rows) -> None:
        with self.folder.writing():
            self._path.mkdir(exist_ok=True)
            (self._path / ".gitignore").write_text("*\n")
            draft = self._list.with_suffix(".new")
            draft.write_text(json.dumps({"name": rows.name, "rows": rows.texts}))
            draft.replace(self._list)
