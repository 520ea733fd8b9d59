"""Options as a journal keeps them, and back."""

from fractions import Fraction
from typing import Any

from eggsect.errors import InputError
from eggsect.inputs import sources
from eggsect.search.record.limits import Limit
from eggsect.search.record.options import DECLARED, DEFAULTS, SIDES, Options


def header(options: Options) -> dict[str, Any]:
    """The options for a journal's first line. Newer ones are left out unless they are used."""
    unused = {
        name
        for name, option in DECLARED.items()
        if option.journal_format > 1 and not options.has(name)
    }
    unused |= {name for name in ("from_python", "variables") if not getattr(options, name)}
    return encode({name: value for name, value in vars(options).items() if name not in unused})


def encode(settings: dict[str, Any]) -> dict[str, Any]:
    """Some or all of the options, in JSON's types."""
    saved: dict[str, Any] = {}
    for name, value in settings.items():
        if name == "source":
            saved["values"] = sources.encode(value)
        elif name == "limits" and len(value) == 1 and not value[0].unit:  # As format 2 has it.
            saved |= dict.fromkeys(SIDES) | {SIDES[not value[0].at_most]: str(value[0].bound)}
        else:
            saved[name] = DECLARED[name].kind.save(value) if name in DECLARED else value
    return saved


def decode(saved: dict[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name, value in saved.items():
        if name == "values":
            settings["source"] = sources.decode(value)
        elif name in SIDES:
            settings |= {"limits": (Limit(Fraction(value), name == "at_most"),)} if value else {}
        elif name in DECLARED:
            settings[name] = DEFAULTS[name] if value is None else DECLARED[name].kind.load(value)
        elif name == "command":
            settings[name] = value and tuple(value)
        elif name == "variables":
            settings[name] = tuple(map(tuple, value))
        elif name in ("id", "folder", "from_python"):
            settings[name] = value
        else:
            raise InputError(f"the unknown setting {name!r}")
    return settings
