"""How a plan's numbers are written: in the units that the user gave, and with or without commas."""

from fractions import Fraction
from typing import NamedTuple

from eggsect.numerals import brief
from eggsect.puzzle.plan import Plan

from .text import rounded

CLIMBING = "one floor at a time"
DAY = 86_400


class Wording(NamedTuple):
    drops: bool  # Costs are simply numbers of drops.
    timed: bool  # Costs are seconds.
    grouped: bool  # Pictures have commas. A terminal has none, as its numbers get pasted.

    @classmethod
    def of(cls, plan: Plan, *, timed: bool = False, grouped: bool = False) -> "Wording":
        return cls(plan.pass_cost == plan.fail_cost == 1 and not timed, timed, grouped)

    @property
    def measure(self) -> str:
        return "drops" if self.drops else "time" if self.timed else "cost"

    def number(self, number: int | Fraction) -> str:
        text = rounded(number)
        whole, point, decimals = text.partition(".")
        return f"{int(whole):,}{point}{decimals}" if self.grouped and "..." not in text else text

    def counted(self, number: int | None, noun: str) -> str:
        amount = "unlimited" if number is None else self.number(number)
        return f"{amount} {noun}" if number == 1 else f"{amount} {noun}s"

    def cost(self, cost: int | Fraction) -> str:
        """A cost for a table or an axis. A time is written as the flags take it.

        >>> timed = Wording(drops=False, timed=True, grouped=True)
        >>> [timed.cost(Fraction(s)) for s in ("0", "1/4", "90.5", "9300", "10799.9", "21599/3")]
        ['0s', '250ms', '1m30.5s', '2h35m', '2h59m59.9s', '2h']
        """
        if not self.timed:
            return self.number(cost)
        if cost < 60:
            return f"{rounded(1000 * cost)}ms" if 0 < cost < 1 else f"{rounded(cost)}s"
        if cost >= 10**20 * DAY:
            return f"{brief(cost // DAY)} days"
        rest: int | Fraction = round(cost) if 1000 % cost.denominator else cost
        text = ""
        for unit, seconds in (("d", DAY), ("h", 3600), ("m", 60)):
            whole, rest = divmod(rest, seconds)
            text += f"{self.number(whole)}{unit}" if whole else ""
        return f"{text}{rounded(rest)}s" if rest else text

    def amount(self, cost: int | Fraction) -> str:
        """A cost for a sentence: "9 drops", "2h35m" or "a cost of 72"."""
        if self.drops:
            return self.counted(int(cost), "drop")
        return self.cost(cost) if self.timed else f"a cost of {self.cost(cost)}"
