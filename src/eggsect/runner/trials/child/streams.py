"""A child's printed output, where `sys.stdout` may need a thread that the child lacks.

A notebook's does. The child writes to a plain file instead, and the parent passes that on.
"""

import codecs
import io
import os
import sys
import tempfile
from contextlib import ExitStack, suppress

from eggsect.runner.trials.child.inheritance import flush

_CHUNK_BYTES = 2**20


class Relay:
    """Takes what a child writes to one standard stream, unless that is a real file."""

    def __init__(self, name: str, descriptor: int, stack: ExitStack) -> None:
        self._name, self._descriptor, self._stream = name, descriptor, getattr(sys, name)
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._passed, self._relayed = 0, True
        flush([self._stream])
        with suppress(OSError, ValueError):
            if isinstance(self._stream, io.TextIOWrapper):
                self._target, self._relayed = self._stream.fileno(), False
        if self._relayed:
            self._target = stack.enter_context(tempfile.TemporaryFile()).fileno()  # noqa: SIM115
            stack.callback(self.pass_on)

    def connect(self) -> None:
        """In the child."""
        os.dup2(self._target, self._descriptor)
        if self._relayed:
            plain = open(self._descriptor, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115
            setattr(sys, self._name, plain)
            with suppress(AttributeError):  # For whoever holds the old one, as logging does.
                self._stream.write, self._stream.flush = plain.write, plain.flush

    def pass_on(self) -> None:
        """In the parent: as much as there is now, so that a flood can't put off a time-out."""
        size = os.fstat(self._target).st_size if self._relayed and self._stream else 0
        for start in range(self._passed, size, _CHUNK_BYTES):
            data = os.pread(self._target, min(_CHUNK_BYTES, size - start), start)
            self._stream.write(self._decode(data))
        self._passed = size


def relays(stack: ExitStack) -> list[Relay]:
    return [Relay("stdout", 1, stack), Relay("stderr", 2, stack)]
