"""The page and the picture, in real Chromium and Firefox. One module, so each starts once."""

import re
from fractions import Fraction
from itertools import combinations

import pytest

from eggsect import Plan, min_drops
from eggsect.views.summary import headline, title
from eggsect.views.wording import Wording
from support import ROOT, slow_best, slow_option, wait_for
from views import pictures
from views.samples import PLANS

PHONE = (360, 700)
TIMED = "--eggs 3 --floors 100 --pass-cost 5m --fail-cost 30m"
# For the script's own logic and words. Input, layout, history and huge numbers need both browsers.
in_one_browser = pytest.mark.in_one_browser


def play(page, *floors):
    for floor in floors:
        page.type("#guess", str(floor), "Enter")


def ask(page, eggs, floors):
    page.js(f"one('#eggs').value = {str(eggs)!r}, one('#floors').value = {str(floors)!r}")
    page.js("one('#ask').requestSubmit()")


def seen(page):
    """The title, and all the text that is not hidden."""
    return page.js("document.title + '\\n' + one('main').innerText")


def inside(inner, outer):
    starts = all(inner[side] >= outer[side] - 1 for side in ("left", "top"))
    return starts and all(inner[side] <= outer[side] + 1 for side in ("right", "bottom"))


def assert_apart(boxes):
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) <= 0.5, (a, b)


def test_the_page_follows_its_boxes_and_names_no_other_building(visit):
    page = visit("--eggs 2 --floors 36")
    play(page, 8)
    page.type("#eggs", "3", "Tab", *"50", "Enter")
    assert seen(page).startswith("3 eggs, 50 floors: the egg dropping puzzle\n3 eggs, 50 floors\n")
    assert "7 drops at worst" in page.text(".lead")
    assert "The first drop is from floor 22." in page.text(".lead")
    assert "floors 1 to 50, with 3 eggs left. Next, drop from floor 22" in page.text(
        "#walk .status"
    )
    assert "floors 1 to 50, with 3 eggs left. This plan takes 7" in page.text("#game .status")
    assert len(page.texts(".cells td")) == 3 * 51
    assert page.js("all('#tree, .figures, figure').every(e => !box(e).height)")
    assert "only for 2 eggs, 36 floors. To draw them for 3 eggs, 50 floors, run" in seen(page)
    assert "eggsect plan --eggs 3 --floors 50 -o new-plan.html" in seen(page)

    page.type("#eggs", "", "Backspace", "Tab", *"1e6", "Enter")
    assert page.text("h1") == "Unlimited eggs, 1,000,000 floors"
    assert "need 1,000 floors or fewer" in seen(page)
    assert "too many floors for this page to work out the average" in page.text(".lead")
    assert "Still in doubt" not in seen(page)
    page.point("#compare a")
    wait_for(lambda: page.text("h1") == "2 eggs, 36 floors")
    assert "eggsect plan" not in seen(page)
    assert page.texts("#tree .lit > text") == ["8"]


def test_leaving_a_half_edited_box_keeps_the_game(visit):
    page = visit("--eggs 2 --floors 36")
    play(page, 8)
    page.type("#floors", "5")
    page.point("#guess")
    assert (page.text("h1"), len(page.texts("#game .drops li"))) == ("2 eggs, 36 floors", 1)
    assert "still shows: 2 eggs, 36 floors" in page.text("#ask-problem")
    page.type("#floors", "36")
    assert page.text("#ask-problem") == ""


def test_the_address_holds_the_building(visit):
    page = visit("--eggs 2 --floors 36")
    address = page.js("location.href")
    for building in [(3, 50), (3, 50), ("unlimited", "10^18")]:
        ask(page, *building)
    assert page.js("location.hash") == "#eggs=unlimited&floors=1e18"
    for move, heading, boxes in [
        (page.reload, f"Unlimited eggs, {10**18:,} floors", ["unlimited", "1e18"]),
        (page.back, "3 eggs, 50 floors", ["3", "50"]),
        (page.back, "2 eggs, 36 floors", ["2", "36"]),
    ]:
        move()
        wait_for(lambda heading=heading: page.text("h1") == heading)
        assert page.js("all('#ask input').map(e => e.value)") == boxes
    page.open("about:blank")
    page.open(f"{address}#eggs=0&floors=9")
    assert page.text("h1") == "2 eggs, 36 floors"
    assert "The address can't be read. Eggs must be" in page.text("#ask-problem")


