"""The units that eggsect knows, in flags, ranges, lists and a trial's output."""

from fractions import Fraction
from math import log
from typing import NamedTuple

# Each style's units, from the smallest up.
SIZE_STYLES = (
    (1024, ("B", "K", "M", "G", "T", "P")),
    (1024, ("B", "KiB", "MiB", "GiB", "TiB", "PiB")),
    (1024, ("B", "Ki", "Mi", "Gi", "Ti", "Pi")),
    (1000, ("B", "kB", "MB", "GB", "TB", "PB")),
)
BYTES = {unit: base**power for base, units in SIZE_STYLES for power, unit in enumerate(units)}
_FRACTIONS = {prefix: Fraction(1, 1000**power) for power, prefix in enumerate("munp", 1)}
SECONDS = {f"{prefix}s": size for prefix, size in _FRACTIONS.items()}
SECONDS |= {"s": Fraction(1), "m": Fraction(60), "h": Fraction(3600), "d": Fraction(86400)}
_SPELLINGS = {
    "ps": "psec picosecond picoseconds",
    "uW": "\u00b5W \u03bcW",
    "ns": "nsec nanosecond nanoseconds",
    "us": "\u00b5s \u03bcs usec microsecond microseconds",
    "ms": "msec millisecond milliseconds",
    "s": "sec secs second seconds",
    "m": "min mins minute minutes",
    "h": "hr hrs hour hours",
    "d": "day days",
    "B": "byte bytes Bytes",
}
_SAME_AS = {other: unit for unit, others in _SPELLINGS.items() for other in others.split()}
CLOCK = "m:ss"  # As in 1:30, which may also be hours and minutes.


class Unit(NamedTuple):
    """`size` is in seconds, bytes or ones. Some programs mean the `other` size."""

    kind: str
    size: Fraction | int
    other: Fraction | int


COUNTS = {"": 1, "k": 10**3, "K": 10**3, "M": 10**6, "G": 10**9, "T": 10**12, "P": 10**15}
_UNITS = {name: Unit("time", size, size) for name, size in SECONDS.items()}
_UNITS |= {CLOCK: Unit("time", 1, 60), "B": Unit("size", 1, 1), "%": Unit("share", 1, 1)}
for _power, _letter in enumerate("KMGTP", 1):
    _binary, _decimal = 1024**_power, 1000**_power
    _UNITS[f"{_letter}i"] = _UNITS[f"{_letter}iB"] = Unit("size", _binary, _binary)
    _UNITS[_letter] = _UNITS[f"{_letter}Bytes"] = Unit("size", _binary, _decimal)
    _UNITS[f"{_letter}B"] = _UNITS[f"{_letter.lower()}b"] = Unit("size", _decimal, _binary)
_UNITS |= {"kB": _UNITS["KB"], "KB": _UNITS["K"], "k": _UNITS["K"], "kbytes": _UNITS["K"]}
_UNITS |= {
    prefix + base: Unit(kind, size, size)
    for base, kind in {"Hz": "Hz", "W": "W", "bps": "bit", "bit": "bit", "bits": "bit"}.items()
    # No one counts millibits, so mbps is no unit here.
    for prefix, size in (COUNTS if kind == "bit" else COUNTS | _FRACTIONS).items()
}
# Things that tools count, with a prefix. Any word can't do, or "500 Tests" would be in teras.
_THINGS = "op ops flop flops iops rps qps tps pps req reqs elem items tok tokens"
THINGS = _THINGS.split()
_COUNTED = {
    prefix + spelling: size
    for base in THINGS
    for spelling in (base, base.upper(), base.title())
    for prefix, size in COUNTS.items()
    if prefix
}
_ALL_COUNTS = COUNTS | _COUNTED
_LONE_M = Unit("time", 60, SECONDS["ms"])  # Minutes to wrk, but milliseconds to benchstat.


def usual(unit: str) -> str:
    """The spelling that the tables have."""
    return _SAME_AS.get(unit, unit)


def is_unit(word: str) -> bool:
    return usual(word) in _UNITS or word in _COUNTED


def is_clear(word: str) -> bool:
    """Whether it would be a unit even with no number before it, as in a header. Min often isn't."""
    return word in ("s", "W", "%") or (len(word) > 1 and word != "min")


def is_a_label(word: str) -> bool:
    """Whether it is clearly a time or a size, which programs often change as a number grows."""
    unit = _UNITS.get(usual(word))
    return bool(unit and unit.kind in ("time", "size") and is_clear(word))


def size(unit: str) -> Fraction | int:
    """In seconds, bytes or ones. An unknown unit is a KeyError."""
    return _UNITS[usual(unit)].size


def factors(unit: str | None, wanted: str | None) -> tuple[Fraction, Fraction] | None:
    """How many of `wanted` make one `unit`, and by their other readings; None for another kind.

    A limit in k is a count, so a number needs no unit to be compared with it.
    """
    if unit is None or wanted is None:
        return None
    if (wanted in ("", "k") or wanted in _COUNTED) and unit in _ALL_COUNTS:
        return (Fraction(_ALL_COUNTS[unit], _ALL_COUNTS[wanted]),) * 2
    ours, theirs = (_LONE_M if it == "m" else _UNITS.get(usual(it)) for it in (unit, wanted))
    if not (ours and theirs) or ours.kind != theirs.kind:
        return None
    factor = Fraction(ours.size) / theirs.size
    return factor, factor if ours.size == ours.other else Fraction(ours.other) / theirs.other


def with_prefix(prefix: str, unit: str) -> str:
    """`unit` with this prefix in place of its own, or the bare prefix if that makes no unit."""
    prefixed = prefix + unit.lstrip("".join(COUNTS))
    return prefixed if factors(unit, prefixed) else prefix


def bringing_near(unit: str, times: Fraction) -> str:
    """`unit`, or the same with another prefix, in which a number is nearest to so many `times` it.

    >>> [bringing_near(it, Fraction(900)) for it in ("MB", "MiB", "kpps", "s", "%")]
    ['kB', 'KiB', '', 'ms', '%']
    """
    steps = {Fraction(base) ** power for base in (1000, 1024) for power in range(-5, 6)}
    others = {
        other: both[0]
        for other in sorted([unit, "", *_UNITS, *_COUNTED], key=lambda it: it[1:] != unit[1:])
        if (both := factors(unit, other)) and both[0] in steps
    }

    def thousands_off(other: str) -> int:
        top, bottom = (others[other] / times).as_integer_ratio()
        return round(abs(log(top, 1000) - log(bottom, 1000)))

    return min(others, key=thousands_off, default=unit)
