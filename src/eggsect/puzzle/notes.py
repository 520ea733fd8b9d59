"""How a method shows its working: it calls `note(event, *numbers)` as it goes."""

from collections.abc import Callable

Note = Callable[..., object]


def ignore(*_: object) -> None:
    """The note that nobody reads."""
