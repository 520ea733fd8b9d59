"""Which space some values make."""

from typing import Any

from eggsect.inputs.values import Values

from .base import Space
from .graph import CommitGraph
from .line import Line
from .mirror import Mirror


def space_for(values: Values[Any]) -> Space:
    if ancestry := values.ancestry:
        return Mirror(ancestry) if ancestry.mirrored else CommitGraph(ancestry)
    return Line(values.count, None if values.count else values.reach)
