"""Options as a journal keeps them, and back."""

from typing import Any

from eggsect.errors import InputError
from eggsect.inputs import sources
from eggsect.record import DECLARED, DEFAULTS, Options


def header(options: Options) -> dict[str, Any]:
    """The options for a journal's first line, without those that hold their defaults."""
    usual = vars(Options())
    return encode({name: value for name, value in vars(options).items() if value != usual[name]})


def encode(settings: dict[str, Any]) -> dict[str, Any]:
    """Some or all of the options, in JSON's types."""
    saved: dict[str, Any] = {}
    for name, value in settings.items():
        if name == "source":
            saved["values"] = sources.encode(value)
        else:
            saved[name] = (
                DECLARED[name].kind.save(value) if name in DECLARED and value is not None else value
            )
    return saved


def decode(saved: dict[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name, value in saved.items():
        if name == "values":
            settings["source"] = sources.decode(value)
        elif name in DECLARED:
            settings[name] = DEFAULTS[name] if value is None else DECLARED[name].kind.load(value)
        elif name == "command":
            settings[name] = value and tuple(value)
        elif name == "variables":
            settings[name] = tuple(map(tuple, value))
        elif name in ("id", "folder", "from_python", "template"):
            settings[name] = value
        else:
            raise InputError(f"the unknown setting {name!r}")
    return settings
