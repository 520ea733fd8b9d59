"""The possible boundaries, in *cells*: groups that the runs so far can't tell apart.

Each array has an entry for each cell. `mass` is the chance that it holds the boundary.
`bad_passes` and `bad_fails` count the runs that were of bad values, if it does.
"""

from bisect import bisect_right
from itertools import pairwise
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eggsect.record import Tally

Array = NDArray[Any]


class Answer(NamedTuple):
    """A boundary and its chance. With `skipped`, it is somewhere among those values."""

    chance: float
    last_pass: int | None
    first_fail: int | None
    skipped: tuple[int, ...] = ()


class LineCells:
    """Cell i holds the first bad indexes above edges[i], up to edges[i + 1].

    So the work grows with the values tried, not with those that exist. Where the values have no
    end, each doubling of the index is as likely as the next to hold the boundary.
    """

    def __init__(self, count: int, tally: Tally, *, open_ended: bool = False) -> None:
        self.count, self._skipped = count, tally.skipped
        doublings = [2**power - 1 for power in range(count.bit_length() * open_ended)]
        self.edges = sorted({0, count - 1, *tally.tried, *(set(doublings) - tally.skipped)})
        self._sizes = [high - low for low, high in pairwise(self.edges)]
        self.log_size = weights = np.array([log(size) for size in self._sizes])
        if open_ended:
            weights = weights - np.array([log(edge + 1) for edge in self.edges[:-1]])
        self.log_prior = weights - np.logaddexp.reduce(weights) if self._sizes else weights
        self.bad_passes, self.bad_fails = (
            np.cumsum([runs.get(edge, 0) for edge in self.edges[:0:-1]])[::-1]
            for runs in (tally.passes, tally.fails)
        )

    def quantiles(self, mass: Array, levels: Array) -> list[int]:
        """Indexes that are bad with about these chances."""
        if not self._sizes:
            return [0] * len(levels)
        upto = np.cumsum(mass)
        wanted = levels * upto[-1]
        cells = np.minimum(np.searchsorted(upto, wanted), len(mass) - 1)
        shares = np.clip(1 - (upto[cells] - wanted) / np.maximum(mass[cells], 1e-300), 0, 1)
        # In whole numbers, since a cell may be longer than any float.
        return [
            self.edges[cell] + ((self._sizes[cell] * int(share * 2**52) + 2**51) >> 52)
            for cell, share in zip(cells.tolist(), shares.tolist(), strict=True)
        ]

    def where_bad(self, indexes: list[int], vectors: Array) -> Array:
        """For each vector and index, the vector's sum over the boundaries that make it bad."""
        cells = [bisect_right(self.edges, index) - 1 for index in indexes]
        sizes = [*self._sizes, 1]
        shares = [(i - self.edges[c]) / sizes[c] for i, c in zip(indexes, cells, strict=True)]
        padded = np.concatenate([vectors, np.zeros((len(vectors), 1))], axis=1)
        before = np.cumsum(padded, axis=1) - padded
        sums: Array = before[:, cells] + padded[:, cells] * np.array(shares)
        return sums

    def answers(self, mass: Array, most: int) -> list[Answer]:
        chances = mass * np.exp(-self.log_size)
        hidden: dict[int, list[int]] = {}
        for index in sorted(self._skipped - {0, self.count - 1}):
            hidden.setdefault(bisect_right(self.edges, index) - 1, []).append(index)
        hidden = {cell: it for cell, it in hidden.items() if len(it) + 1 == self._sizes[cell]}
        for cell in hidden:
            chances[cell] = mass[cell]
        found = []
        for cell in np.argsort(-chances, kind="stable")[:most].tolist():
            low = self.edges[cell]
            high = self.edges[cell + 1] if cell in hidden else low + 1
            skipped = tuple(it for it in (low, *hidden.get(cell, ()), high) if it in self._skipped)
            below, above = (None if end in self._skipped else end for end in (low, high))
            found.append(Answer(float(chances[cell]), below, above, skipped))
        return found
