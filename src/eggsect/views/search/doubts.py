"""Each doubt as a sentence that says how to check it."""

from collections.abc import Callable

from eggsect.errors import quoted
from eggsect.inputs.doubts import MaybeHeader, NotBare, OddRange
from eggsect.inputs.ordering import Disorder
from eggsect.inputs.ranges import TextRange
from eggsect.inputs.sources import Range
from eggsect.numerals import counted
from eggsect.search.record.findings import (
    AnyDoubt,
    Doubt,
    FacesBackwards,
    NowFails,
    OldRules,
    Unchecked,
)
from eggsect.search.record.observations import Outcome
from eggsect.search.record.options import flag
from eggsect.search.report import Report
from eggsect.views.search.words import REASONS_TO_CHECK, short

# Quotes an eggsect command for this search. A search in Python has none.
Command = Callable[[str], str]

_PLAIN = {
    Doubt.FAILED_ONCE: "The first fail failed only once, and no egg could be spared to try it "
    "again. {check}",
    Doubt.NEVER_ENDED: "The first fail never ended, and the crash may have had another "
    "cause. {check}",
    Doubt.MORE_CHANGES: "The runs ran out while another change seemed likely. To go "
    "on, allow more trials.",
    Doubt.UNRECOVERED: "--recover has not succeeded since the last failure, so the rig may be "
    "broken; {resume} runs it again.",
    Doubt.SETUP_NEVER_WORKED: "--setup never worked; see the logs, and give resume a new --setup.",
    Doubt.NOTHING_MATCHED: "No failure matched --fail-on; see the logs, and give resume a new one.",
    Doubt.BRACES_IN_SETUP: "Every trial came out alike. {{}} is not replaced in --setup; write "
    '"$EGGSECT_VALUE" there.',
    Doubt.VALUE_UNUSED: "Every trial came out alike, and the command never mentions the value; put "
    "{placeholder} in its arguments, or have it read EGGSECT_VALUE.",
}
_ODD_RANGES = {
    OddRange.MAYBE_VERSIONS: "{first}..{last} is read as decimals, so it falls from {first} in "
    "steps of {step}. If these are versions, list them in a file for --values; if they are "
    "decimals, write {0}..{last}.",
    OddRange.MANY_POWERS: "{first}..{last} spans several powers of ten in {count}, all {step} "
    "apart; for a multiple at each step, use --step x10 or --step 5%.",
    OddRange.MISSES_MULTIPLES: "The steps start from {first}, so the values are {0}, {1} and so "
    "on; for multiples of {step}, write --range {step}..{last}.",
}


def resume_with(options: dict[str, int]) -> str:
    return " ".join(["resume", *(f"{flag(name)} {value}" for name, value in options.items())])


def warnings(report: Report, command: Command | None = None) -> list[str]:
    return [_sentence(doubt, report, command) for doubt in report.doubts]


def _sentence(doubt: AnyDoubt, report: Report, command: Command | None) -> str:
    more = "more eggs" if report.options.confidence else "confidence=0.95"
    check = f"To check, search again with {more}."
    if command:
        check = (
            f"To check, see that the rig works, and use {command(resume_with(report.to_check))}."
        )
    match doubt:
        case Doubt():
            resume, placeholder = (command or str)("resume"), report.options.placeholder
            return _PLAIN[doubt].format(check=check, resume=resume, placeholder=placeholder)
        case Unchecked(why):
            return f"{REASONS_TO_CHECK[why]}, and that could not be checked. {check}"
        case NowFails(index):
            cause = (
                " So may untracked files that a trial left in the worktree; to clear them, begin "
                "again with --setup 'git clean -fdxq', before any set-up of your own."
            )
            value = short(report, report.at(index))
            fact = f"{value} passed, but now fails. A rig that has died would do that."
            return fact + cause * report.are_commits
        case FacesBackwards(place):
            limit = report.options.limits[place]
            return (
                f"The limit {limit} faces the other way: its number improves with risk, so riskier "
                "values may keep to it. Search without it, or from the other end with it alone."
            )
        case OldRules(outcome, changed):
            return (
                f"The {'last pass' if outcome is Outcome.PASS else 'first fail'} was judged before "
                f"{' and '.join(map(flag, changed))} changed, and might come out differently now. "
                f"{check}"
            )
        case MaybeHeader(line):
            return (
                f"The first line, {line!r}, is taken as a value. If it is a header, delete it or "
                "put '# ' before it, and begin again with --restart."
            )
        case NotBare(items):
            return (
                f"The list seems to hold more than its values: {', '.join(map(quoted, items))}. "
                "Each is tried exactly as it stands. If that is not what you mean, give one bare "
                "value a line, without bullets, columns or brackets, and begin again with "
                "--restart."
            )
        case Disorder(item, next_item, falls):
            problem = f"is not in order: {item} comes before {next_item}"
            return (
                f"The list {f'runs from the newest, {item}, to the oldest' if falls else problem}. "
                "A search takes the list as safest first, so it may blame the wrong value; if the "
                f"lowest is the safest, {'add --sort' if command else 'sort it by version'}."
            )
        case OddRange():
            source = report.options.source
            assert isinstance(source, Range)
            values = TextRange(source)
            facts = source._asdict() | {"count": counted(values.count, "value")}
            return _ODD_RANGES[doubt].format(values.at(0), values.at(1), **facts)
