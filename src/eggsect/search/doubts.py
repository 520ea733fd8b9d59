"""Reasons to doubt a result, each as a sentence that says how to check it."""

from collections.abc import Callable, Iterator

from eggsect.numerals import counted
from eggsect.search.record.events import (
    BY_HAND,
    NEVER_ENDED,
    SETUP_FAILED,
    TIMED_OUT,
    UNMATCHED,
    End,
)
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.observations import Outcome
from eggsect.search.record.options import Options, flag
from eggsect.search.report import Report

# Quotes an eggsect command for this search. A search in Python has none.
Command = Callable[[str], str] | None
_RULES = ("setup", "placeholder", "measure")
_EGGS_TO_CHECK = 6
_TRIALS_TO_CHECK = 200


def doubts(report: Report, ledger: Ledger, command: Command) -> Iterator[str]:
    """About a search that has ended."""
    standing = report.standing
    for name, index, outcome in [
        ("last pass", standing.last_pass, Outcome.PASS),
        ("first fail", standing.first_fail, Outcome.FAIL),
    ]:
        end = report.last_result(index, outcome)
        if end and (changed := _changed_rules(end, ledger.options_of(end.trial), ledger.options)):
            yield (
                f"The {name} was judged before {' and '.join(changed)} changed, and might come "
                f"out differently now. {_how_to_check(report, command)}"
            )
    for sign in _signs_of_a_false_failure(report):
        yield f"{sign} {_how_to_check(report, command)}"
    if programs := _programs(ledger):
        yield f"The trials ran different programs ({programs}); begin again with --restart."
    if ledger.unrecovered and command:
        yield (
            "--recover has not succeeded since the last failure, so the rig may be broken; "
            f"{command('resume')} runs it again."
        )
    yield from _signs_of_a_wrong_command(report)


def _signs_of_a_false_failure(report: Report) -> Iterator[str]:
    first_fail = report.last_result(report.standing.first_fail, Outcome.FAIL)
    if first_fail is None:
        return
    if report.options.confidence:
        runs = [end for index, end in report.history if index == report.standing.first_fail]
        once = sum(end.outcome is Outcome.FAIL for end in runs) == 1
        if once and report.standing.status == "found" and report.eggs_left == 1:
            yield "The first fail failed only once, and no egg could be spared to try it again."
        return
    if first_fail.detail == NEVER_ENDED:
        yield "The first fail never ended, and the crash may have had another cause."
    others = [end for _, end in report.history if end.outcome is Outcome.FAIL and end != first_fail]
    exited = others and not any(end.detail.startswith((TIMED_OUT, NEVER_ENDED)) for end in others)
    if first_fail.detail.startswith(TIMED_OUT) and exited:
        yield "The first fail timed out, but no other failure did, so it may only have been slow."
    # A rig that still gives numbers is not dead.
    if (run := report.standing.unlikely_failures) and not first_fail.detail.startswith("measured"):
        yield (
            f"The search ended on {counted(run, 'failure')} in a row, which is rare, but is what "
            "a rig that broke partway would give."
        )


def _how_to_check(report: Report, command: Command) -> str:
    if command is None:
        more = "more eggs" if report.options.confidence else "confidence=0.95"
        return f"To check, search again with {more}."
    return f"To check, see that the rig works, and use {command(recheck(report))}."


def recheck(report: Report) -> str:
    """The command that confirms or corrects a result, with the eggs and trials that it needs."""
    words = "resume" if report.confidence else "resume --confidence 95"
    limit = report.options.max_trials
    if report.eggs_left is not None and report.eggs_left < _EGGS_TO_CHECK:
        words += f" --eggs {report.failures + _EGGS_TO_CHECK}"
    if limit and limit < report.trials + _TRIALS_TO_CHECK:
        words += f" --max-trials {report.trials + _TRIALS_TO_CHECK}"
    return words


def _programs(ledger: Ledger) -> str:
    used = dict.fromkeys(it.command for it in ledger.programs if it.command)
    return " and ".join(used) if len(used) > 1 else ""


def _changed_rules(end: End, then: Options, now: Options) -> list[str]:
    """The flags whose new settings could have given `end` another outcome."""
    if end.detail == BY_HAND:
        return []
    changed = {name: getattr(then, name) != getattr(now, name) for name in _RULES}
    if end.outcome is Outcome.PASS:
        changed["repeat"] = now.repeat > then.repeat
        slow = now.timeout and (end.seconds or 0) > now.timeout
        changed["timeout"] = bool(slow) and now.timeout != then.timeout
    else:
        changed["fail_on"] = now.fail_on != then.fail_on
        if end.detail.startswith(TIMED_OUT):
            changed["timeout"] = (now.timeout or 0) > (then.timeout or 0)
            changed["on_timeout"] = now.on_timeout != then.on_timeout
    return [flag(name) for name, matters in changed.items() if matters]


def _signs_of_a_wrong_command(report: Report) -> Iterator[str]:
    options, ends = report.options, [end for _, end in report.history]
    if not options.command or not ends:
        return
    if all(end.detail.startswith(SETUP_FAILED) for end in ends):
        yield "--setup never worked; see the logs, and give resume a new --setup."
    elif not report.failures and any(UNMATCHED in end.detail for end in ends):
        yield "No failure matched --fail-on; see the logs, and give resume a new --fail-on."
    elif len({end.outcome for end in ends}) == 1 and not _is_given_the_value(report):
        if "{}" in (options.setup or ""):
            yield (
                "Every trial came out alike. {} is not replaced in --setup; "
                'write "$EGGSECT_VALUE" there.'
            )
        else:
            yield (
                "Every trial came out alike, and the command never mentions the value; "
                f"put {options.placeholder} in its arguments, or have it read EGGSECT_VALUE."
            )


def _is_given_the_value(report: Report) -> bool:
    options = report.options
    if report.are_commits or "EGGSECT_VALUE" in (options.setup or ""):
        return True
    words = options.command or ()
    return any(options.placeholder in word or "EGGSECT_VALUE" in word for word in words)
