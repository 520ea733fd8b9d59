"""The journal as a file: private, synced, and mended after a torn write."""

import os
import stat

import pytest

from released.driving import JOURNAL, read_journal, sealed, state


@pytest.mark.parametrize(
    "tail", [b'{"event": "end", "detail": "' + b"x" * 2000, bytes(2000)], ids=["cut", "zeros"]
)
def test_a_torn_line_is_cut_off_before_the_next_record(tmp_path, tail):
    state(tmp_path, "start --range 1..36")
    path = tmp_path / JOURNAL
    whole = path.read_bytes()
    path.write_bytes(whole + tail)
    assert state(tmp_path, "pass 5")["last_pass"] == "5"
    now = path.read_bytes()
    # The tail is longer than the new record, so merely writing over it would leave some.
    assert len(now) < len(whole + tail)
    assert now.startswith(whole)
    assert now.decode() == sealed(read_journal(tmp_path))


def test_only_its_owner_can_read_a_journal(tmp_path):
    umask = os.umask(0)
    try:
        for words in ("start --range 1..36", "pass", "start --range 1..9 --restart"):
            state(tmp_path, words)
    finally:
        os.umask(umask)
    journals = tmp_path.glob(".eggsect/journal*")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in journals}
    assert modes == {"journal.jsonl": 0o600, "journal-1.jsonl": 0o600}


def test_a_new_journals_folders_are_synced_before_the_first_trial(tmp_path, monkeypatch):
    path, fsync, synced = tmp_path / JOURNAL, os.fsync, set()

    def watch(descriptor):
        fsync(descriptor)
        # A sync from before the journal had its name would not save that name.
        if path.exists() and not (tmp_path / "tried").exists():
            synced.add(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(os, "fsync", watch)
    assert state(tmp_path, "run --range 1..1", "--", "touch", "tried")["status"] == "all_pass"
    assert synced >= {each.stat().st_ino for each in (path, path.parent, tmp_path)}
