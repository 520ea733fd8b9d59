"""What the end of a command's run says about its value."""

import re
from collections import deque
from decimal import Decimal
from fractions import Fraction

from eggsect.errors import InputError, quoted
from eggsect.inputs.numbers import read_fraction
from eggsect.runner.processes.family import describe_exit
from eggsect.runner.trials.base import Verdict
from eggsect.runner.trials.output import Output
from eggsect.search.record.events import SETUP_FAILED, TIMED_OUT, UNMATCHED
from eggsect.search.record.limits import Limit, exact
from eggsect.search.record.observations import Outcome
from eggsect.search.record.options import Options

SKIP_CODE = 125
_SUDO_REFUSED = re.compile(
    r"^sudo(-rs)?: .*(terminal is required|(password|authentication) is required|no tty present)",
    re.MULTILINE | re.IGNORECASE,
)
_NUMBER = (
    r"(?:(?<!\w)[-+])?(?:\.?[0-9]+(?:[,._][0-9]+)*(?:e[-+]?[0-9]+)?|\b(?:nan|inf(?:inity)?)\b)"
)
_NO_SUDO = Verdict(
    None, "sudo wants a password, and a trial has no terminal; allow the command with NOPASSWD"
)


def judge(code: int | None, options: Options, output: Output) -> Verdict:
    """`code` is None after a time-out."""
    detail = TIMED_OUT if code is None else describe_exit(code)
    if code and _SUDO_REFUSED.search(output.tail()):
        return _NO_SUDO
    if code is not None and not _is_failure(code, options):
        outcome = {0: Outcome.PASS, SKIP_CODE: Outcome.SKIP}.get(code)
        if code == 0 and options.limit:
            return _measure(options.limit, _last_number(options, output))
        return Verdict(outcome, detail)
    if code is None and options.on_timeout == "skip":
        return Verdict(Outcome.SKIP, detail, went_wrong=True)
    if options.fail_on and next(output.matches(options.fail_on), None) is None:
        return Verdict(Outcome.SKIP, f"{detail}, {UNMATCHED}", went_wrong=True)
    if options.limit and not isinstance(number := _last_number(options, output), str):
        _, reading, measured = options.limit.judge(number)
        return Verdict(Outcome.FAIL, f"{detail}, {reading}", measured=measured)
    return Verdict(Outcome.FAIL, detail)


def _measure(limit: Limit, number: Fraction | float | str) -> Verdict:
    if isinstance(number, str):
        return Verdict(None, number)
    outcome, detail, measured = limit.judge(number)
    return Verdict(outcome, detail, measured=measured)


def _last_number(options: Options, output: Output) -> Fraction | float | str:
    """The number in the last match, or in its first group if it has one; or else what is wrong."""
    matches = deque(output.matches(options.measure or ""), maxlen=1)
    if not matches:
        return "it exited 0, but nothing in its output matches --measure"
    text = next((group for group in matches[0].groups() if group), matches[0][0]).strip()
    numbers = re.findall(_NUMBER, text, re.IGNORECASE)
    if len(numbers) != 1:
        return f"--measure matched {quoted(text)}, not one number; put the number in (parentheses)"
    # A program may print 800ms and then 1.2s, so a unit must be one that the pattern spells out.
    unit = re.match(r" ?([^\W\d]+)", text.partition(numbers[0])[2])
    if unit and unit[1] not in re.sub(r"\\.", " ", options.measure or ""):
        return (
            f"--measure matched {quoted(text)}, whose unit may vary; add {unit[1]} to the pattern"
        )
    try:
        if re.search("[0-9],", numbers[0]):
            return read_fraction("--measure", numbers[0])
        return exact(Decimal(numbers[0]))
    except InputError as error:
        return str(error)
    except ArithmeticError:
        return f"--measure can't read {quoted(numbers[0])} as a number"


def _is_failure(code: int, options: Options) -> bool:
    return code in options.fail_codes or code < 0 or 1 <= code < SKIP_CODE or 129 <= code <= 192


def judge_setup(code: int | None, output: Output) -> Verdict | None:
    """None if the trial can go ahead."""
    if code is None:
        return Verdict(None, "--setup took longer than --hook-timeout")
    if code and _SUDO_REFUSED.search(output.tail()):
        return _NO_SUDO
    return Verdict(Outcome.SKIP, f"{SETUP_FAILED} {describe_exit(code)}") if code else None


def exit_code(detail: str) -> int | None:
    """The exit code that a detail begins with."""
    found = re.match("exit ([0-9]+)", detail)
    return int(found[1]) if found else None
