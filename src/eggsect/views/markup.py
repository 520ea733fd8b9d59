"""Small pieces of SVG and HTML."""

from importlib.resources import files

SVG = "http://www.w3.org/2000/svg"


def asset(name: str) -> str:
    return (files("eggsect.views") / "assets" / name).read_text(encoding="utf-8")


def tag(name: str, content: str = "", **attributes: object) -> str:
    """An element. `content` and `attributes` are markup, so a user's text must come escaped."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{value}"'
        for key, value in attributes.items()
        if value != ""
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"
