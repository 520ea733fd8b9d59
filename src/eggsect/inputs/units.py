"""The units that eggsect knows, in flags, ranges, lists and a trial's output."""

from fractions import Fraction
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


def usual(unit: str) -> str:
    """The spelling that the tables have."""
    return _SAME_AS.get(unit, unit)


def is_unit(word: str) -> bool:
    return usual(word) in _UNITS or word in _COUNTED


def is_a_label(word: str) -> bool:
    """Whether it is a unit even with no number before it, as in a header. Min is often not."""
    unit = _UNITS.get(usual(word))
    is_clear = word == "s" or (len(word) > 1 and word != "min")
    return bool(unit and unit.kind in ("time", "size") and is_clear)


def size(unit: str) -> Fraction | int:
    """In seconds, bytes or ones. An unknown unit is a KeyError."""
    return _UNITS[usual(unit)].size


def factors(unit: str | None, wanted: str | None) -> tuple[Fraction, Fraction] | None:
    """How many of `wanted` make one `unit`, and by their other readings; None for another kind.

    A limit in k is a count, so a number needs no unit to be compared with it.
    """
    if unit is None or wanted is None:
        return None
    if (wanted == "k" or wanted in _COUNTED) and (count := _COUNTED.get(unit, COUNTS.get(unit))):
        return (Fraction(count, _COUNTED.get(wanted, COUNTS["k"])),) * 2
    ours, theirs = _UNITS.get(usual(unit)), _UNITS.get(usual(wanted))
    if not (ours and theirs) or ours.kind != theirs.kind:
        return None
    factor = Fraction(ours.size) / theirs.size
    return factor, factor if ours.size == ours.other else Fraction(ours.other) / theirs.other
