"""All that a search knows: its options, its events, and what they add up to."""

from eggsect.record.events import (
    Amend,
    Begin,
    Bet,
    Cancel,
    End,
    Event,
    Finish,
    Programs,
    Ready,
    Recover,
    Recovered,
    Undo,
)
from eggsect.record.ledger import Cancelled, Ledger, Owed
from eggsect.record.limits import Limit, Reading, differ_in_unit
from eggsect.record.observations import (
    OPPOSITE,
    SKIP,
    SKIP_CODE,
    Cause,
    Observation,
    Outcome,
    by_numbers,
    no_result,
)
from eggsect.record.options import DECLARED, DEFAULTS, Options, flag, flags, options_among
from eggsect.record.tally import Tally, Tried, last_result
from eggsect.record.timings import Timings
