"""What the end of a command's run says about its value."""

from eggsect.runner.processes import describe_exit
from eggsect.runner.trials.base import Verdict
from eggsect.search.events import TIMED_OUT
from eggsect.search.options import Options
from eggsect.search.outcomes import Outcome

SKIP_CODE = 125


def judge(code: int | None, options: Options) -> Verdict:
    """`code` is None after a time-out."""
    if code is None:
        return Verdict(Outcome.FAIL, TIMED_OUT)
    detail = describe_exit(code)
    if code in options.fail_codes or code < 0 or 1 <= code < SKIP_CODE or 129 <= code <= 192:
        return Verdict(Outcome.FAIL, detail)
    if code in (0, SKIP_CODE):
        return Verdict(Outcome.SKIP if code else Outcome.PASS, detail)
    return Verdict(None, detail)


def exit_code(detail: str) -> int | None:
    """The exit code that a detail begins with."""
    word, _, rest = detail.partition(" ")
    digits = rest.replace(",", " ").partition(" ")[0]
    return int(digits) if word == "exit" and digits.isdigit() else None
