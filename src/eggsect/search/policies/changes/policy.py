"""The policy that looks for changes. It runs the ends, and then whatever an `Inquiry` asks for."""

import math
from typing import Any

import numpy as np

from eggsect.inputs.values import Values
from eggsect.search.policies.base import (
    KEPT_BUILDS,
    OPEN_ENDED_TRIALS,
    USUAL_CONFIDENCE,
    Policy,
    Round,
)
from eggsect.search.policies.changes import wagers
from eggsect.search.policies.changes.evidence import Evidence, Runs
from eggsect.search.policies.changes.inquiry import Confirm, Inquiry, Run
from eggsect.search.policies.changes.places import places_for
from eggsect.search.policies.changes.signs import signs
from eggsect.search.policies.changes.wagers import Pair, Wagers
from eggsect.search.record.events import Bet
from eggsect.search.record.findings import AnyDoubt, Changes, Doubt, Outlook, Reason, Status
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.observations import Outcome

_USUAL_MIN_CHANGE = 0.02


class Changing(Policy):
    def __init__(self, ledger: Ledger, values: Values[Any]) -> None:
        self._ledger, self._values, options = ledger, values, ledger.options
        self._confidence = options.confidence or USUAL_CONFIDENCE
        self._min_change = options.min_change or _USUAL_MIN_CHANGE
        self._max_trials = options.max_trials or OPEN_ENDED_TRIALS
        self._tally, self._places = ledger.tally(values), places_for(values)
        self._outer_ends = 0, (values.count or 0) - 1
        self._wagers = Wagers(self._confidence)
        self._indexes: list[int] = []
        self._logs: list[float] = []
        self._read = 0
        self._inquiry: Inquiry | None = None

    def _catch_up(self) -> None:
        fresh = self._ledger.tally(self._values).order[self._read :]
        for index, outcome, end in fresh:
            if outcome is Outcome.PASS and (number := end.seen.measured(())):
                self._indexes.append(index)
                self._logs.append(math.log(number))
                if bet := self._ledger.bets.get(end.trial):
                    before, after = map(self._values.position, bet.sides)
                    self._wagers.settle((before, after), bet, index == after, self._logs[-1])
        if fresh:
            self._read += len(fresh)
            self._inquiry = None

    def _ends(self) -> Pair | None:
        """The outermost values that can be run. From one that can't, each step in is doubled."""
        first, last = self._outer_ends
        ends = []
        for end, way in [(first, 1), (last, -1)]:
            inwards = (
                end + way * (2**power - 1) for power in range((last - first).bit_length() + 1)
            )
            usable = (it for it in inwards if first <= it <= last and it not in self._tally.skipped)
            ends.append(next(usable, None))
        low, high = ends
        return (
            None if low is None or high is None or low == high else (min(low, high), max(low, high))
        )

    def _move(self) -> Run | Confirm | Status:
        self._catch_up()
        if not (ends := self._ends()):
            return "inconclusive"
        for end in ends:
            if end not in self._tally.passes:
                return Run(end)
        if self._inquiry is None:
            runs = Runs(self._indexes, np.array(self._logs), self._tally.skipped)
            evidence = Evidence(runs, self._places, self._wagers.won, self._confidence)
            self._inquiry = Inquiry(evidence, ends, self._min_change)
        return self._inquiry.move

    def next_round(self) -> Round:
        move = self._move()
        if isinstance(move, str) or self._read >= self._max_trials:
            return Round([])
        if isinstance(move, Run):
            return Round([move.position])
        # A side that had to be built first could be told by its number, whatever its code.
        lately = [*dict.fromkeys(tried.position for tried in reversed(self._tally.order))]
        if cold := [side for side in move.pair if side not in lately[:KEPT_BUILDS]]:
            return Round(cold[:1])
        before, after = map(self._values.key, move.pair)
        bet = Bet((before, after), move.forecasts, move.width)
        return Round([move.pair[wagers.toss()]], bet)

    def finding(self) -> Changes:
        move, inquiry = self._move(), self._inquiry
        sizes, ends = inquiry and inquiry.evidence.sizes, self._ends()
        pairs = inquiry.changes if inquiry else []
        status, reason, doubts = self._ending(move, bool(pairs))
        changes = tuple(map(sizes.change, pairs)) if sizes else ()
        largest = max(changes, key=lambda it: abs(math.log(it.size.ratio)), default=None)
        cell, chance = (inquiry and inquiry.suspect) or (None, 0.0)
        runs_left = max(0, self._max_trials - self._read)
        left = Outlook(None, None, None, runs_left)
        if cell:
            left = Outlook(cell.size, cell.first, cell.last, runs_left)
        hidden = [inquiry.evidence.cells[it] for it in inquiry.hidden] if inquiry else []
        doubts += signs(self._tally, status, self._min_change)
        return Changes(
            status,
            reason,
            largest.before if largest else None,
            largest.after if largest else None,
            tuple(sorted(self._tally.skipped)),
            self._read,
            left,
            tuple(doubts),
            confidence=self._confidence,
            span=self._outer_ends,
            changes=changes,
            hidden=tuple((cell.first, cell.last) for cell in hidden),
            ends=sizes.change(ends) if sizes and ends else None,
            unexplained=sizes.ratio(ends, pairs) if sizes and ends and pairs else None,
            levels=inquiry.levels if inquiry else (),
            min_change=self._min_change,
            suspects_chance=chance,
            largest_unseen=math.expm1(min(inquiry.largest_unseen, 700)) if inquiry else 0,
        )

    def _ending(
        self, move: Run | Confirm | Status, found: bool
    ) -> tuple[Status, Reason | None, list[AnyDoubt]]:
        if not isinstance(move, str):
            if self._read < self._max_trials:
                return "searching", None, []
            return (
                ("found", None, [Doubt.MORE_CHANGES])
                if found
                else ("inconclusive", "trial_limit", [])
            )
        unseen_ends = self._ends() != self._outer_ends
        if move == "inconclusive" or (move == "no_change" and unseen_ends):
            return "inconclusive", "skips", []
        return move, None, []
