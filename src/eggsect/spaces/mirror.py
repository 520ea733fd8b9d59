"""The space of commits when the search is for a fix, so that a pass is what is inherited."""

from eggsect.inputs.values import Ancestry
from eggsect.record import OPPOSITE, Outcome

from .graph import CommitGraph


class Mirror:
    """A `Space`: the graph with its outcomes swapped and its indexes and ranks reversed.

    The newest commit is the safest, and it is still failures that cost eggs.
    """

    window = None, None

    def __init__(self, ancestry: Ancestry) -> None:
        self._graph, self._flip = CommitGraph(ancestry), ancestry.flip
        self._reflect()

    def _reflect(self) -> None:
        graph, flip = self._graph, self._maybe
        self.last_pass, self.first_fail = flip(graph.first_fail), flip(graph.last_pass)
        self.unverified, self.unproved = flip(graph.unverified), flip(graph.unproved)
        self.untried = graph.untried

    def _maybe(self, index: int | None) -> int | None:
        return None if index is None else self._flip(index)

    @property
    def skipped(self) -> set[int]:
        return set(map(self._flip, self._graph.skipped))

    @property
    def other_ends(self) -> tuple[tuple[int, Outcome], ...]:
        return tuple((self._flip(commit), Outcome.FAIL) for commit, _ in self._graph.other_ends)

    def __contains__(self, index: int) -> bool:
        return self._flip(index) in self._graph

    def contradiction(self, index: int, outcome: Outcome) -> int | None:
        return self._maybe(self._graph.contradiction(self._flip(index), OPPOSITE[outcome]))

    def narrow(self, index: int, outcome: Outcome) -> None:
        self._graph.narrow(self._flip(index), OPPOSITE[outcome])
        self._reflect()

    def skip_ranks(self) -> list[int]:
        return [self.untried - rank for rank in reversed(self._graph.skip_ranks())]

    def pick(self, ranks: list[int]) -> list[int]:
        picked = self._graph.pick([self.untried + 1 - rank for rank in reversed(ranks)])
        return [self._flip(index) for index in reversed(picked)]

    def nearest(self, index: int) -> tuple[int, int]:
        commit, rank = self._graph.nearest(self._flip(index))
        return self._flip(commit), self.untried + 1 - rank
