"""From a command's arguments to a search's options."""

import os
import sys
from argparse import Namespace
from decimal import Decimal
from typing import Any

from eggsect.errors import InputError
from eggsect.runner.git import commits
from eggsect.search.options import DECLARED
from eggsect.search.values import lists, ordering, ranges
from eggsect.search.values.sources import GitRange, Listed, Range, Source
from eggsect.views.text import say

_ADJUSTS = {
    "step": (Range, "--range"),
    "sort": (Listed, "--values"),
    "first_parent": (GitRange, "--git"),
}


def settings(args: Namespace, saved: Source | None = None) -> dict[str, Any]:
    """The options that were typed. This checks all of the input, before anything is written."""
    given = {name: value for name, value in vars(args).items() if name in DECLARED}
    if args.command:
        given["command"] = tuple(args.command)
    if source := _source(args, saved):
        given["source"] = source
    return given


def _source(args: Namespace, saved: Source | None) -> Source | None:
    """A flag that only adjusts the values, such as --step, applies to the `saved` ones too."""
    typed = {Range: args.range, Listed: args.values, GitRange: args.git}
    kind = next((kind for kind, text in typed.items() if text is not None), type(saved))
    for name, (needed, its_flag) in _ADJUSTS.items():
        if getattr(args, name) not in (None, False) and kind is not needed:
            raise InputError(f"--{name.replace('_', '-')} goes with {its_flag}; leave it out")
    if kind is GitRange:
        return _commits(args, saved if isinstance(saved, GitRange) else None)
    if kind is Range:
        return _range(args.range, args.step, saved if isinstance(saved, Range) else None)
    if args.values is None and not args.sort:
        return None
    name = {None: "the list", "-": "standard input"}.get(args.values, args.values)
    items = saved.items if isinstance(saved, Listed) and args.values is None else _list(args, name)
    return Listed(tuple(ordering.in_order(name, items) if args.sort else items))


def _commits(args: Namespace, saved: GitRange | None) -> GitRange | None:
    first_parent = args.first_parent or bool(saved and saved.first_parent)
    if args.git is not None:
        return commits.pin_range(args.git, first_parent=first_parent)
    return saved._replace(first_parent=True) if saved and args.first_parent else None


def _range(text: str | None, step: str | None, saved: Range | None) -> Range | None:
    if saved is None:
        return ranges.read_range(text or "", step)
    if text is None and step is None:
        return None
    saved_text, saved_step = ranges.typed(saved)
    if step is None and saved == ranges.read_range(saved_text, None):
        # The step was never chosen, so ends with more decimal places refine it.
        step = min(saved_step, ranges.read_range(text or "", None).step, key=Decimal)
    return ranges.read_range(saved_text if text is None else text, step or saved_step)


def _list(args: Namespace, name: str) -> list[str]:
    piped = args.values == "-"
    try:
        with open(sys.stdin.fileno() if piped else args.values, "rb", closefd=not piped) as file:
            if os.fstat(file.fileno()).st_size > lists.MAX_LIST_BYTES:
                raise lists.too_large(name)
            data = file.read(lists.MAX_LIST_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"can't read {name}: {error.strerror}; give --values a file, or -"
        ) from None
    return lists.read_list(name, data, say)
