"""Made the data files in c6d7c70/, by running the release at that commit.

The data says what that release did, so don't record it again to make a test pass. To add cases:

    git worktree add ../release c6d7c70
    PYTHONPATH=../release/src:tests .venv/bin/python -m released.record_c6d7c70

searches.jsonl  a library search a line: the values asked for, by round, and the Result
commands.jsonl  some steps a line (see `driving.play_steps`), and what each of them gave
journals.jsonl  a format 2 journal a line, and the steps taken after a cut at each of `stops`

The tests compare only the keys that the data has. With a confidence, that is the answer and not
the runs that led to it. These faults of the release are left out, so that they can be corrected:

- a list is refused if its first line looks like a header;
- a journal that is cut between an `amend` and its `undo`s keeps the old skips;
- the warning about failures in a row is also given in Python, and for round limits;
- `run --continue` with the options from before an amendment reports the amended search;
- `log` still lists a trial as unfinished after a new `--fail-code` has given it a result;
- a flag may be given twice;
- measured numbers with units or commas, or fragments of numbers, may be misread;
- `--find-fix --confidence` goes wrong with few eggs on merges.
"""

import os
import random

import histories
from released import driving
from released.record_7710c5e import RECOVER, Rounds, journal_of, save, scratch

UP_TO_23 = "test {} -le 23"
RECEIVE = 'echo "{}" >> received; test "{}" = "$EGGSECT_VALUE" || exit 127; '
MEASURE = "--measure 'took (.+)'"
SQUARE = "echo took $((80 + {} * {} / 50))"
SETUP = "--setup 'case $EGGSECT_VALUE in 2[0-4]) exit 2;; esac'"
TWO_FAULTS = (
    "case {} in 2[3-5]) echo full; exit 1;; esac; test {} -le 23 || { echo crash; exit 1; }"
)
# A short time-out is only ever set for trials that hang, so a busy machine changes nothing.
HANGS = "test {} -le 5 || { test -s slow && exec sleep 60; exit 1; }"
SLOW, QUICK = {"write": {"slow": "yes"}}, {"write": {"slow": ""}}
ANSWER = ("status", "last_pass", "first_fail", "reason", "exit")
# Most steps leave these at their defaults, so only a case's last result repeats them.
QUIET = ("skipped", "conflict", "confidence", "recommended", "reason", "worktree")


def pinned(seen):
    kept = driving.unworded(seen)
    if any("in a row" in warning for warning in seen.get("warnings", ())):
        del kept["warnings"]
    if any(trial[0] == end[0] for trial in seen.get("unfinished", ()) for end in seen["history"]):
        del kept["unfinished"]
    return kept