def test_a_bad_building_gets_a_message_and_changes_nothing(visit):
    page = visit("--eggs 2 --floors 36")
    ask(page, 3, 50)
    play(page, 22)
    state = "[location.hash, document.title, ...all('.lead, section').map(e => e.textContent)]"
    before = page.js(state)
    bad = ["", "2.5", "1.000", "1,00", "-1", "1e-3", "1e101", "9^999999999", "9^9^9", "<b>x"]
    for name, *texts in [*(("Floors", 4, text) for text in bad), ("Eggs", 0, 9), ("Eggs", "x", 9)]:
        ask(page, *texts)
        problem = page.text("#ask-problem")
        assert re.fullmatch(f"{name} must be .* still shows: 3 eggs, 50 floors.", problem), texts
    assert page.js(state) == before
    for fragment in ("eggs=2", "eggs=2&floors=%", "eggs=2&floors=9&floors=8", "nonsense"):
        ask(page, 3, 50)
        page.js(f"location.hash = {fragment!r}")
        wait_for(lambda: "The address can't be read" in page.text("#ask-problem"))
        assert page.js(state)[1:] == before[1:]


def test_numbers_are_read_as_people_type_them(visit):
    page = visit("--floors 0")
    for text in ("1,000,000", " 1 000 000 ", "1_000_000", "1E+6", "0.1e7", "10^6", "10 ** 6"):
        ask(page, "\u221e", text)
        assert (page.text("h1"), page.text("#ask-problem")) == (
            "Unlimited eggs, 1,000,000 floors",
            "",
        )


# Gives each building's title, answer and first drop, and the walk's floors for every safe floor.
WALK_EVERYWHERE = """([eggs, floors]) => {
    [one('#eggs').value, one('#floors').value] = [eggs, floors];
    one('#ask').requestSubmit();
    const walks = [];
    for (let safe = 0; !one('#playable').hidden && safe <= floors; safe++) {
        one('#safe').value = safe;
        one('#safe').oninput();
        one('#finish').click();
        walks.push(all('#walk li').map(e => +e.textContent.split(' ')[2].replace(/\\D/g, '')));
    }
    return [...all('h1, #headline, #first-drop').map(e => e.textContent), walks];
}"""


def answers(page, buildings):
    texts = [[str(eggs or ""), str(floors)] for eggs, floors in buildings]
    return page.js(f"{texts}.map({WALK_EVERYWHERE})")


@pytest.mark.parametrize(
    ("costs", "heights", "larger"),
    [
        (("1", "1"), range(1, 12), [(2, 36), (3, 50), (4, 100), (5, 64), (None, 63)]),
        (("1", "4"), (4, 13), [(3, 50)]),
        (("7/3", "1"), (4, 13), [(4, 50)]),
    ],
)
@in_one_browser
def test_the_page_makes_the_drops_that_a_plan_makes(visit, costs, heights, larger):
    page = visit(f"--floors 0 --pass-cost {costs[0]} --fail-cost {costs[1]}")
    buildings = [(eggs, floors) for eggs in (1, 2, 3, None) for floors in heights] + larger
    for (eggs, floors), answer in zip(buildings, answers(page, buildings), strict=True):
        plan = Plan(eggs, floors, pass_cost=Fraction(costs[0]), fail_cost=Fraction(costs[1]))
        words = Wording.of(plan, grouped=True)
        assert answer == [
            title(plan, words),
            headline(plan, words),
            f"The first drop is from floor {plan.first_drop}.",
            [list(plan.drops(safe)) for safe in range(floors + 1)],
        ]


@pytest.mark.parametrize("fail_cost", [1, 30])
def test_the_answer_is_exact_up_to_the_limit(visit, fail_cost):
    page = visit(f"--floors 1e{10 if fail_cost > 1 else 200} --fail-cost {fail_cost}")
    buildings = [(k, n) for k in (1, 2, 7, 40, None) for n in (1001, 2**53 + 1, 10**100)]
    for (eggs, floors), (_, *said, _) in zip(buildings, answers(page, buildings), strict=True):
        plan = Plan(eggs, floors, fail_cost=fail_cost)
        assert [int(re.sub(r"\D", "", text)) for text in said] == [plan.worst_case, plan.first_drop]


