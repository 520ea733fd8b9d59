"""Made the data files in 7710c5e/, by running the release at that commit.

The data says what that release did, so don't record it again to make a test pass. To add cases:

    git worktree add ../release 7710c5e
    PYTHONPATH=../release/src:tests .venv/bin/python -m released.record_7710c5e

searches.jsonl   a library search a line: the values asked for, by round, and the Result's fields
histories.jsonl  a `run --git` a line: the commits tried, by round, and the JSON
journals.jsonl   a journal a line, and what became of it when it was cut short at each of `stops`

A journal is only appended to, and synced at each line, so its first lines are just what a crash
there leaves. Its folder and boot id are placeholders, and so its checksums are left out.
"""

import json
import random
import tempfile
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

import histories
from released import driving

RECOVER = "--recover 'echo $EGGSECT_VALUE >> recovered'"
UP_TO_23 = "test {} -le 23"
WITH_SKIPS = "case {} in 1[4-9]|20) exit 125;; esac; test {} -le 23"


class Rounds(Executor):
    """Counts each round's trials: the release submits them all before it reads any result."""

    def __init__(self):
        self.sizes, self._open = [], False

    def submit(self, function, /, *args):
        if not self._open:
            self.sizes.append(0)
        self._open = True
        self.sizes[-1] += 1
        future, result = Future(), function(*args)
        future.set_result(result)

        def read():
            self._open = False
            return result

        future.result = read
        return future


def random_values(rng):
    """A case's `values`, and how many there are or, if they never end, how many matter."""
    count = rng.choice([1, 2, 3, 10, 36, 36, 100, 100, 500, 4096, 10**6, 10**20])
    kind = rng.choice(["range", "range", "range", "open", "open", "decimal", "list"])
    start, step = rng.choice([0, 1, 1, -50]), rng.choice([1, 1, 1, 8, -3])
    if kind == "range":
        return ["range", start, start + count * step, step], count
    count = min(count, 10**6)
    if kind == "open":
        ends = rng.choice([[start, None, abs(step)]] * 3 + [["0.5", None, "0.25"]])
        return ["Steps", *ends], count
    if kind == "list":
        return ["list", min(count, 500)], min(count, 500)
    # The last step is short, or falls on the stop.
    stop = Decimal("0.5") + rng.choice([1, -1]) * (count * Decimal("0.025") - Decimal("0.01"))
    stop = rng.choice([stop, Decimal("0.5") + (count - 1) * Decimal("0.025")])
    return ["Steps", "0.5", str(stop), "0.025"], count


