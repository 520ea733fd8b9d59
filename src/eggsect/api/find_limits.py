"""`find_limits`: a table of limits for a Python function."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from os import PathLike, fspath
from typing import Any, SupportsIndex, TypeVar

from eggsect.api.find import find
from eggsect.api.journalled import stable_text
from eggsect.api.result import Result
from eggsect.inputs.steps import Steps
from eggsect.inputs.values import Values, values_of
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.saved.search import SavedSearch
from eggsect.tables.guessing import Guesser
from eggsect.tables.rows import Rows, check
from eggsect.tables.saved import SavedTable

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
    check(rows := list(rows))
    given, results = values_of(values), {}
    guesser, table = Guesser(rows, given), None
    with ExitStack() as stack:
        if state is not None:
            check(texts := tuple(map(stable_text, rows)))
            table = SavedTable(StateFolder(fspath(state)))
            stack.enter_context(table.folder.locked(create=True))
            table.make_way(restart=False)
            table.save(Rows("row", texts))
        for place, row in enumerate(rows):
            index = guesser.guess(place)
            folder = table.row_folder(stable_text(row)) if table else None
            own = guess if index is None else given.at(index)
            if folder and (begun := SavedSearch.find(folder)):  # A new guess would not match it.
                own = _saved_guess(begun, given)
            results[row] = result = find(
                partial(test, row),
                values,
                eggs,
                guess=own,
                state=folder.name if folder else None,
                **options,
            )
            guesser.learn(place, result._report.finding)
    return results


def _saved_guess(search: SavedSearch, given: Values[T]) -> T | None:
    """None if the guess is past the last value, so that `find` can say the values changed."""
    index = None if search.options.guess is None else search.values.guessed(search.options.guess)
    return None if index is None or index >= (given.count or index + 1) else given.at(index)
