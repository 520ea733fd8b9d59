"""Which changes of a search's options could have changed how a trial came out."""

from collections.abc import Collection

from .observations import Cause, Observation, Outcome
from .options import Options

# These only say how to read a run's output, so its log is enough to apply new ones.
READING_RULES = {"measure", "take", "forbid", "fail_on"}
_CAUSES_OF_SKIPS = {Cause.SETUP_FAILED: {"setup"}, Cause.TIMED_OUT: {"timeout", "on_timeout"}}


def changed_rules(seen: Observation, then: Options, now: Options) -> set[str]:
    """The options by which a pass or a failure might come out otherwise `now`."""
    if seen.cause is Cause.TOLD or seen.outcome is Outcome.SKIP:
        return set()
    names = {"setup", "placeholder", "measure", "forbid"}
    if not all(reading.matches for reading in seen.numbers if reading):
        names.add("take")  # With no count, another match may have had another verdict.
    if _shares(then) != _shares(now):
        names.add("limits")
    if now.has_baseline and then.source and now.source and then.source.first != now.source.first:
        names.add("source")
    names |= (_of_a_pass if seen.outcome is Outcome.PASS else _of_a_failure)(seen, then, now)
    return {name for name in names if getattr(then, name) != getattr(now, name)}


def _shares(options: Options) -> dict[int, str]:
    return {place: limit.share_of for place, limit in enumerate(options.limits) if limit.share_of}


def _of_a_pass(seen: Observation, then: Options, now: Options) -> set[str]:
    names = set()
    if now.repeat > then.repeat:
        names.add("repeat")
    if now.timeout and (seen.seconds or 0) > now.timeout:
        names.add("timeout")
    return names


def _of_a_failure(seen: Observation, then: Options, now: Options) -> set[str]:
    names = {"fail_on"}
    if seen.cause is Cause.TIMED_OUT:
        names.add("on_timeout")
        if (now.timeout or 0) > (then.timeout or 0):
            names.add("timeout")
    return names


def was_skipped_by(seen: Observation, names: Collection[str]) -> bool:
    """Whether a trial was a skip because of one of these options."""
    causes = _CAUSES_OF_SKIPS.get(seen.cause, set()) | ({"fail_on"} if seen.unmatched else set())
    return seen.outcome is Outcome.SKIP and not causes.isdisjoint(names)