@pytest.mark.parametrize(("a", "b"), [(1, 1), (1, 4), (3, 2)])
@in_one_browser
def test_the_table_and_the_game_match_exhaustive_search(visit, a, b):
    page = visit(f"--floors 0 --pass-cost {a} --fail-cost {b}")
    first_move = """floor => {
        one('#again').click();
        one('#guess').value = floor;
        one('#drop').click();
        return [one('#game li').matches('.broke'), one('#game .advice').hidden];
    }"""
    for eggs, floors in [(1, 5), (2, 12), (3, 25), (25, 18)]:
        ask(page, eggs, floors)
        cells = [int(text) for text in page.texts(".cells td")]
        table = [slow_best(k, n, a, b)[0] for k in range(1, eggs + 1) for n in range(floors + 1)]
        assert cells == table[: len(cells)]
        assert cells[-floors:] == table[-floors:]
        moves = page.js(f"{[*range(1, floors + 1)]}.map({first_move})")
        for x, (broke, kept_up) in enumerate(moves, 1):
            worst = slow_option(eggs, floors, x, a, b)[0]
            assert broke == (b + slow_best(eggs - 1, x - 1, a, b)[0] == worst)
            assert kept_up == (worst == table[-1])


@pytest.mark.parametrize("costs", ["5m --fail-cost 1h30m", "1/3 --fail-cost 2.5"])
@in_one_browser
def test_the_command_for_another_building_keeps_the_costs(visit, costs):
    page = visit(f"--eggs 2 --floors 9 --pass-cost {costs}")
    ask(page, 3, 20)
    flags, said = f"--eggs 3 --floors 20 --pass-cost {costs}", page.texts("h1, .lead")
    assert page.text("code") == f"eggsect plan {flags} -o new-plan.html"
    assert visit(flags, "new-plan.html").texts("h1, .lead") == said


def test_stepping_through_a_plan_by_keyboard(visit):
    page = visit("--eggs 2 --floors 100")
    page.type("#safe", "30", "Tab", "Tab", "Enter", "Enter", "Enter")
    assert page.texts("#tree .lit > text:first-of-type") == ["14", "27", "39", "28 to 38"]
    page.point("#finish")
    assert page.text("#walk .status") == "The safe floor is 30, found in 7 drops."
    assert page.texts("#walk li") == [
        f"{number}. Floor {floor}: {'breaks' if floor > 30 else 'survives'}"
        for number, floor in enumerate(Plan(2, 100).drops(30), 1)
    ]
    page.point("#back")
    assert len(page.texts("#walk li")) == 6


def test_the_walk_and_its_field_agree_after_back_and_reload(visit, tmp_path):
    page = visit("--eggs 2 --floors 36")
    page.type("#safe", "20")
    (tmp_path / "elsewhere.html").write_text("<!doctype html><meta charset=utf-8>Elsewhere")
    page.open((tmp_path / "elsewhere.html").as_uri())
    for come_back in (page.back, page.reload):
        come_back()
        page.point("#finish")
        assert page.js("all('#walk input').map(e => e.value)") == ["20", "20"]
        assert "The safe floor is 20," in page.text("#walk .status")


def test_a_bad_floor_gets_a_message_and_changes_nothing(visit):
    page = visit("--eggs 2 --floors 36")
    page.point("#step")
    before = page.text("#walk .status")
    for text in ("2.5", "2,5", "37", "-1", "1e2", "x"):
        page.type("#safe", text, "Enter")
        assert (page.text("#walk .status"), page.js("one('#safe').value")) == (before, text)
        assert page.text("#safe-problem") == "Type a whole number from 0 to 36. It is still 25."
    page.type("#safe", "7")
    assert page.text("#safe-problem") == ""

    page.type("#height", "2.5")
    assert "whole number" in page.text("#height-problem")
    assert page.text("#by-floors output") == ": 8 drops for 36 floors"
    play(page, 2.5)
    assert page.text("#guess-problem") == "Type a whole number from 1 to 36. No egg was dropped."
    assert page.texts("#game li") == []


def test_a_long_walk_shows_every_drop_and_the_tree_keeps_up(visit):
    page = visit("--eggs 1 --floors 1000")
    page.type("#safe", "1000")
    seen = []
    for button in ("#step", "#step", "#back", "#finish"):
        page.point(button)
        seen += page.texts("#tree .lit .small")
    assert seen == ["next 2", "next 3", "next 2", "found 1,000"]
    assert page.text("#walk li:last-child") == "1,000. Floor 1,000: survives"
    whole = page.js("box(one('#walk ol'))")
    assert all(inside(item, whole) for item in page.js("all('#walk li').map(box)"))


@in_one_browser
def test_winning_the_game(visit):
    page = visit("--eggs 2 --floors 36")
    play(page, 8, 99, 1, 2, 3, 4, 5, 6, 7)
    assert "You win! The safe floor is 6, found in 8 drops" in page.text("#game .status")
    assert page.js("one('#game .advice').hidden")


