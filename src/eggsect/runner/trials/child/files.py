"""The files that a fork shares with its parent, though each has its own copy of their buffers."""

import _io
import ctypes
import fcntl
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

# These keep part of their file in memory, so a second writer would corrupt it. Each has the
# method that all of its writing goes through.
_ONE_WRITER = [
    ("gzip", "GzipFile", "write"),
    ("bz2", "BZ2File", "write"),
    ("lzma", "LZMAFile", "write"),
    ("zipfile", "ZipFile", "_writecheck"),
    ("tarfile", "TarFile", "addfile"),
]


def archive_types() -> dict[type, str]:
    loaded = (it for it in _ONE_WRITER if it[0] in sys.modules)
    return {getattr(sys.modules[module], name): method for module, name, method in loaded}


def _flush(files: Iterable[Any]) -> None:
    for file in files:
        with suppress(Exception):
            file.flush()


class SharedFiles:
    """Those among `things`. `spoiled` names the kind of an archive that the test tried to write."""

    def __init__(self, things: list[Any]) -> None:
        self._things, self.spoiled = things, ""

    def flush(self) -> None:
        """Before a fork too, or the child would write the parent's bytes a second time."""
        files = [it for it in self._things if isinstance(it, _io._IOBase)]
        _flush([sys.stdout, sys.stderr, *files] * 2)  # Twice, as one file may write into another.
        ctypes.CDLL(None).fflush(None)

    def take_over(self) -> None:
        for kind, method in archive_types().items():
            for archive in (it for it in self._things if isinstance(it, kind)):
                setattr(archive, method, partial(self._refuse, kind.__name__))
        for link in [*Path("/proc/self/fd").glob("*")]:
            with suppress(OSError):
                _read_by_itself(link)

    def _refuse(self, kind: str, *_: object, **__: object) -> None:
        self.spoiled = kind
        raise OSError(f"an isolated trial can't write to its program's {kind}")

    def finish(self, opened: list[Any]) -> None:
        """Write out what the test `opened` and left open, and then the shared files."""
        _flush(opened)
        for file in opened:
            if type(file).__module__ != "_io":  # A compressed file needs its ending.
                with suppress(Exception):
                    file.close()
        _flush(opened)
        self.flush()


def _read_by_itself(link: Path) -> None:
    """Give a file that is only read an offset of its own, or the parent's buffer would go stale."""
    number = int(link.name)
    if link.is_file() and fcntl.fcntl(number, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
        with link.open("rb", buffering=0) as own:
            own.seek(os.lseek(number, 0, os.SEEK_CUR))
            os.dup2(own.fileno(), number, inheritable=os.get_inheritable(number))
