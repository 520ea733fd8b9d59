"""What every policy answers. All of it is in indexes, and follows from the ledger."""

from typing import NamedTuple, Protocol

from eggsect.search.record.events import Bet
from eggsect.search.record.findings import Finding
from eggsect.search.record.observations import Outcome

OPEN_ENDED_TRIALS = 200
KEPT_BUILDS = 16  # Of the values last run in a search for a change. Most searches try fewer.


class Claim(NamedTuple):
    """How a new result would sit with the others.

    Its value may have an outcome that is `known`, or be `settled` by other values' outcomes. It
    `contradicts` the index whose outcome rules it out.
    """

    known: Outcome | None = None
    settled: bool = False
    contradicts: int | None = None


class Policy(Protocol):
    """It reads the ledger, and keeps nothing that the events cannot rebuild."""

    bet: Bet | None = None  # What rides on the next round, if a coin chose it.

    def next_round(self) -> list[int]:
        """The indexes to try now, safest first; none once the search is done."""

    def weigh(self, index: int, outcome: Outcome) -> Claim: ...

    def finding(self) -> Finding: ...
