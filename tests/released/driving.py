"""Driving eggsect from outside: its public names, its command, and its journal's format.

Both the recorders and the tests play their cases through here, so that they can't drift apart.
"""

import io
import json
import shlex
import zlib
from contextlib import chdir, redirect_stderr, redirect_stdout
from decimal import Decimal
from itertools import groupby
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


def load(name):
    return [json.loads(line) for line in (HERE / name).read_text().splitlines()]


def plain(data):
    """As it would come back from a data file: tuples as lists, and decimals as their text."""
    return json.loads(json.dumps(data, default=str))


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
    """The text of a journal, by the rule in docs/journal.md."""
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
        return _fields(eggsect.find(self, self.values, **self._case["options"], **more))

    def search(self):
        search = eggsect.Search(self.values, **self._case["options"])
        for value in self._case.get("told", ()):
            search.tell(value, self.answer(value))
        while not search.done:
            value = search.ask()
            search.tell(value, self(value))
        return _fields(search.result)


def _fields(result):
    return plain([getattr(result, name) for name in RESULT_FIELDS])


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


def play_journal(folder, case, stop):
    """Put the first `stop["lines"]` records in `folder`, and take the search to its end."""
    if "parents" in case:
        histories.build(folder, case["parents"])
    text = json.dumps(case["journal"][: stop["lines"]])
    text = text.replace("<boot>", ANOTHER_BOOT if stop["rebooted"] else this_boot())
    write_journal(folder, json.loads(text.replace("<folder>", str(folder))))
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
