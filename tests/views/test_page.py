"""The page, driven in real Chromium."""

import pytest
from playwright.sync_api import expect

from eggsect import Plan


def play(page, *floors):
    for floor in floors:
        page.fill("#guess", str(floor))
        page.press("#guess", "Enter")


def test_stepping_through_a_plan_by_keyboard(visit):
    page = visit("--eggs 2 --floors 100")
    page.keyboard.press("Tab")
    page.keyboard.type("30")
    for key in ("Tab", "Tab", "Enter", "Enter", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#tree .lit > text:first-of-type").all_text_contents() == [
        "14",
        "27",
        "39",
        "28 to 38",
    ]
    page.click("#finish")
    expect(page.locator("#walk .status")).to_have_text("The safe floor is 30, found in 7 drops.")
    assert page.locator("#walk li").all_text_contents() == [
        f"Floor {floor}: {'breaks' if floor > 30 else 'survives'}"
        for floor in Plan(2, 100).drops(30)
    ]
    page.click("#back")
    expect(page.locator("#walk li")).to_have_count(6)


def test_winning_the_game(visit):
    page = visit("--eggs 2 --floors 36")
    play(page, 8, 99, 1, 2, 3, 4, 5, 6, 7)
    expect(page.locator("#game .status")).to_contain_text(
        "You win! The safe floor is 6, found in 8 drops"
    )
    expect(page.locator("#game .advice")).to_be_hidden()


def test_losing_the_game(visit):
    page = visit("--eggs 2 --floors 100")
    play(page, 50)
    expect(page.locator("#game .advice")).to_have_text(
        "Floor 50 lost the optimum; floors 9 to 14 would have kept it."
    )
    play(page, 25)
    expect(page.locator("#game .status")).to_contain_text("You lose: no eggs are left")
    page.click("#again")
    play(page, 15, *range(1, 15))
    expect(page.locator("#game .status")).to_contain_text("15 drops. The best possible was 14")


def test_with_costs_the_game_adds_them_up(visit):
    page = visit("--floors 6 --fail-cost 5")
    play(page, 3, 2, 1)
    status = page.locator("#game .status")
    expect(status).to_contain_text("at a cost of 15. The best possible was a cost of 10")
    expect(page.locator("#table .status")).to_contain_text("If it breaks, the drop costs 5")


def test_a_cell_shows_where_it_came_from(visit):
    page = visit("--eggs 2 --floors 36")
    page.locator(".cells tr").nth(2).locator("td").nth(35).click()
    page.keyboard.press("ArrowRight")
    place = "cell => [cell.parentNode.rowIndex, cell.cellIndex - 1, cell.textContent]"
    marked = [
        page.locator(f"td.{name}").evaluate(place)
        for name in ("picked", "from-break", "from-survival")
    ]
    assert marked == [[2, 36, "8"], [1, 7, "7"], [2, 28, "7"]]


@pytest.mark.parametrize(
    ("words", "left_out"),
    [
        ("--floors 1", False),
        ("--floors 1000", False),
        ("--eggs 1 --floors 1000", False),
        ("--eggs 3 --floors 1000 --pass-cost 0.25 --fail-cost 10m", False),
        ("--eggs 12 --floors 1000 --pass-cost 10000", False),
        ("--floors 1000 --pass-cost 10000", True),
        ("--floors 0", True),
        ("--eggs 2 --floors 1e18", True),
    ],
)
def test_any_plan_fits_a_phone_and_a_megabyte(visit, shell, words, left_out):
    page = visit(words, viewport={"width": 360, "height": 700})
    assert (shell.folder / "plan.html").stat().st_size < 10**6
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert ("left out" in page.inner_text("header")) == left_out
    assert page.locator("#game").count() == (not left_out)
