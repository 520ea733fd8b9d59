"""The state of a table, printed or written to a file."""

from collections.abc import Collection
from pathlib import Path

from eggsect.errors import InputError
from eggsect.runner.saved.search import SavedSearch
from eggsect.tables.table import unchecked
from eggsect.views.table import plot, text
from eggsect.views.table.text import Row
from eggsect.views.text import as_json, printable, say

from . import show
from .files import write_whole


def show_all(
    name: str,
    searches: dict[str, SavedSearch],
    json: bool,
    output: str | None = None,
    saved: Collection[str] = (),
) -> int:
    """Returns the exit code. A row in which every value came out alike is an answer too."""
    doubted = unchecked([*searches.values()])
    doubted += [it for it in searches.values() if it.ledger.rig_seems_dead]
    rows = [
        Row(row, it.report(), show.command_for(it), row in saved, it in doubted)
        for row, it in searches.items()
    ]
    if json:
        states = [{"row": row.text, **show.state(searches[row.text], row.report)} for row in rows]
        print(as_json({"name": name, "rows": states}))
        for line in text.remarks(name, rows):
            say(line)
    else:
        print("\n".join(map(printable, [*text.table(name, rows), *text.remarks(name, rows)])))
    if output is not None:
        view = text.as_csv if Path(output).suffix.lower() == ".csv" else plot.picture
        write_whole(output, view(name, rows))
        say(f"Wrote {output}")
    short = any(
        it.report.as_expected is False or it.report.finding.status == "inconclusive" for it in rows
    )
    return show.NO_BOUNDARY if short or doubted else 0


def check_file(path: str) -> None:
    if Path(path).suffix.lower() not in (".csv", ".svg"):
        raise InputError(f"can't tell what to write to {path!r}; end it with .csv or .svg")
    if not Path(path).parent.is_dir():
        raise InputError(f"can't write {path!r}, since its folder does not exist; make it first")