def random_search(rng, advice):
    count = rng.choice([2, 10, 36, 100, 100, 500, 4096, 10**6])
    kind = rng.choice(["range", "range", "range", "open", "decimal", "list"])
    start, step = rng.choice([0, 1, 1, -50]), rng.choice([1, 1, 8, -3])
    count = min(count, 500) if kind == "list" else count
    values = {
        "range": ["range", start, start + count * step, step],
        "open": ["Steps", start, None, abs(step)],
        "decimal": ["Steps", "0.5", f"{0.5 + (count - 1) * 0.25:.2f}", "0.25"],
        "list": ["list", count],
    }[kind]
    boundary = rng.choice([0, count, *(rng.randint(1, count) for _ in range(12))])
    options = {"eggs": rng.choice([None, None, 1, 2, 2, 3, 3, 4, 6])}
    if (draw := rng.random()) < 0.25:
        options[rng.choice(["pass_cost", "fail_cost"])] = rng.choice([2, 10, 2.5])
    elif draw < 0.45:
        options["jobs"] = rng.choice([2, 3, 4])
    case = {"values": values, "options": options, "boundary": boundary}
    if "ratio" in advice:
        ends = [[100, 10**6], [1, 4096], [5000, 10], [1, None], ["0.001", "10"]]
        first, last = rng.choice(ends)
        case["values"] = ["ratio", first, last, rng.choice([2, 10, "1.05", "1.5"])]
        case["boundary"] = rng.randint(1, 9 if last == "10" else 4000)
        return case
    if "guess" in advice:
        off = rng.choice([0, 0, 1, -1, 5, -5, rng.randint(-count, count)])
        position = min(max(boundary - 1 + off, 0), count - 1)
        options["guess"] = driving.plain(driving.Subject(case).values[position])
    if "curve" in advice:
        case["curve"] = rng.choice(list(driving.CURVES))
        limit = driving.CURVES[case["curve"]](max(boundary - 1, 0))
        options |= rng.choice([{"at_most": limit}, {"at_least": -limit}])
        case["boundary"] = rng.choice([10**30, 10**30, boundary + count // 10, boundary // 2])
    if rng.random() < 0.12:
        low = max(0, boundary + rng.randint(-6, 1))
        case["skips"] = [[low, low + rng.randint(1, 4)]]
    return case


def searches():
    rng = random.Random(2)
    for advice, count in [("guess", 60), ("curve", 50), ("guess curve", 12), ("ratio", 18)]:
        while count:
            case = random_search(rng, advice)
            # Long searches would swell the file, and show nothing more.
            trial = driving.AdvisedSubject(case)
            trial.find(max_trials=26)
            if len(trial.asked) >= 22:
                continue
            count -= 1
            subject, rounds = driving.AdvisedSubject(case), Rounds()
            result = pinned(subject.find(executor=rounds))
            del result["confidence"]
            if "jobs" in case["options"]:
                case["round_sizes"] = rounds.sizes
            elif "warnings" not in pinned(driving.AdvisedSubject(case).search()):
                result.pop("warnings", None)
            if "jobs" in case["options"] or count % 6:
                del result["history"]
            yield case | {"asked": subject.asked, "result": result}
    for values, boundary, more in [
        (["range", 1, 101, 1], 40, {}),
        (["range", 1, 37, 1], 23, {"eggs": 6, "confidence": 0.99}),
        (["list", 20], 7, {"guess": "v12"}),
        (["Steps", 1, None, 1], 50, {}),
        (["range", 1, 21, 1], 0, {}),
        (["range", 1, 21, 1], 20, {}),
    ]:
        case = {"values": values, "options": {"confidence": 0.95} | more, "boundary": boundary}
        yield case | {"bounds": driving.AdvisedSubject(case).find()["fields"][:3], "result": {}}


def played(case, stop=None):
    steps = (stop or case)["steps"]
    with scratch() as folder:
        seen = list(map(pinned, driving.play_steps(folder, case, stop)))
    last = max(n for n, step in enumerate(steps) if step != "log")
    for n, (step, its) in enumerate(zip(steps, seen, strict=True)):
        keys = [key for key in its if key not in QUIET or its[key] or (n == last and not stop)]
        if case.get("answer_only"):
            keys = ["exit"] if step == "status" else ANSWER
        elif step == "log" and n:
            keys = ["history", "unfinished", "exit"]
        elif its.get("exit") == 2:
            keys = ["exit", "tried"]
        seen[n] = {key: item for key, item in its.items() if key in keys}
    return seen


def case(name, script, *steps, **more):
    return {"name": name, "script": script, "steps": steps, **more}


def advice():
    for flags in [
        "--range 1..4096 --guess 23",
        "--range 1..100 --guess 30 --eggs 3",
        "--range 1..100 --guess 20 --fail-cost 10",
        "--range 1..100 --guess 25 --jobs 3",
        "--range 1.. --guess 21",
        "--range 0..100 --step 5 --guess 22",
    ]:
        yield case(flags, UP_TO_23, f"run {flags}")
    at_most = f"run --range 1..4096 {MEASURE} --at-most 2000"
    yield case("at most", SQUARE, at_most, "log")
    yield case("at most, with eggs and a guess", SQUARE, f"{at_most} --eggs 4 --guess 280")
    yield case("the last match counts", f"echo took 1; {SQUARE}", at_most)
    yield case("failures with no number", f"test {{}} -le 250 && {SQUARE}", at_most, "log")
    yield case("failures with a number", f"{SQUARE}; test {{}} -le 305", at_most, "log")
    yield case("a pass with no number", "true {}", at_most)
    at_least = f"run --range 1..200 {MEASURE} --at-least 59.5"
    yield case("at least", "echo took $((6000 / {})).25", at_least, "log")


def notations():
    digits = "test $(echo {} | tr -dc 0-9) -le "
    for flags, script in [
        ("100..10^6 --step 5% --eggs 3 --margin 10%", "test {} -le 31000"),
        ("1.. --step x2", "test {} -le 100"),
        ("1000..10 --step 25% --margin 20%", "test {} -ge 70"),
        ("512M..64G --step 64M --margin 10%", digits + "3000"),
        ("512M..64G --step x2", digits + "3000"),
        ("1KiB..1MiB --step 64KiB", digits + "300"),
        ("1MB..1GB --step 50MB", digits + "300"),
        ("100ms..5s --step 50ms --guess 1s", digits + "1200"),
        ("100ms..5s --step 10%", digits + "1200"),
        ("30s..1h --step 5m", digits + "1200"),
        ("0x100..0xffff --step 0x100 --margin 25%", "test $(({})) -le 5000"),
        ("0x00..0xFF --step 16", "test $(({})) -le 100"),
        ("2024-01-01..2024-06-30 --step 2w", digits + "20240310"),
        ("2024-02-20..2024-03-10", digits + "20240229"),
        ("1.20..0.80 --step 0.025 --margin 5%", "test $(echo {} | tr -d .) -ge 930"),
    ]:
        yield case(flags, RECEIVE + script, f"run --range {flags}")
    yield case("a margin with no room", UP_TO_23, "run --range 22..30 --margin 50%")


def lists():
    for name, text, flags, failing in [
        ("lines", "# A note\n\n10\n20\n\n30\n40\n50\n", "--margin 25%", "50"),
        ("lines with spaces", "-O0 -g\r\n-O1 -g\r\n-O2 -g\r\n-O3 -g\r\n", "", "-O[23]*"),
        ("a JSON array", '["a", "b", "c", "d", "e"]', "--guess b", "[c-e]"),
        ("commas", "1, 2, 4, 8, 16\n", "", "8|16"),
        ("spaces", "1 2 4 8 16\n", "", "8|16"),
        ("pip", "pkg (2.1)\nAvailable versions: 2.1, 2.0, 1.10, 1.9\n", "--sort", "2.*"),
        ("unsorted versions", "v1.1\nv1.10\nv1.2\nv1.9\n", "", "v1.9"),
        ("sorted versions", "v1.1\nv1.10\nv1.2\nv1.9\nv1.10rc1\n", "--sort", "v1.10*"),
        ("sorted numbers", "100\n9\n-3\n25\n1000\n", "--sort", "100*"),
        ("sorted sizes", "1G\n512M\n64K\n2G\n", "--sort", "*G"),
        ("sorted times", "2h\n90s\n250ms\n5s\n", "--sort", "90s|2h"),
        ("sorted dates", "2024-03-01\n2023-12-31\n2024-01-15\n", "--sort", "2024*"),
        ("UTF-16", "1\r\n2\r\n3\r\n4\r\n", "", "4"),
    ]:
        write = {"write": {"list": text}} | ({"encoding": name} if "UTF" in name else {})
        script = f'{RECEIVE}case "{{}}" in {failing}) exit 1;; esac'
        yield case(f"list: {name}", script, write, f"run --values list {flags}")


def fixed_by(parents, fix):
    return driving.commit_script(parents, fix).replace("exit 1;;", "exit 0;;") + "; exit 1"


def commits():
    touched = {"net/a": [2, 5, 9, 10, 14, 17, 21], "doc/b": [3, 12, 19]}
    shapes = {"linear": histories.linear(24), "merges": histories.merged(24, random.Random(3))}
    for shape, parents in shapes.items():
        for flags in ["--find-fix", "--find-fix --eggs 3", "--path net", "--guess main~4"]:
            script = (fixed_by if "fix" in flags else driving.commit_script)(parents, 13)
            more = {"parents": parents} | ({"touched": touched} if "path" in flags else {})
            yield case(f"{shape}: {flags}", script, f"run --git good..main {flags}", **more)
    script = "read n < n; echo took $((n < 9 ? 100 : 170))"
    run = f"run --git good..main {MEASURE} --at-most 120"
    yield case("linear: --measure", script, run, parents=shapes["linear"])


def failures():
    run = "run --range 1..36"
    yield case("--fail-on", TWO_FAULTS, f"{run} --fail-on ^crash$ {RECOVER}", "log")
    yield case("--fail-on never matches", UP_TO_23, "run --range 22..25 --fail-on crash")
    for choice in ("fail", "skip"):
        steps = [SLOW, "run --range 1..7 --max-trials 1"]
        steps += [f"resume --timeout 50ms --on-timeout {choice} --max-trials 2", QUICK]
        steps += ["resume --timeout 10m --max-trials 9", "log"]
        yield case(f"--on-timeout {choice}", HANGS, *steps)
    script = "test {} -le 23 || kill -TERM $$"
    yield case("--repeat and a signal", script, f"{run} --repeat 2", "log")
    yield case("--placeholder", "test @@ -le 23 -a {} != x", f"{run} --placeholder @@")


def amendments():
    run = "run --range 1..36"
    for name, script, *steps in [
        ("a wider range", UP_TO_23, "run --range 1..16", "resume --range 1..64"),
        ("an open range", UP_TO_23, "run --range 1..16", "resume --range 1.."),
        ("a finer step", UP_TO_23, "run --range 0..100 --step 10", "resume --step 3", "log"),
        ("exact steps", UP_TO_23, "run --range 1..999 --step x2", "resume --step 1 --margin 10%"),
        (
            "more eggs",
            UP_TO_23,
            *("run --range 1..99 --eggs 2 --max-trials 3", "resume --eggs 5 --max-trials 30"),
        ),
        ("refusals", UP_TO_23, run, "resume --range 1..20", "resume --eggs 1", "status"),
        (
            "a new limit",
            SQUARE,
            f"run --range 1..4096 {MEASURE} --at-most 2000 --max-trials 2",
            *("resume --at-most 10^6", "resume --at-most 2100 --max-trials 30", "log"),
        ),
        ("a new --setup", UP_TO_23, f"{run} {SETUP}", "resume --setup true", "log"),
        ("a new --fail-on", TWO_FAULTS, f"{run} --fail-on crash", "resume --fail-on 'crash|full'"),
        (
            "a new --fail-code",
            "test {} -le 23 || exit $(({} > 25 ? 255 : 200))",
            *(run, "log", "resume --fail-code 255", "resume --fail-code 200", "log"),
        ),
        (
            "a longer list",
            UP_TO_23,
            *({"write": {"a": "5\n10\n20\n", "b": "5\n10\n15\n20\n25\n30\n"}}, "run --values a"),
            "resume --values b",
        ),
    ]:
        yield case(f"resume: {name}", script, *steps)
    go_on = f"{run} --eggs 3 --continue"
    steps = [f"{go_on} --max-trials 2", f"{go_on} --max-trials 30", f"{go_on} --max-trials 30"]
    yield case("--continue", UP_TO_23, *steps, "run --range 1..37 --continue", "status")
    steps = [go_on, {"cut": 3}, go_on, f"{go_on} --on-crash retry"]
    yield case("--continue after a crash", UP_TO_23, *steps)
    steps = ["start --range 1G..8G --step 1G --guess 3G --margin 30%", "pass", "skip", "undo"]
    yield case("by hand", None, *steps, "fail 4G", "log")


KEPT = {"values": ["range", 1, 101, 1], "options": {"eggs": 3}, "boundary": 23}
KEPT_CURVE = {"values": ["list", 60], "options": {"at_most": 250}, "boundary": 45, "curve": "line"}


def kept():
    find = {"find": {}}
    for choice in ("fail", "retry", "skip"):
        steps = [{"find": {"max_trials": 3}}, {"cut": 1}, find]
        steps += [{"find": {"on_crash": choice, "max_trials": 30}}]
        yield case(f"find: a crash, {choice}", None, *steps, search=KEPT)
    steps = [find | {"raises": 3}, "status", find, find, {"find": {"eggs": 4}}, "log"]
    yield case("find: an exception", None, *steps, search=KEPT_CURVE)


def confident():
    for name, *steps in [
        ("--confidence", "run --range 1..36 --confidence 95"),
        ("a confidence added", "run --range 1..36", "resume --confidence 0.9"),
    ]:
        yield case(name, UP_TO_23, *steps, answer_only=True)


def commands():
    for group in (advice, notations, lists, commits, failures, amendments, kept, confident):
        for each in group():
            yield each | {"seen": played(each)}


def journal(made, *stops):
    """The journal of the case `made`, with what follows a cut at each of `stops`.

    A stop is the record to cut after, as its event and then any part of its detail; and the steps
    that follow. "last" is the last record, and "rebooted" may come before either.
    """
    with scratch() as folder:
        driving.play_steps(folder, made)
        records = journal_of(folder)
    assert records[0]["format"] == 2, made["name"]
    made = {key: item for key, item in made.items() if key not in ("steps", "script")}
    made |= {"journal": records, "stops": []}
    for name, *steps in stops:
        event, _, detail = name.removeprefix("rebooted ").partition(" ")
        places = (
            n
            for n, record in enumerate(records, 1)
            if record["event"] == event and detail in record.get("detail", "")
        )
        lines = len(records) if event == "last" else next(places)
        while lines < len(records) and records[lines]["event"] == "undo" == event:
            lines += 1
        assert event != "amend" or records[lines]["event"] != "undo"
        words = next((step for step in steps if step not in ("status", "log")), steps[0])
        stop = {"name": f"{name}, {words}" if isinstance(words, str) else name, "lines": lines}
        stop |= {"rebooted": name.startswith("rebooted"), "steps": steps}
        made["stops"].append(stop | {"seen": played(made, stop)})
    return made


def journals():
    run = "run --range 1..36 --margin 10%"
    yield journal(
        case("hooks", UP_TO_23, f"{run} --guess 25 --setup true {RECOVER} --hook-timeout 10m"),
        ("search", "status", "resume"),
        ("rebooted begin", "status", "log", "resume", "resume --on-crash retry"),
        ("begin", "resume --on-crash skip"),
        ("ready", "resume --on-crash fail"),
        ("end exit 1", "status", "resume"),
        ("recover", "resume"),
        ("rebooted recover", "resume"),
        ("recovered", "resume"),
        ("last", "resume", "log"),
    )
    script = "case {} in 18) exit 125;; 2[4-5]) kill -KILL $$;; 2[6-9]|3?) exit 255;; esac"
    yield journal(
        case("codes", script, run, "resume --fail-code 255"),
        ("end exit 125", "resume --fail-code 255"),
        ("cancel", "log", "resume --fail-code 255"),
        ("cancel", "fail", "resume --fail-code 255"),
        ("amend", "resume"),
        ("end signal 9", "resume", "log"),
    )
    steps = [f"{run} --max-trials 2", {"cut": 1}, "resume --on-crash fail", "pass 20", "undo"]
    steps += [f"resume --max-trials 3 {RECOVER}", "fail 24", "resume --max-trials 30"]
    yield journal(
        case("crash and hand", UP_TO_23, *steps),
        ("end never ended", "status", "resume --max-trials 30"),
        ("end by hand", "resume --max-trials 30"),
        ("undo", "status", "resume --max-trials 30"),
        ("last", "resume --fail-on other", "log"),
    )
    steps = ["run --range 22..25 --margin 1%", {"cut": 1}, "resume --on-crash fail"]
    yield journal(case("blamed crash", UP_TO_23, *steps), ("last", "status"))
    for choice in ("fail", "skip"):
        steps = [SLOW, "run --range 1..7 --margin 20% --max-trials 1"]
        steps += [f"resume --timeout 50ms --on-timeout {choice} --max-trials 2"]
        yield journal(
            case(f"time-outs {choice}", HANGS, *steps),
            ("end timed out", "resume --timeout 10m --max-trials 9", "log"),
        )
    yield journal(
        case("set-up", UP_TO_23, f"run --range 18..26 --margin 10% {SETUP}", "resume --setup true"),
        ("end --setup ended with", "log", "resume"),
        ("end --setup ended with", "resume --setup :"),
        ("undo", "status", "resume"),
    )
    yield journal(
        case("--fail-on", TWO_FAULTS, f"run --range 20..28 --fail-on crash {RECOVER}"),
        ("end --fail-on", "log", "resume"),
        ("last", "status", "resume --fail-on 'crash|full'"),
    )
    script = f"{SQUARE}; test {{}} -le 2000"
    yield journal(
        case("measured", script, f"run --range 1..4096 {MEASURE} --at-most 2000"),
        ("end exit 1, measured", "resume"),
        ("end measured 21051, over", "resume --at-most 2100"),
        ("last", "log", "resume --at-most 100", "resume --at-most 1995"),
    )
    script = f"{RECEIVE}v={{}}; test ${{v%M}} -le 3000"
    yield journal(
        case("sizes", script, "run --range 512M..64G --step x2", "resume --step 300M"),
        ("end", "resume"),
        ("amend", "status", "resume"),
    )
    steps = ["run --range 1..60 --jobs 3 --eggs 5 --margin 10% --max-trials 3", {"cut": 3}]
    yield journal(
        case("jobs", UP_TO_23, *steps, "resume --on-crash fail"),
        ("last", "status", "resume --max-trials 30"),
    )
    parents = histories.merged(14, random.Random(3))
    git = {"parents": parents, "touched": {"net/a": [2, 4, 6, 9, 11]}}
    yield journal(
        case("--find-fix", fixed_by(parents, 6), "run --git good..main --find-fix", **git),
        ("rebooted begin", "resume --on-crash retry"),
        ("last", "status"),
    )
    yield journal(
        case("--path", driving.commit_script(parents, 6), "run --git good..main --path net", **git),
        ("end", "resume"),
    )
    for name, search in [("find", KEPT), ("find with a limit", KEPT_CURVE)]:
        yield journal(
            case(name, None, {"find": {}, "raises": 3}, {"find": {}}, search=search),
            ("begin", {"find": {}}, {"find": {"on_crash": "retry"}}),
            ("cancel", "status", {"find": {}}),
            ("last", {"find": {}}),
        )
    yield journal(
        case("--confidence", "test {} -le 5", "run --range 1..8 --confidence 90", answer_only=True),
        ("begin", "resume --on-crash retry"),
        ("end exit 1", "status", "resume"),
        ("last", "status", "resume"),
    )


if __name__ == "__main__":
    # A journal keeps the PATH, so it must be one that every machine has.
    os.environ["PATH"] = "/bin:/usr/bin"
    save("c6d7c70/searches.jsonl", searches())
    save("c6d7c70/commands.jsonl", commands())
    save("c6d7c70/journals.jsonl", journals())
