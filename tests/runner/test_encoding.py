"""What a trial gave must come back whole from a journal."""

import json
from fractions import Fraction
from math import inf

import pytest

from eggsect.inputs.amounts import Amount
from eggsect.record.events import Cancel, Discount, End, Propose, Rejudge
from eggsect.record.limits import Limit, Reading
from eggsect.record.observations import Cause, Observation, Outcome, no_result
from eggsect.runner.disk.encoding import decode, encode

FAIL, PASS, SKIP = Outcome.FAIL, Outcome.PASS, Outcome.SKIP
OVER = Reading(Amount(Fraction("1.5"), "s"), Limit(Fraction(1), at_most=True))


def round_trip(event):
    """With its type, since named tuples of different types can be equal."""
    back = decode(json.loads(json.dumps(encode(event))))
    return type(back), back


@pytest.mark.parametrize(
    "seen",
    [
        Observation(PASS, Cause.EXITED, 0, seconds=0.5),
        Observation(FAIL, Cause.EXITED, -11, (OVER,), run=2),
        Observation(SKIP, Cause.TIMED_OUT, unmatched=True),
        Observation(SKIP, Cause.SETUP_FAILED, 2),
        Observation(FAIL, Cause.MEASURED, numbers=(OVER,), run=3),
        Observation(
            PASS,
            Cause.MEASURED,
            numbers=(Reading(Amount(Fraction(-3), ""), None, Fraction(2), "mV", 2),),
        ),
        Observation(PASS, Cause.MEASURED, numbers=(Reading(Amount(inf)),)),
        Observation(FAIL, Cause.NEVER_ENDED),
        Observation(FAIL, Cause.RETURNED),
        Observation(PASS, Cause.TOLD),
        Observation(FAIL, Cause.OTHER, note="raised MemoryError"),
        Observation(None, Cause.EXITED, 200),
        no_result("can't start (exit 1, measured 2: No such file)"),
    ],
)
def test_an_observation_comes_back_whole(seen):
    event = End(1, 1, 0, "5", seen, False) if seen.outcome else Cancel(1, seen)
    assert round_trip(event) == (type(event), event)
    if seen.outcome:
        assert round_trip(Rejudge(4, seen)) == (Rejudge, Rejudge(4, seen))


@pytest.mark.parametrize("trials", [(), (3,), (1, 2, 7)])
def test_a_discount_comes_back_whole(trials):
    assert round_trip(Discount(trials)) == (Discount, Discount(trials))


@pytest.mark.parametrize("event", [Propose("1800", "2000", 11), Propose(0, 0, 3, "all_pass")])
def test_a_proposal_comes_back_whole(event):
    assert round_trip(event) == (Propose, event)
