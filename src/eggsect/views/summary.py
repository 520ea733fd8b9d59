"""A plan in words and figures."""

from collections.abc import Iterator
from itertools import islice

from rich.console import RenderableType

from eggsect.numerals import brief, counted
from eggsect.puzzle import rivals
from eggsect.puzzle.plan import MAX_WEIGHTED_FLOORS, Plan, Stage, counts_drops, opening
from eggsect.views import terminal
from eggsect.views.text import exact, rounded


def title(plan: Plan) -> str:
    text = f"{counted(plan.eggs, 'egg')}, {counted(plan.floors, 'floor')}"
    if not counts_drops(plan):
        survives, breaks = rounded(plan.pass_cost), rounded(plan.fail_cost)
        text += f"; surviving costs {survives}, breaking {breaks}"
    return text[0].upper() + text[1:]


def headline(plan: Plan) -> str:
    worst = counted(int(plan.worst_case), "drop")
    if not counts_drops(plan):
        worst = f"cost {rounded(plan.worst_case)}"
    return f"{worst} at worst, {rounded(plan.average)} on average"


def comparison(plan: Plan) -> tuple[list[str], list[list[str]], str]:
    """Headings, a row for each strategy, and a verdict on bisection."""
    halving = rivals.bisection(plan)
    strategies = {
        "This plan": rivals.optimal(plan),
        "One floor at a time": rivals.one_by_one(plan),
        "Bisection": halving,
    }
    costs = ["Average"] if counts_drops(plan) else ["Worst cost", "Average cost"]
    rows = []
    for name, figures in strategies.items():
        amounts = [figures.worst_case, figures.average][-len(costs) :]
        rows.append(
            [name, brief(figures.most_drops), *map(rounded, amounts), brief(figures.most_broken)]
        )
    if plan.eggs is not None and halving.most_broken > plan.eggs:
        verdict = f"Bisection can break {halving.most_broken} eggs, and you have {plan.eggs}."
    elif (halving.worst_case, halving.average) == (plan.worst_case, plan.average):
        verdict = "Bisection is just as good here."
    elif halving.worst_case == plan.worst_case:
        verdict = "Bisection matches the worst case, but costs more on average."
    else:
        verdict = f"At worst, bisection costs {rounded(halving.worst_case - plan.worst_case)} more."
    return ["Strategy", "Most drops", *costs, "Most eggs broken"], rows, verdict


def describe(plan: Plan) -> Iterator[RenderableType]:
    if plan.first_drop is None:
        yield f"{title(plan)}: 0 drops. With no floors there is nothing to find."
        return
    fraction = exact(plan.average)
    show_fraction = plan.average.denominator > 1 and len(fraction) <= 20
    yield f"{title(plan)}: {headline(plan)}" + (f" ({fraction})." if show_fraction else ".")
    yield ""
    start = opening(plan)
    yield f"First egg, while it survives: {_climb(start)}"
    yield f"After a break: {_after_break(start)}"
    yield ""
    headings, rows, verdict = comparison(plan)
    yield terminal.table(headings, rows)
    yield ""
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
        return "the floor below it is the highest safe one."
    if start.eggs == 2:
        rule = "go up one floor at a time from the last safe floor."
    else:
        rule = "plan the floors between the last safe one and the break with one egg fewer."
    if not below.floors:
        return rule
    steps = f"1 to {brief(below.high)}" if below.eggs == 1 and below.floors > 1 else _climb(below)
    return f"{rule}\nIf it breaks at {brief(first)}, the next egg tries {steps}."