def random_search(rng):
    values, count = random_values(rng)
    boundary = rng.choice([0, count, *(rng.randint(0, count) for _ in range(8))])
    options = {"eggs": rng.choice([None, None, 1, 2, 2, 3, 3, 4, 6, 12])}
    if rng.random() < 0.35:
        options[rng.choice(["pass_cost", "fail_cost"])] = rng.choice([2, 3, 10, 60, 2.5, 0.1])
    if rng.random() < 0.3:
        options["jobs"] = rng.choice([2, 3, 4, 8])
    if rng.random() < 0.12:
        options["max_trials"] = rng.randint(1, 9)
    case = {"values": values, "options": options, "boundary": boundary}
    if (draw := rng.random()) < 0.2:
        low = rng.randrange(count)
        case["skips"] = [[low, low + rng.randint(2, max(2, count // 3))]]
    elif draw < 0.4:
        # Values picked at random would seldom be asked for, so skip some that are.
        case["skips"] = []
        for _ in range(rng.randint(1, 4)):
            subject = driving.Subject(case | {"options": {"eggs": options["eggs"]}})
            subject.find(max_trials=12)
            position = int(subject.position(rng.choice(subject.asked)))
            case["skips"].append([position, position + 1])
    elif draw < 0.6 and values[0] == "range" and "jobs" not in options:
        case["told"] = [range(*values[1:])[rng.randrange(count)]]
    return case


def recorded_search(case):
    subject, rounds = driving.Subject(case), Rounds()
    result = subject.search() if "told" in case else subject.find(executor=rounds)
    sizes = {"round_sizes": rounds.sizes} if "jobs" in case["options"] else {}
    return case | {"asked": subject.asked, "result": result} | sizes


def searches():
    rng, kept = random.Random(1), 0
    while kept < 400:
        case = random_search(rng)
        # Long searches would swell the file, and show nothing more.
        trial = driving.Subject(case | {"options": case["options"] | {"max_trials": 41}})
        trial.search() if "told" in case else trial.find()
        if len(trial.asked) < 40:
            kept += 1
            yield recorded_search(case)
    # The default limit on an open range, and more skips than are taken for a stretch.
    yield recorded_search(
        {"values": ["Steps", 0, None, 1], "options": {"eggs": 1}, "boundary": 999}
    )
    yield recorded_search(
        {"values": ["range", 0, 400, 1], "options": {}, "boundary": 200, "skips": [[50, 350]]}
    )


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as name:
        yield Path(name).resolve()


def merge_histories():
    flags = ["", "--eggs 2", "--eggs 3 --fail-cost 5", "--eggs 4 --jobs 3", "--jobs 2"]
    flags += ["--first-parent", "--first-parent --eggs 3 --jobs 2"]
    for seed, (skipping, own) in enumerate((s, own) for s in (False, True) for own in flags):
        rng = random.Random(seed)
        case = {"flags": own, "parents": histories.merged(60, rng)}
        case |= {"culprit": rng.randint(8, 55), "skips": []}
        if skipping:
            with scratch() as folder:
                first, second, *_ = driving.play_history(folder, case)["tried"]
            case["skips"] = sorted({*range(max(1, first[0] - 1), first[0] + 3), second[-1]})
        with scratch() as folder:
            yield case | driving.play_history(folder, case)


def journal_of(folder):
    records = driving.read_journal(folder)
    assert driving.sealed(records) == (folder / driving.JOURNAL).read_text()
    text = json.dumps(records).replace(str(folder), "<folder>")
    return json.loads(text.replace(driving.this_boot(), "<boot>"))


def with_stops(case, stops):
    """Each of `stops` is a name, a number of lines, resume's flags, and whether it rebooted."""
    case["stops"] = []
    for name, lines, flags, rebooted in [*stops, ("finished", len(case["journal"]), "", False)]:
        stop = {"name": name, "lines": lines, "flags": flags, "rebooted": rebooted}
        with scratch() as folder:
            case["stops"].append(stop | {"seen": driving.play_journal(folder, case, stop)})
    return case


def run_journal(name, flags, script, **case):
    with scratch() as folder:
        if case:
            histories.build(folder, case["parents"])
        driving.state(folder, f"run {flags}", "--", "sh", "-c", script)
        journal = journal_of(folder)

    def after(event, **keys):
        wanted = {"event": event, **keys}.items()
        return [n for n, record in enumerate(journal, 1) if record.items() >= wanted]

    begun = after("begin", round=2 if "--jobs" not in flags else 1)[-1]
    stops = [("not begun", 1, "", False), ("undecided", begun, "", True)]
    stops += [(f"crash, {c}", begun, f"--on-crash {c}", True) for c in ("fail", "retry", "skip")]
    if "--jobs" in flags:
        stops += [
            (f"mid-round, {c}", begun + 1, f"--on-crash {c}", True) for c in ("fail", "retry")
        ]
        stops += [("round partly begun", begun - 1, "--on-crash retry", False)]
    if "--setup" in flags:
        stops += [("set up", after("ready")[1], "--on-crash fail", False)]
    if "--recover" in flags:
        owing, recovering = after("recover")[0] - 1, after("recover")[0]
        stops += [("owing a recovery", owing, "", False)]
        stops += [("owing the last recovery", after("recover")[-1] - 1, "", True)]
        stops += [
            ("mid-recovery", recovering, "", False),
            ("recovery rebooted", recovering, "", True),
        ]
    if "--max-trials" in flags:
        stops += [("limit raised", len(journal), "--max-trials 50", False)]
    return with_stops({"name": name, **case, "journal": journal}, stops)


def hand_journal(name, flags, answers_for, **case):
    with scratch() as folder:
        answers = answers_for(histories.build(folder, case["parents"]) if case else None)
        first = driving.state(folder, f"start {flags}")["next"]
        driving.state(folder, "fail" if answers[first] == "pass" else "pass")
        now = driving.state(folder, "undo")
        while now["next"] is not None:
            now = driving.state(folder, answers[now["next"]])
        case |= {"answers": answers, "journal": journal_of(folder)}
    stops = [("not begun", 1, "", False), ("undone", 3, "", False), ("midway", 5, "", False)]
    return with_stops({"name": name, **case}, stops)


def journals():
    parents = histories.merged(14, random.Random(3))
    script, bad = driving.commit_script(parents, 6), histories.descendants(parents, 6)
    yield run_journal("range", f"--range 1..36 --eggs 3 --setup true {RECOVER}", UP_TO_23)
    yield run_journal("costs and skips", "--range 1..50 --eggs 3 --fail-cost 4", WITH_SKIPS)
    yield run_journal("open", "--range 1.. --eggs 3 --max-trials 4", UP_TO_23)
    yield run_journal("jobs", f"--range 1..60 --eggs 5 --jobs 3 {RECOVER}", UP_TO_23)
    yield run_journal("git", "--git good..main --eggs 2", script, parents=parents)
    yield hand_journal(
        "by hand",
        "--range 1..20 --eggs 2",
        lambda _: {str(n): "skip" if n == 11 else "pass" if n < 14 else "fail" for n in range(21)},
    )
    yield hand_journal(
        "git by hand",
        "--git good..main --eggs 3",
        lambda hashes: {name: "fail" if n in bad else "pass" for n, name in enumerate(hashes)},
        parents=parents,
    )


def save(name, cases):
    lines = [json.dumps(case, separators=(",", ":"), default=str) + "\n" for case in cases]
    (driving.HERE / name).write_text("".join(lines))


if __name__ == "__main__":
    save("7710c5e/searches.jsonl", searches())
    save("7710c5e/histories.jsonl", merge_histories())
    save("7710c5e/journals.jsonl", journals())
