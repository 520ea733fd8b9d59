"""What the end of a command's run says about its value."""

import re
from collections.abc import Iterator

from eggsect.errors import InputError
from eggsect.inputs.amounts import Amount, exact
from eggsect.runner.trials.output import Output
from eggsect.search.measuring import NO_LIMIT, measure
from eggsect.search.record.limits import Reading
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
_LONGEST_NOTE = 60
_NO_SUDO = no_result(
    "sudo wants a password, and a trial has no terminal; allow the command with NOPASSWD"
)


def judge(code: int | None, seconds: float, options: Options, output: Output) -> Observation:
    """`code` is None after a time-out."""
    failure = Observation(Outcome.FAIL, Cause.TIMED_OUT if code is None else Cause.EXITED, code)
    if code and _SUDO_REFUSED.search(output.tail()):
        return _NO_SUDO
    if (forbidden := _first_match(options.forbid, output)) is not None:
        failure = failure._replace(cause=Cause.FORBIDDEN, note=forbidden[:_LONGEST_NOTE])
    elif code == 0 and (options.measure or options.find_change):
        try:
            if options.find_change:
                return by_numbers((Reading(_number_to_follow(seconds, options, output)),))
            return by_numbers(tuple(_readings(options, output, needed=True)))
        except InputError as error:
            return no_result(f"it exited 0, but {error}")
    elif code is not None and not _is_failure(code, options):
        return failure._replace(outcome={0: Outcome.PASS, SKIP_CODE: Outcome.SKIP}.get(code))
    elif code is None and options.on_timeout == "skip":
        return failure._replace(outcome=Outcome.SKIP)
    elif options.fail_on and _first_match(options.fail_on, output) is None:
        return failure._replace(outcome=Outcome.SKIP, unmatched=True)
    readings = tuple(_readings(options, output, needed=False))
    return failure._replace(numbers=readings if any(readings) else ())


def _number_to_follow(seconds: float, options: Options, output: Output) -> Amount:
    if options.measure:
        return measure(output, options.measure[0], NO_LIMIT, options.take).amount
    return Amount(exact(round(seconds, 6)), "s")


def _first_match(patterns: tuple[str, ...], output: Output) -> str | None:
    return next((match[0] for pattern in patterns for match in output.matches(pattern)), None)


def _readings(options: Options, output: Output, *, needed: bool) -> Iterator[Reading | None]:
    for pattern, limit in zip(options.measure, options.limits, strict=False):
        try:
            yield measure(output, pattern, limit, options.take)
        except InputError:
            if needed:
                raise
            yield None


def _is_failure(code: int, options: Options) -> bool:
    return code in options.fail_codes or code < 0 or 1 <= code < SKIP_CODE or 129 <= code <= 192


def judge_setup(code: int | None, output: Output) -> Observation | None:
    """None if the trial can go ahead."""
    if code is None:
        return no_result("--setup took longer than --hook-timeout")
    if code and _SUDO_REFUSED.search(output.tail()):
        return _NO_SUDO
    return Observation(Outcome.SKIP, Cause.SETUP_FAILED, code) if code else None
