"""What the end of a command's run says about its value."""

import re
from collections import deque
from decimal import Decimal
from fractions import Fraction

from eggsect.errors import InputError, quoted
from eggsect.inputs.amounts import Amount, exact
from eggsect.inputs.numbers import read_fraction
from eggsect.runner.trials.output import Output
from eggsect.search.record.observations import (
    SKIP_CODE,
    Cause,
    Observation,
    Outcome,
    by_numbers,
    no_result,
)
from eggsect.search.record.options import Options

_SUDO_REFUSED = re.compile(
    r"^sudo(-rs)?: .*(terminal is required|(password|authentication) is required|no tty present)",
    re.MULTILINE | re.IGNORECASE,
)
_NUMBER = (
    r"(?:(?<!\w)[-+])?(?:\.?[0-9]+(?:[,._][0-9]+)*(?:e[-+]?[0-9]+)?|\b(?:nan|inf(?:inity)?)\b)"
)
_NO_SUDO = no_result(
    "sudo wants a password, and a trial has no terminal; allow the command with NOPASSWD"
)


def judge(code: int | None, options: Options, output: Output) -> Observation:
    """`code` is None after a time-out."""
    failure = Observation(Outcome.FAIL, Cause.TIMED_OUT if code is None else Cause.EXITED, code)
    if code and _SUDO_REFUSED.search(output.tail()):
        return _NO_SUDO
    if code == 0 and options.limit:
        number = _last_number(options, output)
        if isinstance(number, str):
            return no_result(number)
        return by_numbers((options.limit.judge(Amount(number)),))
    if code is not None and not _is_failure(code, options):
        return failure._replace(outcome={0: Outcome.PASS, SKIP_CODE: Outcome.SKIP}.get(code))
    if code is None and options.on_timeout == "skip":
        return failure._replace(outcome=Outcome.SKIP)
    if options.fail_on and next(output.matches(options.fail_on), None) is None:
        return failure._replace(outcome=Outcome.SKIP, unmatched=True)
    if options.limit and not isinstance(number := _last_number(options, output), str):
        return failure._replace(numbers=(options.limit.judge(Amount(number)),))
    return failure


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


def judge_setup(code: int | None, output: Output) -> Observation | None:
    """None if the trial can go ahead."""
    if code is None:
        return no_result("--setup took longer than --hook-timeout")
    if code and _SUDO_REFUSED.search(output.tail()):
        return _NO_SUDO
    return Observation(Outcome.SKIP, Cause.SETUP_FAILED, code) if code else None
