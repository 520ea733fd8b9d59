"""The state of a table, printed or written to a file."""

from pathlib import Path

from eggsect.cli import show
from eggsect.cli.files import write_whole
from eggsect.errors import InputError
from eggsect.runner.saved.search import SavedSearch
from eggsect.search.report import Report
from eggsect.views.table import plot, text
from eggsect.views.table.text import Row
from eggsect.views.text import as_json, printable, say

Searches = dict[str, SavedSearch]


def _rows(searches: Searches) -> list[Row]:
    return [Row(row, search.report(), show.command_for(search)) for row, search in searches.items()]


def _has_answered(report: Report) -> bool:
    """A row in which every value came out alike is an answer too."""
    return report.as_expected is not False and report.finding.status != "inconclusive"


def print_state(name: str, searches: Searches, *, json: bool) -> int:
    """Returns the exit code."""
    rows = _rows(searches)
    if json:
        states = [{"row": row.text, **show.state(searches[row.text], row.report)} for row in rows]
        print(as_json({"name": name, "rows": states}))
        for line in text.remarks(name, rows):
            say(line)
    else:
        print("\n".join(map(printable, [*text.table(name, rows), *text.remarks(name, rows)])))
    return 0 if all(_has_answered(row.report) for row in rows) else show.NO_BOUNDARY


def check_file(path: str) -> None:
    if Path(path).suffix.lower() not in (".csv", ".svg"):
        raise InputError(f"can't tell what to write to {path!r}; end it with .csv or .svg")
    if not Path(path).parent.is_dir():
        raise InputError(f"can't write {path!r}, since its folder does not exist; make it first")


def write(path: str, name: str, searches: Searches) -> None:
    check_file(path)
    view = text.as_csv if Path(path).suffix.lower() == ".csv" else plot.picture
    write_whole(path, view(name, _rows(searches)))
    say(f"Wrote {path}")
