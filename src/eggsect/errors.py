"""The exceptions. Each message is one line that names the cause and the remedy."""


class EggsectError(Exception):
    """The base of eggsect's own errors."""


class InputError(EggsectError, ValueError):
    """A negative count, an impossible question, a passed limit or other input that can't work."""


class Stopped(EggsectError):
    """A search had to stop, and can be resumed."""


class OutOfTime(Stopped):
    """A search stopped between two rounds, as it was asked to."""


class Interrupted(Stopped):
    """Ctrl-C stopped a search."""


def quoted(text: str) -> str:
    """A user's text for an error message, cut if it is long."""
    return repr(cut_short(text, 60))


def cut_short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."