@in_one_browser
def test_losing_the_game(visit):
    page = visit("--eggs 2 --floors 100")
    play(page, 50)
    advice = "Floor 50 fell behind this plan; floors 9 to 14 would have matched it."
    assert page.text("#game .advice") == advice
    play(page, 25)
    assert "You lose: no eggs are left" in page.text("#game .status")
    page.point("#again")
    play(page, 15, *range(1, 15))
    assert "15 drops. This plan takes 14 drops" in page.text("#game .status")


def test_a_double_click_drops_once_and_the_box_is_ready_for_the_next_floor(visit):
    page = visit("--eggs 2 --floors 36")
    for floor, how in [("8", "double"), ("1", "click")]:
        page.type("#guess", floor)
        page.point("#drop", how)
        assert (page.text("#guess-problem"), page.js("document.activeElement.id")) == ("", "guess")
    page.press("2", "Enter")
    assert len(page.texts("#game li")) == 3


@in_one_browser
def test_with_costs_the_game_adds_them_up(visit):
    page = visit("--floors 6 --fail-cost 5")
    play(page, 3, 2, 1)
    assert "at a cost of 15. This plan takes a cost of 10" in page.text("#game .status")
    assert "If it breaks, the drop costs 5" in page.text("#table .status")


@pytest.mark.parametrize(
    "costs",
    ["5m --fail-cost 7h", "1/3 --fail-cost 1000", "0.25 --fail-cost 90s", "1/7 --fail-cost 1d"],
)
@in_one_browser
def test_the_script_writes_a_total_as_python_does(visit, costs):
    page = visit(f"--eggs 2 --floors 9 --pass-cost {costs}")
    for safe in "059":
        page.type("#safe", safe, "Tab", "Tab", "Tab", "Tab", "Enter")
        page.type("#answer", safe)
        total = page.text("#walk .status").rpartition(" ")[2].removesuffix(".")
        assert page.text("#by-safe-floor output").endswith(f" {total} for safe floor {safe}")


def test_every_chart_can_be_read_by_pointer_touch_and_keys(visit):
    page = visit("--eggs 3 --floors 100")

    def by_floors(floors):
        return [
            f" {name}: {min_drops(eggs, floors)} drops for {floors} floors"
            for eggs, name in [(3, "3 eggs (this plan)"), (2, "2 eggs"), (1, "1 egg")]
        ]

    for how, floor in [("hover", 63), ("hover", 64), ("tap", 92), ("tap", 14)]:
        page.point("#by-floors .plot", how, (floor + 0.5) / 101)
        assert page.texts("#by-floors .key") == by_floors(floor)
        page.point("#by-safe-floor .plot", how, (floor + 0.5) / 101)
        drops = len(list(Plan(3, 100).drops(floor)))
        assert (
            page.text("#by-safe-floor .key") == f" This plan: {drops} drops for safe floor {floor}"
        )
    page.type("#height", "40", "Tab", "ArrowRight", "ArrowRight")
    assert page.texts("#by-floors .key") == by_floors(42)
    page.type("#answer", "40", "Tab", "End")
    assert (
        page.texts("#by-safe-floor .key")[2] == " One floor at a time: 100 drops for safe floor 100"
    )

    page.press("Tab", "ArrowDown")
    assert page.text("#by-eggs output") == "2 eggs: 14 drops for 100 floors"
    for how, eggs in [("hover", 4), ("tap", 5)]:
        page.point(f".bars tr:nth-child({eggs})", how)
        assert (
            page.text("#by-eggs output")
            == f"{eggs} eggs: {min_drops(eggs, 100)} drops for 100 floors"
        )
    assert "this plan" in page.text("#by-eggs .legend")


def test_a_typed_floor_outlasts_a_passing_pointer_and_a_scrolling_finger(visit):
    page = visit("--eggs 2 --floors 36")
    page.type("#height", "10")
    page.point("#by-floors .plot", "hover", 21.5 / 37)
    assert page.text("#by-floors output") == ": 6 drops for 21 floors"
    page.point("#by-floors h3", "hover")
    # What a finger sends when it lands on the chart, and the page then scrolls.
    finger = "type => one('.plot').dispatchEvent(new PointerEvent(type, {clientX: 300}))"
    page.js(f"['pointerdown', 'pointermove', 'pointercancel', 'pointerleave'].map({finger})")
    assert page.js("all('#by-floors input').map(e => e.value)") == ["10", "10"]
    assert page.text("#by-floors output") == ": 4 drops for 10 floors"
    page.point("#by-floors .plot", "click", 21.5 / 37)
    assert page.js("one('#height').value") == "21"


