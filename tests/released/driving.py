"""Driving eggsect from outside: its public names, its command, and its journal's format.

Both the recorders and the tests play their cases through here, so that they can't drift apart.
"""

import io
import json
import shlex
import zlib
from contextlib import chdir, redirect_stderr, redirect_stdout
from decimal import Decimal
from itertools import groupby, islice
from math import isqrt
from pathlib import Path
from typing import NamedTuple

import eggsect
import histories
from eggsect.cli import main

HERE = Path(__file__).parent
JOURNAL = ".eggsect/journal.jsonl"
RESULT_FIELDS = (
    *("status", "last_pass", "first_fail"),
    *("trials", "failures", "rounds", "skipped", "conflict"),
)
ANOTHER_BOOT = "00000000-0000-4000-8000-000000000000"
LOG_FIELDS = ("trial", "round", "value", "outcome", "measured", "detail")
CURVES = {
    "line": lambda n: 150 + 3 * n,
    "square": lambda n: 80 + n * n // 50,
    "root": lambda n: isqrt(10_000 * n),
    "stairs": lambda n: 100 * (n // 16),
    "noisy": lambda n: 10 * n + n * 7919 % 10,
    "quarters": lambda n: n / 4,
}


def load(name):
    return [json.loads(line) for line in (HERE / name).read_text().splitlines()]


def plain(data):
    """As it would come back from a data file: tuples as lists, and decimals as their text."""
    return json.loads(json.dumps(data, default=str))


def as_released(now, then):
    """`now`, without the JSON keys that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_released(item, then[key]) for key, item in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return now


def in_rounds(asked, sizes):
    """Within a round, the order is up to the threads. Anything left over comes last."""
    rest = iter(asked)
    return [sorted(islice(rest, size)) for size in sizes] + list(rest)


class Done(NamedTuple):
    code: int
    out: str
    err: str


def command(folder, words, *more):
    """The command, in this process. `words` is split as by a shell; `more` is passed as it is."""
    with chdir(folder), redirect_stdout(io.StringIO()) as out:
        with redirect_stderr(io.StringIO()) as err:
            code = main([*shlex.split(words), *more])
        return Done(code, out.getvalue(), err.getvalue())


def state(folder, words, *more):
    """A command's JSON, with its exit code."""
    done = command(folder, f"{words} --json", *more)
    assert done.out, done.err
    return json.loads(done.out.replace(str(folder), "<folder>")) | {"exit": done.code}


def read_journal(folder):
    records = [json.loads(line) for line in (folder / JOURNAL).read_text().splitlines()]
    return [{key: item for key, item in record.items() if key != "crc"} for record in records]


def sealed(records):
    """The text of a journal, by the rule in docs/maintaining.md."""
    crc, lines = 0, []
    for text in map(json.dumps, records):
        crc = zlib.crc32(text.encode(), crc)
        lines.append(f'{text[:-1]}, "crc": {crc}}}\n')
    return "".join(lines)


def write_journal(folder, records):
    path = folder / JOURNAL
    path.parent.mkdir(exist_ok=True)
    path.touch(0o600)
    path.write_text(sealed(records))


def events(records, name):
    return [record for record in records if record["event"] == name]


def rounds_begun(records):
    rounds = groupby(events(records, "begin"), lambda begun: begun["round"])
    return [sorted(begun["value"] for begun in trials) for _, trials in rounds]


def this_boot():
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()


class Subject:
    """The values of a library case, and a test that notes what it is asked.

    `boundary` is the position of the first failure, and each of `skips` a half-open stretch.
    """

    def __init__(self, case):
        self._case, self.asked = case, []
        kind, *ends = case["values"]
        if kind == "list":
            # Falling labels, so that nothing can pass by sorting or comparing the values.
            self.values = [f"v{number}" for number in range(*ends, 0, -1)]
            self.position = self.values.index
            return
        start, stop, step = (Decimal(end) if isinstance(end, str) else end for end in ends)
        self.values = (range if kind == "range" else eggsect.Steps)(start, stop, step)
        self.position = lambda value: (value - start) // step

    def answer(self, value):
        position = self.position(value)
        if any(low <= position < high for low, high in self._case.get("skips", ())):
            return eggsect.SKIP
        return position < self._case["boundary"]

    def __call__(self, value):
        self.asked.append(value)
        return self.answer(value)

    def find(self, **more):
        return self.fields(eggsect.find(self, self.values, **self._case["options"], **more))

    def search(self):
        search = eggsect.Search(self.values, **self._case["options"])
        for value in self._case.get("told", ()):
            search.tell(value, self.answer(value))
        while not search.done:
            value = search.ask()
            search.tell(value, self(value))
        return self.fields(search.result)

    def fields(self, result):
        return plain([getattr(result, name) for name in RESULT_FIELDS])


class AdvisedSubject(Subject):
    """A `Subject` that may also have relative steps, a guess, or a `curve` to measure.

    With relative steps, a value's position is its distance from the start. With a curve, the
    positions from `boundary` on fail without giving a number.
    """

    def __init__(self, case):
        kind, start, *ends = case["values"]
        options = dict(case["options"])
        if "guess" in options and isinstance(start, str):
            options["guess"] = Decimal(options["guess"])
        case = case | {"options": options}
        if kind != "ratio":
            super().__init__(case)
            return
        self._case, self.asked = case, []
        start, stop, ratio = (Decimal(it) if isinstance(it, str) else it for it in (start, *ends))
        self.values = eggsect.Steps(start, stop, ratio=ratio)
        self.position = lambda value: abs(value - start)

    def answer(self, value):
        answer = super().answer(value)
        if answer is not True or "curve" not in self._case:
            return answer
        number = CURVES[self._case["curve"]](int(self.position(value)))
        return -number if "at_least" in self._case["options"] else number

    def fields(self, result):
        history = [
            [
                trial.value,
                "skip" if trial.outcome is eggsect.SKIP else trial.outcome,
                trial.measured,
            ]
            for trial in result.history
        ]
        more = {name: getattr(result, name) for name in ("reason", "warnings", "confidence")}
        return plain({"fields": super().fields(result), "history": history} | more)


def play_history(folder, case):
    """The commits that `run --git` tries and names, each by its number."""
    hashes = histories.build(folder, case["parents"])
    script = commit_script(case["parents"], case["culprit"], case["skips"])
    result = state(folder, f"run --git good..main {case['flags']}", "--", "sh", "-c", script)
    if "--jobs" in case["flags"]:
        # Which of a round's passes gets the credit depends on which ended first.
        del result["last_pass"]
    text = json.dumps({"tried": rounds_begun(read_journal(folder)), "result": result})
    for number, name in enumerate(hashes):
        text = text.replace(f'"{name}"', str(number))
    return json.loads(text)


def commit_script(parents, culprit, skips=()):
    bad = sorted(histories.descendants(parents, culprit))
    skipped, failing = ("|".join(map(str, numbers)) or "none" for numbers in (skips, bad))
    return f"read n < n; case $n in {skipped}) exit 125;; {failing}) exit 1;; esac"


def place_journal(folder, case, stop):
    """Put the first `stop["lines"]` records in `folder`."""
    text = json.dumps(case["journal"][: stop["lines"]])
    text = text.replace("<boot>", ANOTHER_BOOT if stop["rebooted"] else this_boot())
    write_journal(folder, json.loads(text.replace("<folder>", str(folder))))


def play_journal(folder, case, stop):
    """Take a search from where its journal was cut to its end."""
    if "parents" in case:
        histories.build(folder, case["parents"])
    place_journal(folder, case, stop)
    seen = {"status": state(folder, "status"), "resume": state(folder, f"resume {stop['flags']}")}
    if "answers" in case:
        now, tried = seen["resume"], []
        while (value := now["next"]) is not None:
            tried.append(value)
            now = state(folder, case["answers"][value])
        return seen | {"tried": tried, "end": now}
    log = folder / "recovered"
    return seen | {
        "tried": rounds_begun(read_journal(folder)[stop["lines"] :]),
        "recovered": sorted(log.read_text().split()) if log.exists() else [],
    }


def play_steps(folder, case, stop=None):
    """What each of a case's steps gives, or each of a `stop`'s after its journal is put in place.

    A step is one of these:

        "WORDS"             a command; `run` is given the case's `script`
        {"find": options}   `find` on the case's `search`, kept in the state folder; with
                            `"raises": n`, its test raises on call n
        {"write": files}    the files' texts, by name
        {"cut": n}          the journal loses its last n records, as in a crash
    """
    hashes = []
    if "parents" in case:
        hashes = histories.build(folder, case["parents"], case.get("touched"))
    if stop:
        place_journal(folder, case, stop)
    seen = [_play_step(folder, case, step) for step in (stop or case)["steps"]]
    text = json.dumps(seen).replace(str(folder), "<folder>")
    for number, name in enumerate(hashes):
        text = text.replace(f'"{name}"', str(number))
    return json.loads(text)


def _play_step(folder, case, step):
    if isinstance(step, str):
        return _play_command(folder, step, case.get("script"))
    if "find" in step:
        return _play_find(folder, case["search"], step)
    if "cut" in step:
        write_journal(folder, read_journal(folder)[: -step["cut"]])
    for name, text in step.get("write", {}).items():
        (folder / name).write_bytes(text.encode(step.get("encoding", "utf-8")))
    return {}


def _play_command(folder, words, script):
    def records():
        return read_journal(folder) if (folder / JOURNAL).exists() else []

    before = len(records())
    trial = ("--", "sh", "-c", script) if words.startswith("run") else ()
    done = command(folder, f"{words} --json", *trial)
    seen = json.loads(done.out or "{}") | {"exit": done.code}
    seen["tried"] = rounds_begun(records()[before:])
    for key in seen.keys() & {"history", "unfinished"}:
        seen[key] = [[entry[name] for name in LOG_FIELDS] for entry in seen[key]]
    for name in ("received", "recovered"):
        if (folder / name).exists():
            seen[name] = (folder / name).read_text().splitlines()
            (folder / name).unlink()
    return seen


class _Breaking(AdvisedSubject):
    def __call__(self, value):
        answer = super().__call__(value)
        if len(self.asked) == self._case["raises"]:
            raise ZeroDivisionError
        return answer


def _play_find(folder, search, step):
    options = search["options"] | step["find"]
    subject = _Breaking(search | {"options": options, "raises": step.get("raises")})
    try:
        with chdir(folder):
            seen = subject.find(state=".eggsect")
    except eggsect.EggsectError:
        seen = {"raises": "EggsectError"}
    except ZeroDivisionError:
        seen = {"raises": "ZeroDivisionError"}
    return seen | {"asked": plain(subject.asked)}


def unworded(seen):
    """Wording is free to change, so all that is kept of warnings is whether there are any."""
    return {key: bool(item) if key == "warnings" else item for key, item in seen.items()}
