"""A plan in words and figures."""

from collections.abc import Iterator
from itertools import islice

from rich.console import RenderableType

from eggsect.numerals import brief
from eggsect.puzzle import rivals
from eggsect.puzzle.plan import MAX_WEIGHTED_FLOORS, Plan, Stage, opening

from . import terminal
from .text import exact
from .wording import CLIMBING, Wording


def title(plan: Plan, words: Wording) -> str:
    text = f"{words.counted(plan.eggs, 'egg')}, {words.counted(plan.floors, 'floor')}"
    return text[0].upper() + text[1:] + title_costs(plan, words)


def title_costs(plan: Plan, words: Wording) -> str:
    survives, breaks = words.cost(plan.pass_cost), words.cost(plan.fail_cost)
    return "" if words.drops else f"; surviving costs {survives}, breaking {breaks}"


def headline(plan: Plan, words: Wording) -> str:
    worst = words.amount(plan.worst_case)
    if words.measure == "cost":
        worst = f"cost {words.cost(plan.worst_case)}"
    return f"{worst} at worst, {words.cost(plan.average)} on average"


def comparison(plan: Plan, words: Wording) -> tuple[list[str], list[list[str]], str]:
    """Headings, a row for each strategy, and a verdict on bisection."""
    halving = rivals.bisection(plan)
    strategies = {
        "This plan": rivals.optimal(plan),
        CLIMBING.capitalize(): rivals.one_by_one(plan),
        "Bisection": halving,
    }
    costs = ["Average"] if words.drops else [f"Worst {words.measure}", f"Average {words.measure}"]
    rows = []
    for name, figures in strategies.items():
        amounts = map(words.cost, [figures.worst_case, figures.average][-len(costs) :])
        drops, broken = words.number(figures.most_drops), words.number(figures.most_broken)
        rows.append([name, drops, *amounts, broken])
    if plan.eggs is not None and halving.most_broken > plan.eggs:
        needed = words.counted(halving.most_broken, "egg")
        verdict = f"Bisection can break {needed}, and you have {words.number(plan.eggs)}."
    elif (halving.worst_case, halving.average) == (plan.worst_case, plan.average):
        verdict = "Bisection is just as good here."
    elif halving.worst_case == plan.worst_case:
        verdict = "Bisection matches the worst case, but costs more on average."
    else:
        extra = words.cost(halving.worst_case - plan.worst_case)
        verdict = f"At worst, bisection costs {extra} more."
    return ["Strategy", "Most drops", *costs, "Most eggs broken"], rows, verdict


def describe(plan: Plan, words: Wording) -> Iterator[RenderableType]:
    if plan.first_drop is None:
        yield f"{title(plan, words)}: 0 drops. With no floors there is nothing to find."
        return
    fraction = exact(plan.average)
    show_fraction = not words.timed and plan.average.denominator > 1 and len(fraction) <= 20
    ending = f" ({fraction})." if show_fraction else "."
    yield f"{title(plan, words)}: {headline(plan, words)}{ending}"
    start = opening(plan)
    yield f"First egg, while it survives: {_climb(start)}\nAfter a break: {_after_break(start)}"
    headings, rows, verdict = comparison(plan, words)
    yield terminal.table(headings, rows)
    yield verdict


def _climb(stage: Stage) -> str:
    """The floors of one egg that keeps surviving, shortened if they are many."""
    most = 20 if stage.high < 10**6 else 5 if stage.high <= MAX_WEIGHTED_FLOORS else 2
    floors = [brief(floor) for floor in islice(stage.drops(stage.high), most + 1)]
    if len(floors) > most:
        floors[most:] = [f"... (shortened) up to {brief(stage.high)}"]
    return ", ".join(floors)


def _after_break(start: Stage) -> str:
    first = start.drop()
    below = start.after(first, survived=False)
    if start.eggs == 1:
        return "the floor below it is the safe floor."
    if start.eggs == 2:
        rule = f"go up {CLIMBING} from the last survival."
    else:
        rule = "plan the floors between the last survival and the break with one egg fewer."
    if not below.floors:
        return rule
    steps = f"1 to {brief(below.high)}" if below.eggs == 1 and below.floors > 1 else _climb(below)
    return f"{rule}\nIf it breaks at {brief(first)}, the next egg tries {steps}."
