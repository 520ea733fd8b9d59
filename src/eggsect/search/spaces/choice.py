"""Which space some values make."""

from typing import Any

from eggsect.inputs.values import Values
from eggsect.search.spaces.base import Space
from eggsect.search.spaces.graph import CommitGraph
from eggsect.search.spaces.line import Line
from eggsect.search.spaces.mirror import Mirror


def space_for(values: Values[Any]) -> Space:
    if ancestry := values.ancestry:
        return Mirror(ancestry) if ancestry.mirrored else CommitGraph(ancestry)
    return Line(values.count, None if values.count else values.reach)
