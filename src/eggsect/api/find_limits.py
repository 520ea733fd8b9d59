"""`find_limits`: a table of limits for a Python function."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from os import PathLike, fspath
from typing import Any, SupportsIndex, TypeVar

from eggsect.errors import Stopped
from eggsect.inputs.ordering import refuse_text_order
from eggsect.inputs.sequences import values_of
from eggsect.inputs.steps import Steps
from eggsect.inputs.values import Values
from eggsect.record import Ledger, Options
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.saved.search import SavedSearch
from eggsect.search.session import RigCheck, Session, Store
from eggsect.tables.rows import Rows, check
from eggsect.tables.saved import SavedTable
from eggsect.tables.table import Table, unchecked
from eggsect.views.table.text import UNCHECKED

from .find import find
from .journalled import journalled, stable_text
from .result import Result

R = TypeVar("R", bound=Hashable)
T = TypeVar("T")


def find_limits(
    test: Callable[[R, T], object],
    rows: Iterable[R],
    values: "Sequence[T] | Steps[Any]",
    eggs: SupportsIndex | None = None,
    *,
    guess: T | None = None,
    state: str | PathLike[str] | None = None,
    **options: Any,
) -> dict[R, Result[T]]:
    """`find` the limit of `test(row, value)` for each row, guessing it from the rows before.

    `eggs` and the other `options` of `find` count for each row. `guess` is for a row that the
    others say nothing of, such as the first. With `state`, the same call goes on after a crash.

    >>> table = find_limits(lambda seq, batch: seq * batch <= 9000, [10, 20, 40], range(1, 1001))
    >>> {seq: (result.last_pass, result.trials) for seq, result in table.items()}
    {10: (900, 10), 20: (450, 2), 40: (225, 2)}
    """
    if isinstance(rows, str):
        raise TypeError("rows must be a list of rows, not one string")
    check(table := list(rows))
    given, kept, searches = values_of(values), None, {}
    results: dict[R, Result[T]] = {}
    listed = Rows("row", tuple(map(stable_text, table)))

    class Calls(Table):
        def advance(self, place: int, hint: int | None = None, due: RigCheck | None = None) -> None:
            begun, own = self.searches.get(place), guess if hint is None else given.at(hint)
            if begun and kept:  # A new guess would not match the saved one.
                own = _saved_guess(begun, given)

            @contextmanager
            def opened(wanted: Options) -> Iterator[Session]:
                keeper = nullcontext(
                    begun or Session(Ledger(replace(wanted, id=f"#{place}")), Store(), given)
                )
                folder = kept and kept.row_folder(listed.texts[place])
                with journalled(folder, wanted, given) if folder else keeper as search:
                    self.searches[place] = search
                    if due:
                        search.check_the_rig(due)
                    yield search

            keywords: Any = options | {"guess": own, "state": opened}
            results[table[place]] = find(partial(test, table[place]), values, eggs, **keywords)

    with ExitStack() as stack:
        if state is None:
            refuse_text_order(given)
        else:
            check(listed.texts)
            kept = SavedTable(StateFolder(fspath(state)))
            stack.enter_context(kept.folder.locked(create=True))
            kept.make_way(listed, go_on=True)
            kept.save(listed)
            searches = {listed.texts.index(row): it for row, it in kept.searches(listed).items()}
        try:
            Calls([f"the row {text}" for text in listed.texts], searches).search(table, given)
        except Stopped as stop:
            doubted = unchecked([searches[it] for it in sorted(searches)])
            sound = (table[at] for at, it in searches.items() if it.finished and it not in doubted)
            vars(stop)["results"] = {row: results[row] for row in sound if row in results}
            raise
    doubted = unchecked([searches[it] for it in sorted(searches)])
    for place, search in searches.items():
        results[table[place]].warnings += [UNCHECKED] * (search in doubted)
    return {row: results[row] for row in table}


def _saved_guess(search: SavedSearch, given: Values[T]) -> T | None:
    """None if the guess is past the last value, so that `find` can say the values changed."""
    index = None if search.options.guess is None else search.values.near(search.options.guess)
    return None if index is None or index >= (given.count or index + 1) else given.at(index)