@pytest.mark.parametrize("words", [TIMED.replace("100", "100000"), "--eggs 2 --floors 1e18"])
def test_the_whole_comparison_shows_on_a_phone(visit, words):
    page = visit(words, size=PHONE)
    frame = page.js("box(one('#compare'))")
    assert all(inside(cell, frame) for cell in page.js("all('.figures td').map(box)"))


def test_lines_lie_apart_and_meet_the_labels_of_their_values(visit):
    page = visit("--eggs 3 --floors 100")
    assert_apart(page.js("all('.plot').map(box)"))
    assert page.texts("#by-safe-floor .ours .costs span") == [str(n) for n in range(10)]
    top = page.js("box(one('#by-safe-floor .ours .costs span:last-child'))")
    highest = "e => new DOMPoint(0, e.getBBox().y).matrixTransform(e.getScreenCTM()).y"
    line = page.js(f"({highest})(one('#by-safe-floor .plot .series'))")
    assert line == pytest.approx((top["top"] + top["bottom"]) / 2, abs=1)


@pytest.mark.parametrize("words", [TIMED, "--eggs 3 --floors 200 --pass-cost 1e5 --fail-cost 3e6"])
def test_axis_labels_are_whole_and_apart_on_a_phone(visit, words):
    page = visit(words, size=PHONE)
    labels = page.js("all('.costs span, .floors span').map(box).filter(b => b.width)")
    assert labels
    assert all(0 <= label["left"] < label["right"] <= PHONE[0] for label in labels)
    assert page.js("all('.costs span').every(e => e.scrollWidth <= e.clientWidth)")
    assert_apart(labels)


@in_one_browser
def test_costs_are_in_the_users_units_everywhere(visit):
    page = visit(TIMED)
    assert page.text("h1") == "3 eggs, 100 floors; surviving costs 5m, breaking 30m"
    costs = page.texts(".costs span, .cells td, .bars td, .sources b, .figures td:nth-child(3)")
    assert all(re.fullmatch(r"(\d+[dhms])+", cost.strip()) for cost in costs)
    assert "the drop costs 30m" in page.text("#table .status")


def test_a_cell_shows_where_it_came_from(visit):
    page = visit("--eggs 2 --floors 36")
    page.point(".cells tr:nth-child(3) td:nth-of-type(36)")
    page.press("ArrowRight")
    place = "c => [c.parentNode.rowIndex, c.cellIndex - 1, c.textContent]"
    marked = page.js(f"all('td.from-break, td.from-survival, td.picked').map({place})")
    assert marked == [[1, 7, "7"], [2, 28, "7"], [2, 36, "8"]]


@in_one_browser
def test_of_first_drops_that_tie_the_table_marks_the_plans(visit):
    page = visit("--eggs 3 --floors 1000")
    page.point(".cells tr:last-child td:last-child")
    assert "Next, drop from floor 167." in page.text("#walk .status")
    status = page.text("#table .status")
    assert "one drop from floor 167," in status
    assert "floors 13 to 172 tie at worst, and this plan takes floor 167" in status
    assert page.texts(".sources .from-break > *") == ["If it breaks", "18", "2 eggs, 166 floors"]


@pytest.mark.parametrize("size", [(700, 500), PHONE])
def test_in_a_large_table_the_cell_and_its_sources_stay_in_view(visit, size):
    page = visit("--floors 300", size=size)
    page.point("td.picked")
    screen = {"left": 0, "top": 0, "right": size[0], "bottom": size[1]}
    for keys in (["End", *["ArrowDown"] * 9], ["ArrowLeft"] * 18, ["ArrowUp"] * 6):
        page.press(*keys)
        cell, corner = page.js("[one('td.picked'), one('.cells th')].map(box)")
        frame = page.js("box(one('#table .scroll'))")
        assert inside(cell, frame | {"left": corner["right"], "top": corner["bottom"]})
        assert all(inside(b, screen) for b in [cell, *page.js("all('.sources > *').map(box)")])
    assert page.texts(".sources .picked > *") == ["Picked", "12", "3 eggs, 282 floors"]
    assert page.texts(".sources .from-break > *") == ["If it breaks", "11", "2 eggs, 66 floors"]
    page.point(".sources .from-break")
    assert page.text("#table .status").startswith("2 eggs and 66 floors take 11 drops")


