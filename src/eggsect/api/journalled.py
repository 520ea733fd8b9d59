"""Keeping a function's search in a state folder."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from os import PathLike, fspath
from typing import Any

from eggsect.errors import InputError, Stopped
from eggsect.inputs.ordering import refuse_text_order
from eggsect.inputs.sources import Listed, Range, Source
from eggsect.inputs.steps import Numbers
from eggsect.inputs.values import Values
from eggsect.record import Options
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.saved.opening import open_search, pick_up
from eggsect.runner.saved.search import SavedSearch, load_values

MAX_LISTED = 10**6


@contextmanager
def journalled(
    state: str | PathLike[str] | StateFolder, options: Options, values: Values[Any]
) -> Iterator[SavedSearch]:
    """The search in the folder `state`, begun if it is new, and ready for its next round."""
    folder = state if isinstance(state, StateFolder) else StateFolder(fspath(state))
    wanted = replace(options, source=_source(values), from_python=True)
    if options.guess is not None:
        wanted = replace(wanted, guess=load_values(wanted.source).at(int(options.guess)))
    if not folder.journal.exists():
        refuse_text_order(values)
    with folder.locked(create=True):
        search = open_search(folder, wanted, go_on=True)

        def refuse() -> str:
            raise Stopped(
                f"the trial of {', '.join(search.awaited())} began and never ended, and may be "
                'what stopped this program; call find again with on_crash="fail", "retry" or "skip"'
            )

        pick_up(search, options.on_crash, refuse)
        yield search
        search.finish()


def stable_text(thing: object) -> str:
    """Without an address, which differs from run to run."""
    return re.sub(" at 0x[0-9a-f]+", "", str(thing))


def _source(values: Values[Any]) -> Source:
    """The values as text, in the same order, so that an index means the same in both."""
    if isinstance(values, Numbers):
        given = values.start, values.stop, values.step
        start, stop, step = (None if it is None else f"{Decimal(it):f}" for it in given)
        return Range(str(start), stop, str(step), ratio=str(values.ratio) if values.ratio else None)
    if (values.count or 0) > MAX_LISTED:
        raise InputError("state keeps at most a million listed values; use a range or Steps")
    texts = [stable_text(values.at(i)) for i in range(values.count or 0)]
    if len(set(texts)) < len(texts):
        texts = [f"#{place} {text}" for place, text in enumerate(texts, 1)]
    return Listed(tuple(texts))
