"""The one loop over a table's rows, and the check that their rig still works.

A dead rig fails every value, as a row may truly do. To tell them apart, an earlier row's last pass
is run again straight after such a row.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from eggsect.errors import Stopped
from eggsect.inputs.values import Values
from eggsect.record import SKIP, Outcome
from eggsect.runner.saved.opening import open_search
from eggsect.runner.saved.search import SavedSearch
from eggsect.search.session import RigCheck, Session

from .guessing import Guesser


def unchecked(searches: Sequence[Session]) -> list[Session]:
    """The rows in which every value failed after an earlier row's pass, with no check since."""
    checks = (check for search in searches for check in search.ledger.rig_checks)
    cleared = {row for row, end in checks if end.seen.outcome is Outcome.PASS}
    first = next((place for place, it in enumerate(searches) if _has_a_pass(it)), len(searches))
    return [it for it in searches[first:] if _all_failed(it) and it.options.id not in cleared]


def _has_a_pass(search: Session) -> bool:
    return search.finished and search.report().finding.last_pass is not None


def _all_failed(search: Session) -> bool:
    return search.options.check and search.report().finding.status == "all_fail"


class Table(ABC):
    """Rows go by their place. `searches` has those that have been opened."""

    def __init__(self, labels: list[str], searches: dict[int, Any]) -> None:
        self.labels, self.searches = labels, searches
        self.saved = {place for place, it in searches.items() if it.finished}

    @abstractmethod
    def advance(
        self, place: int, guess: int | None = None, check: RigCheck | None = None, /
    ) -> None:
        """Run what is left of a row's search, and any check."""

    def search(self, rows: Sequence[Any], values: Values[Any]) -> None:
        guesser = Guesser(rows, values)
        owing = {place for place, it in self.searches.items() if it.ledger.owes_the_rig}
        for place in sorted(
            range(len(rows)), key=lambda it: (it not in owing, it not in self.saved)
        ):
            self.advance(place, guesser.guess(place))
            self._check(place)
            guesser.learn(place, self.searches[place].report().finding)

    def _check(self, place: int) -> None:
        search = self.searches[place]
        if search.ledger.rig_seems_dead and not self._passes(place):
            raise self._dead(place)
        in_order = [self.searches[it] for it in sorted(self.searches)]
        if not _all_failed(search) or search not in unchecked(in_order):
            return
        has_eggs = [it for it, other in self.searches.items() if other.ledger.eggs_left != 0]
        if place in self.saved and place in has_eggs and self._passes(place):  # It was mended.
            self._forget(place)
            self.advance(place)
            return self._check(place)
        passed = (it for it in has_eggs if it < place and _has_a_pass(self.searches[it]))
        # With no egg for it, the row stays unchecked.
        if (witness := max(passed, default=None)) is not None and not self._passes(witness, search):
            self._forget(place)
            raise self._dead(witness)

    def _passes(self, place: int, doubted: Session | None = None) -> bool:
        """Run the row's last pass again, or for want of one its safest value."""
        search = self.searches[place]
        finding = search.report().finding
        if search.ledger.eggs_left != 0:
            index = finding.first_fail if finding.last_pass is None else finding.last_pass
            self.advance(place, None, RigCheck(index, (doubted or search).options.id))
            if (outcome := self.searches[place].ledger.rig_checks[-1][1].seen.outcome) is not SKIP:
                return outcome is Outcome.PASS
        raise Stopped(
            f"the rig may have died, and the check of {self.labels[place]} was skipped or has no "
            "egg; mend that, or turn checks off"
        )

    def _dead(self, place: int) -> Stopped:
        report = self.searches[place].report()
        return Stopped(
            f"{report.value(report.finding.last_pass)} passed for {self.labels[place]} and now "
            "fails, so the rig may have died; mend it"
        )

    def _forget(self, place: int) -> None:
        """The row's failures were the rig's, so it begins again."""
        self.saved.discard(place)
        if isinstance(search := self.searches[place], SavedSearch):
            with search.folder.locked():
                self.searches[place] = open_search(search.folder, search.options)
