"""Small pieces of SVG and HTML."""

from importlib.resources import files
from string import Template

SVG = "http://www.w3.org/2000/svg"


def asset(name: str) -> str:
    return (files("eggsect.views") / "assets" / name).read_text(encoding="utf-8")


def tag(name: str, content: str = "", **attributes: object) -> str:
    """An element. `content` and `attributes` are markup, so a user's text must come escaped."""
    given = ((key.rstrip("_").replace("_", "-"), it) for key, it in attributes.items() if it != "")
    written = "".join(f' {key}="{value}"' for key, value in given)
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def filled(name: str, /, **parts: object) -> str:
    """An asset with each $name in it replaced. `parts` are markup, as for `tag`."""
    return Template(asset(name)).substitute(parts)
