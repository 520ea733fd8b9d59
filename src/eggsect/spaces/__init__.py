"""A *space* is the indexes that may still hold the boundary, if every result is true.

The untried ones are the floors of a building, and a *rank* is a floor number in it.
"""

from eggsect.inputs.values import Values

from .graph import CommitGraph, Mirror
from .line import Line

Space = Line | CommitGraph | Mirror


def space_for(values: Values) -> Space:
    if ancestry := values.ancestry:
        return Mirror(ancestry) if ancestry.mirrored else CommitGraph(ancestry)
    return Line(values.count, None if values.count else values.reach)
