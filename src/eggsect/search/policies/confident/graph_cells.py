"""The possible culprits among commits with merges. Each commit is a cell of its own."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from eggsect.inputs.values import Ancestry
from eggsect.search.policies.confident.cells import Answer, Array, Runs
from eggsect.search.spaces.graph import GOOD
from eggsect.search.spaces.mirror import OPPOSITE

_AT_ONCE = 63


class GraphCells:
    """A commit is bad if the culprit is one of its ancestors. It keeps its sums between runs."""

    def __init__(self, ancestry: Ancestry) -> None:
        self._parents, self._forks, self.count = *ancestry[:2], len(ancestry.parents)
        self.log_size = np.zeros(self.count)
        self.log_prior = np.full(self.count, -np.log(self.count))
        if not ancestry.forks:  # Then if GOOD is bad, all are, and that is a flat test.
            self.log_prior[GOOD] = -700
        self.bad_passes, self.bad_fails = np.zeros(self.count, int), np.zeros(self.count, int)
        self._counted = Runs()

    def catch_up(self, runs: Runs) -> None:
        passes, fails = runs.passes - self._counted.passes, runs.fails - self._counted.fails
        for commit, bad in self._culprits(sorted(passes.keys() | fails.keys())):
            self.bad_passes += bad * passes[commit]
            self.bad_fails += bad * fails[commit]
        self._counted = Runs(Counter(runs.passes), Counter(runs.fails), runs.skipped)

    def _culprits(self, commits: list[int]) -> Iterator[tuple[int, Array]]:
        """Each commit, and which culprits would make it bad. One walk serves many, a bit each."""
        for start in range(0, len(commits), _AT_ONCE):
            batch, reach = commits[start : start + _AT_ONCE], [0] * self.count
            for bit, commit in enumerate(batch):
                reach[commit] |= 1 << bit
            for commit in range(max(batch), 0, -1):
                if bits := reach[commit]:
                    for parent in self._parents[commit]:
                        reach[parent] |= bits
            masks = np.array(reach)
            yield from ((commit, (masks >> bit) & 1) for bit, commit in enumerate(batch))

    def quantiles(self, mass: Array, levels: Array) -> list[int]:
        """By the order of the commits, in which a branch's own commits stand together."""
        upto = np.cumsum(mass)
        return [min(int(it), self.count - 1) for it in np.searchsorted(upto, levels * upto[-1])]

    def where_bad(self, indexes: list[int], vectors: Array) -> Array:
        return np.stack([vectors @ bad.astype(float) for _, bad in self._culprits(indexes)], axis=1)

    def answers(self, mass: Array, most: int) -> list[Answer]:
        skipped, found = self._counted.skipped, list[Answer]()
        for commit in np.argsort(-mass, kind="stable")[: most + len(skipped)].tolist():
            if any(commit == it.first_fail or commit in it.skipped for it in found):
                continue
            group = self._hidden_with(commit) if skipped else [commit]
            suspect = next((it for it in group if it not in skipped), None)
            hidden = tuple(it for it in group if it in skipped)
            found.append(Answer(float(mass[group].sum()), self._before(group[0]), suspect, hidden))
            if len(found) == most:
                break
        return found

    def _hidden_with(self, commit: int) -> list[int]:
        """The commits that no run so far tells from `commit`, if skips keep it that way."""
        alike = (self.bad_passes == self.bad_passes[commit]) & (
            self.bad_fails == self.bad_fails[commit]
        )
        if alike.sum() > len(self._counted.skipped) + 1:
            return [commit]
        group: list[int] = np.flatnonzero(alike).tolist()
        return group if len(set(group) - self._counted.skipped) <= 1 else [commit]

    def _before(self, commit: int) -> int | None:
        """A parent that has yet to pass, or else the first, or what stands for it."""
        while commit != GOOD:
            parents = [*self._parents[commit], *[GOOD] * (commit in self._forks)]
            commit = min(parents, key=lambda parent: parent in self._counted.passes)
            if commit not in self._counted.skipped:
                return commit
        return None


class MirroredCells:
    """The same for a fix: a commit is bad unless the fix is one of its ancestors."""

    def __init__(self, ancestry: Ancestry) -> None:
        self._graph = graph = GraphCells(ancestry)
        self.count, self.log_prior, self.log_size = graph.count, graph.log_prior, graph.log_size
        self.bad_passes, self.bad_fails = graph.bad_fails, graph.bad_passes
        self._runs = Runs()

    def _flip(self, index: int) -> int:
        return self.count - 1 - index

    def catch_up(self, runs: Runs) -> None:
        for index, outcome, number in runs.order[len(self._runs.order) :]:
            self._runs.add(self._flip(index), OPPOSITE[outcome], number)
        self._graph.catch_up(self._runs)
        self.bad_passes = runs.passes.total() - self._graph.bad_fails
        self.bad_fails = runs.fails.total() - self._graph.bad_passes

    def quantiles(self, mass: Array, levels: Array) -> list[int]:
        return [*map(self._flip, self._graph.quantiles(mass, 1 - levels))]

    def where_bad(self, indexes: list[int], vectors: Array) -> Array:
        fixed = self._graph.where_bad([*map(self._flip, indexes)], vectors)
        unfixed: Array = vectors.sum(axis=1, keepdims=True) - fixed
        return unfixed

    def answers(self, mass: Array, most: int) -> list[Answer]:
        return [
            Answer(
                chance,
                None if fix is None else self._flip(fix),
                None if parent is None else self._flip(parent),
                tuple(map(self._flip, reversed(skipped))),
            )
            for chance, parent, fix, skipped in self._graph.answers(mass, most)
        ]
