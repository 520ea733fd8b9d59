"""An exception's way from a child to its parent.

Pickle calls an exception's class with its `args`, which breaks many whose `__init__` takes
something else, and it drops some attributes. So an exception also travels in parts, each pickled
by itself. A part that can't travel arrives as its `repr`.
"""

import io
import pickle
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import MemberDescriptorType
from typing import Any, NamedTuple


class ChildTraceback(Exception):
    """The cause of an exception that came from a child: its traceback there, as text."""


class _Pickler(pickle.Pickler):
    within: tuple[int, ...] = ()  # The exceptions being packed, which a part may refer back to.

    def reducer_override(self, thing: Any) -> Any:
        if not isinstance(thing, BaseException):
            return NotImplemented
        if id(thing) in self.within:
            return str, (_text(repr, thing),)
        return _Parts.joined, (_parts(thing, (*self.within, id(thing))),)


def _text(show: Callable[[object], str], thing: object) -> str:
    with suppress(Exception):
        return show(thing)
    return object.__repr__(thing)


class _Part(NamedTuple):
    pickled: bytes
    text: str

    def loaded(self) -> Any:
        with suppress(Exception):
            return pickle.loads(self.pickled)
        return self.text


def _part(thing: object, within: tuple[int, ...]) -> _Part:
    pickler = _Pickler(file := io.BytesIO())
    pickler.within = within
    with suppress(Exception):
        pickler.dump(thing)
    return _Part(file.getvalue(), _text(repr, thing))


def _subclasses(kind: type[BaseException]) -> Iterator[type[BaseException]]:
    for subclass in kind.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)


class _Kind(NamedTuple):
    reference: _Part
    address: int
    name: tuple[str, str]

    def found(self) -> type[BaseException] | None:
        """A local class has its address in a fork, but only its name in a fresh interpreter."""
        if isinstance(kind := self.reference.loaded(), type):
            return kind
        named = [it for it in _subclasses(BaseException) if _name(it) == self.name]
        return max(reversed(named), key=lambda it: id(it) == self.address, default=None)


def _name(kind: type) -> tuple[str, str]:
    return kind.__module__, kind.__name__


class _Parts(NamedTuple):
    whole: _Part
    kinds: list[_Kind]
    args: list[_Part]
    attributes: dict[str, _Part]
    message: str

    def joined(self) -> BaseException:
        """The first that can be printed: whole, from its parts, or as its nearest base class."""
        error = self.whole.loaded()
        if isinstance(error, BaseException) and _text(str, error) == self.message:
            return self._filled(error)
        for depth, kind in enumerate(map(_Kind.found, self.kinds)):
            args = [self.message] if depth else [part.loaded() for part in self.args]
            with suppress(Exception):
                if kind:
                    error = kind.__new__(kind, *args)
                    error.args = tuple(args)
                    str(self._filled(error))
                    return error
        return BaseException(self.message)

    def _filled(self, error: BaseException) -> BaseException:
        for name, part in self.attributes.items():
            with suppress(Exception):  # It may be read-only.
                value = part.loaded()
                if getattr(type(error), name, None) is None:
                    vars(error).setdefault(name, value)
                elif value is not None:  # An OSError prints a filename that was set to None.
                    setattr(error, name, value)
        return error


def _parts(error: BaseException, within: tuple[int, ...]) -> _Parts:
    kinds = [kind for kind in type(error).__mro__ if issubclass(kind, BaseException)]
    attributes = dict(vars(error))
    for kind in kinds:
        for name, slot in vars(kind).items():
            if isinstance(slot, MemberDescriptorType):
                with suppress(AttributeError):
                    attributes[name] = slot.__get__(error)
    if isinstance(error, AttributeError):
        attributes.pop("obj", None)  # It can be anything, such as a whole model.
    whole = b""
    with suppress(Exception):
        whole = pickle.dumps(error)
    return _Parts(
        _Part(whole, ""),
        [_Kind(_part(kind, within), id(kind), _name(kind)) for kind in kinds],
        [_part(arg, within) for arg in error.args],
        {name: _part(value, within) for name, value in attributes.items()},
        _text(str, error),
    )


class Packed(NamedTuple):
    parts: _Parts
    trace: str

    def unpacked(self) -> BaseException:
        error = self.parts.joined()
        error.__cause__ = ChildTraceback(f"in the trial's process:\n{self.trace.rstrip()}")
        return error


def packed(error: BaseException) -> Packed:
    return Packed(_parts(error, (id(error),)), "".join(traceback.format_exception(error)))
