"""The rules by which projects order their versions.

No one rule serves: 3.2a is before 3.2 in Python and after it in tmux, and 7.0.0-1 is before 7.0.0
in npm and after it in Debian. The libraries are lenient enough to read hashes and sizes too, so
each scheme but Python's is tried only on a list that shows a sign of it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

_LONGEST = 256  # npm's limit. It also keeps every number within what `int` will read.
# After one or two numbers, the later letters are more often units, as in 512m.
_LETTER = re.compile(r"(?:([0-9][._][0-9]+[._][0-9]+)(z*[a-z])|([0-9])([a-j]))$")
_SIGN_OF_LETTERS = re.compile(r"([0-9]a|\.[0-9]+[bc]|[0-9][._][0-9]+[._][0-9]+z*[a-z])$")
_SIGN_OF_SEMVER = re.compile(r"\.[0-9]+[-+]")
_SIGN_OF_DEBIAN = re.compile(r"^[0-9.]+[a-z]*[-~+]|^[0-9]+:[0-9]+\.|\.[0-9]+[a-z]+[0-9]")
# dpkg puts these after their release, as `git tag` does. Debian itself would write 1.0~rc1.
_PRE_RELEASE = re.compile(r"[0-9._]+(-[a-z]|[abc][0-9]|rc|alpha|beta|pre|dev)[^-]*", re.IGNORECASE)
_REVISION = re.compile(r"(\.[0-9]+|[0-9][a-z])-[0-9]")


class Scheme(NamedTuple):
    """`read` gives something that can be compared with `<`, or raises a ValueError."""

    name: str
    read: Callable[[str], Any]
    compares_slowly: bool = False


class Reading(NamedTuple):
    """A list's versions under one scheme, with None for each value that it can't read."""

    scheme: Scheme
    keys: list[Any]

    @property
    def unread(self) -> int:
        return sum(key is None for key in self.keys)


def _pep_440(text: str) -> Any:
    from packaging.version import Version

    return Version(re.sub("(?<=[0-9])[-_](?=[0-9])", ".", text))


def _lettered(text: str) -> Any:
    """A letter is ordered as PEP 440's local label is: after its release, and before the next."""
    return _pep_440(_LETTER.sub(r"\1\3+\2\4", text))


def _semver(text: str) -> Any:
    from semver import Version

    return Version.parse(text, optional_minor_and_patch=True)


def _debian(text: str) -> Any:
    from univers.debian import Version  # Not univers.versions, which takes 3 times as long to load.

    if _PRE_RELEASE.fullmatch(text):
        raise ValueError(text)
    return Version.from_string(text)  # type: ignore[no-untyped-call]


PEP_440 = Scheme("Python's versions (PEP 440)", _pep_440)
LETTERS = Scheme("letter releases", _lettered)
DEBIAN = Scheme("Debian's versions", _debian, compares_slowly=True)
SEMVER = Scheme("SemVer", _semver, compares_slowly=True)
_SIGNS = {LETTERS: _SIGN_OF_LETTERS, DEBIAN: _SIGN_OF_DEBIAN, SEMVER: _SIGN_OF_SEMVER}


def readings(items: Sequence[str]) -> Iterator[Reading]:
    """The likeliest first. A name before the digits is set aside, if most share it."""
    prefix = re.split("[0-9]", items[len(items) // 2])[0]
    texts = [item.removeprefix(prefix).removeprefix("v") for item in items]
    schemes = [scheme for scheme, sign in _SIGNS.items() if any(map(sign.search, texts))]
    # Python reads 3.2a and 1.0-1, but never writes them.
    foreign = LETTERS in schemes or any(map(_REVISION.search, texts))
    for scheme in [*schemes, PEP_440] if foreign else [PEP_440, *schemes]:
        yield Reading(scheme, [_key(scheme, text) for text in texts])


def _key(scheme: Scheme, text: str) -> Any:
    try:
        return scheme.read(text) if len(text) <= _LONGEST else None
    except ValueError:
        return None
