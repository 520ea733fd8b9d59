"""A table of limits as a picture: a line for each row, with a mark at its last pass."""

from eggsect.views.axes import in_order, of_values, shortened
from eggsect.views.search import words
from eggsect.views.search.picture import LINE, Picture

from .text import Row, note, remarks

_STYLES = {"found": "pass", "all_pass": "beyond", "all_fail": "fail"}


def picture(name: str, rows: list[Row]) -> str:
    drawn = Picture(f"The last pass for each {name}", [], remarks(name, rows))
    if not rows:
        return drawn.svg()
    limits = {}
    for text, report, *_ in rows:
        finding = report.finding
        index = finding.first_fail if finding.status == "all_fail" else finding.last_pass
        if index is not None:
            limits[text] = index, words.value_at(report, index)
    values = {value: value for _, value in sorted(limits.values())}
    across = (in_order if rows[0].report.are_commits else of_values)(values, "Last pass")
    up = in_order({row.text: row.text for row in reversed(rows)}, name)
    drawn.chart(across, up, 3.6 * LINE * len(rows), {})
    labels = shortened(values)
    for text, report, *_ in rows:
        x, y = drawn.left + 50, drawn.y(text)
        if text in limits:
            x = drawn.x(value := limits[text][1])
            style = _STYLES.get(report.finding.status, "skip")
            drawn.mark("fail" if report.as_expected is False else style, x, y, f"{text}: {value}")
            drawn.text(labels[value], "middle bold", x, y - 12)
        drawn.text(note(report) if report.history else "not tried", "middle warning", x, y + 22)
    return drawn.svg()
