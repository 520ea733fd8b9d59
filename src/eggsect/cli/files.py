"""Writing the file that -o names."""

import errno
import os
import secrets
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from eggsect.errors import InputError
from eggsect.views.text import say


def check_name(name: str, endings: Collection[str] = (".svg", ".md", ".csv")) -> str:
    """Its ending, which says what to write."""
    if (ending := Path(name).suffix.lower()) not in endings:
        raise InputError(
            f"can't tell what to write to {name!r}; end it with {' or '.join(endings)}"
        )
    if not Path(name).parent.is_dir():
        raise InputError(f"can't write {name}: its folder does not exist; create it first")
    return ending


def write_whole(name: str, text: str) -> None:
    """Write all of `text`, or leave any earlier file as it was."""
    path = Path(os.path.realpath(name))
    draft = path.with_name(f".eggsect-{secrets.token_hex(4)}")
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise OSError(errno.EACCES, "it is not a writable file")
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")
        draft.replace(path)
    except OSError as error:
        raise InputError(f"can't write {name}: {error.strerror}; choose another path") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    say(f"Wrote {name}")