@in_one_browser
def test_the_table_explains_itself(visit):
    page = visit("--floors 31")
    notes = page.text("#table")
    assert "also compared are what a first drop from any other floor would leave" in notes
    assert "With one egg you must go up one floor at a time" in notes
    assert "stops at 6 eggs, because more would change no cell" in notes
    page.point(".cells tr:nth-child(2) td:nth-of-type(5)")
    assert "If it breaks, no floor is left in doubt." in page.text("#table .status")
    ask(page, 2, 31)
    assert "stops at 2 eggs, because that is all" in page.text("#table")
    page = visit("--floors 0 --pass-cost 10000")
    ask(page, "", 120)
    assert "stops at 107 eggs, because more would take it over 13,000" in page.text("#table")


@in_one_browser
def test_the_tree_has_a_key_and_things_have_one_name_and_commas(visit):
    page = visit("--eggs 2 --floors 1000 --pass-cost 100 --fail-cost 2000")
    assert len(page.texts("#walk .legend svg")) == 5
    page.type("#safe", "1,000")
    page.point("#finish")
    text = " ".join(page.texts("main :is(h1, h2, h3, p, li, th, td, span, text):not(:has(code))"))
    assert not re.findall(r"\d{4}|one by one|best plan|optimum|best possible", text.lower())


def test_nothing_is_cropped_in_print(visit, pretend):
    page = visit(TIMED, size=(700, 1000))
    pretend(media="print", color_scheme="dark")
    page.js("dispatchEvent(new Event('beforeprint'))")
    cropped = "e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight"
    assert page.js(f"all('.scroll, .drops, .bands').filter({cropped}).length") == 0
    assert page.js("document.documentElement.scrollWidth") == 700
    assert sorted(page.texts(".bands td")) == sorted(page.texts(".cells td"))
    assert page.js("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


@pytest.mark.parametrize(
    ("words", "left_out"),
    [
        ("--floors 1", False),
        ("--eggs 3 --floors 1000 --pass-cost 0.25 --fail-cost 10m", False),
        ("--floors 1000 --pass-cost 10000", False),
        ("--floors 0", True),
        ("--eggs 2 --floors 1e18", True),
    ],
)
def test_any_plan_fits_a_phone_and_a_megabyte(visit, tmp_path, words, left_out):
    page = visit(words, size=PHONE)
    assert (tmp_path / "plan.html").stat().st_size < 10**6
    assert page.js("document.documentElement.scrollWidth") <= PHONE[0]
    assert ("left out" in seen(page)) == left_out
    assert ("Play against" in seen(page)) == (not left_out)


@pytest.mark.parametrize("words", PLANS)
def test_no_label_overlaps_another_or_leaves_the_picture(visit, words):
    page = visit(words, "plan.svg")
    paper, labels = page.js("box(one('.paper'))"), page.js("all('text').map(box)")
    assert all(inside(label, paper) for label in labels)
    assert_apart(page.js("all('g > rect, ellipse, .survives text, .breaks text, .key').map(box)"))
    for shape, *lines in page.js(
        "all('.small').map(e => [...e.parentNode.children].slice(-3).map(box))"
    ):
        assert all(inside(line, shape) for line in lines)


@in_one_browser
@pytest.mark.parametrize("name", [*pictures.RESULTS, *pictures.TABLES])
def test_no_text_of_a_search_overlaps_or_is_cut(tab, tmp_path, name):
    (tmp_path / "search.svg").write_text(pictures.drawn(name))
    tab.open((tmp_path / "search.svg").as_uri())
    paper, labels = tab.js("box(one('.paper'))"), tab.js("all('text').map(box)")
    assert all(inside(label, paper) for label in labels)
    assert_apart(labels)


def test_the_picture_turns_dark(visit, pretend):
    page = visit(PLANS[0], "plan.svg")
    pretend(color_scheme="dark")
    assert page.js("getComputedStyle(one('.paper')).fill") == "rgb(20, 23, 29)"


@in_one_browser
@pytest.mark.parametrize("name", ["capacity", "plan"])
def test_a_picture_by_itself_fills_a_phones_width(tab, name):
    size = {"width": 390, "height": 700}
    with tab.page.context.browser.new_page(is_mobile=True, viewport=size, screen=size) as phone:
        phone.goto((ROOT / f"docs/{name}.svg").as_uri())
        share = "document.querySelector('.paper').getBoundingClientRect().width / innerWidth"
        assert phone.evaluate(share) > 0.99
