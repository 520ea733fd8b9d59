"""From a command's arguments to a search's options."""

import os
import sys
from argparse import Namespace
from decimal import Decimal
from typing import Any

from eggsect.errors import InputError, quoted
from eggsect.inputs import lists, ordering, ranges
from eggsect.inputs.sources import GitRange, Listed, Range, Source
from eggsect.runner.git import commits
from eggsect.runner.saved.search import load_values
from eggsect.search import margin
from eggsect.search.record.options import DECLARED, Options
from eggsect.views.text import say

_ADJUSTS = {
    "step": (Range, "--range"),
    "sort": (Listed, "--values"),
    "first_parent": (GitRange, "--git"),
    "find_fix": (GitRange, "--git"),
    "path": (GitRange, "--git"),
}


def settings(args: Namespace, saved: Source | None = None) -> dict[str, Any]:
    """The options that were typed. This checks all of the input, before anything is written."""
    given = {name: value for name, value in vars(args).items() if name in DECLARED}
    if args.command:
        given["command"] = tuple(args.command)
    if source := _source(args, saved):
        given["source"] = source
        load_values(source)  # Refuses what is past the limits, or has no values.
    if "guess" in given:
        given["guess"] = _guess(given["guess"], source or saved)
    return given


def options(args: Namespace) -> Options:
    """The options of a new search."""
    made = Options(**settings(args))
    margin.check(made)
    return made


def _source(args: Namespace, saved: Source | None) -> Source | None:
    """A flag that only adjusts the values, such as --step, applies to the `saved` ones too."""
    typed = {Range: args.range, Listed: args.values, GitRange: args.git}
    kind = next((kind for kind, text in typed.items() if text is not None), type(saved))
    for name, (needed, its_flag) in _ADJUSTS.items():
        if getattr(args, name) not in (None, False) and kind is not needed:
            raise InputError(f"--{name.replace('_', '-')} goes with {its_flag}; leave it out")
    if kind is GitRange:
        earlier = saved if isinstance(saved, GitRange) else None
        adjustments = {"first_parent": args.first_parent, "find_fix": args.find_fix}
        return commits.read_range(args.git, earlier, say, paths=args.path or [], **adjustments)
    if kind is Range:
        return _range(args.range, args.step, saved if isinstance(saved, Range) else None)
    if args.values is None and not args.sort:
        return None
    name = {None: "the list", "-": "standard input"}.get(args.values, args.values)
    items = saved.items if isinstance(saved, Listed) and args.values is None else _list(args, name)
    return Listed(tuple(ordering.in_order(name, items) if args.sort else items))


def _range(text: str | None, step: str | None, saved: Range | None) -> Range | None:
    if saved is None:
        return ranges.read_range(text or "", step)
    if text is None and step is None:
        return None
    saved_text, saved_step = ranges.typed(saved)
    if step is None and saved._replace(also=()) == ranges.read_range(saved_text, None):
        # The step was never chosen, so finer ends refine it.
        fresh = ranges.read_range(text or "", None)
        if fresh.unit != saved.unit or Decimal(fresh.step) < Decimal(saved.step):
            return fresh
    return ranges.read_range(saved_text if text is None else text, step or saved_step)


def _guess(text: str, source: Source | None) -> str:
    """The value that a guess stands for. In a range, it may fall between two steps."""
    text, values = text.strip(), load_values(source)
    index = values.named("--guess", text)
    if index is None and (index := values.near(text)) is None:
        raise InputError(f"--guess {quoted(text)} is not among the values; give one that is")
    return values.at(index)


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
