"""Over random commit graphs, skips and kills, a boundary that is found is the true one."""

import random

import pytest

import histories
from eggsect.inputs.sources import GitRange
from eggsect.record.ledger import Ledger
from eggsect.record.observations import Cause, Observation, Outcome
from eggsect.record.options import Options
from eggsect.runner.disk import encoding
from eggsect.runner.git import commits
from eggsect.search.session import Session, Store


class Recorded(Store):
    def __init__(self):
        self.records = []

    def append(self, event):
        self.records.append(encoding.encode(event))


def search_with_kills(values, options, outcome_of, rng):
    """After a kill only the stored events are left, as after a real one."""
    store = Recorded()
    session = Session(Ledger(options), store, values)
    while indexes := session.next_round():
        begun = session.begin(indexes)
        rng.shuffle(begun)
        ending = rng.randrange(len(begun)) if rng.random() < 0.3 else len(begun)
        for begin in begun[:ending]:
            session.end(begin, Observation(outcome_of(begin.value), Cause.TOLD))
        if lost := begun[ending:]:
            session = Session(Ledger(options), store, values)
            for record in store.records:
                session.ledger.apply(encoding.decode(dict(record)))
            guilty = any(outcome_of(begin.value) is Outcome.FAIL for begin in lost)
            session.settle(rng.choice(["retry", "skip", *["fail"] * guilty]))
    return session.report()


@pytest.mark.parametrize("seed", range(10))
def test_found_is_the_true_boundary(tmp_path, seed):
    rng = random.Random(seed)
    parents, good = histories.forked(30, rng)
    hashes = histories.build(tmp_path, parents)
    values = commits.Commits(GitRange(str(tmp_path), hashes[good], hashes[-1], False))
    found = 0
    for _ in range(300):
        culprit = rng.randrange(len(parents))
        bad, skips = histories.descendants(parents, culprit), rng.sample(hashes, rng.randrange(6))

        def outcome_of(name, bad=bad, skips=skips):
            return Outcome(
                "skip" if name in skips else "fail" if hashes.index(name) in bad else "pass"
            )

        options = Options(eggs=rng.choice([1, 2, 3, None]), jobs=rng.choice([1, 1, 3]))
        report = search_with_kills(values, options, outcome_of, rng)
        assert report.failures <= (options.eggs or 99)
        if report.finding.status == "found":
            found += 1
            assert report.at(report.finding.first_fail) == hashes[culprit]
            assert outcome_of(report.at(report.finding.last_pass)) is Outcome.PASS
    assert found > 50
