"""Making a command work in a worktree when its scripts exist only in the user's checkout."""

import os
import re
import shutil
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from eggsect.runner.git.command import git, git_in_worktree
from eggsect.search.options import Options

_LIST_HEAD = ("--literal-pathspecs", "ls-tree", "-z", "--name-only", "HEAD")


class Scripts:
    def __init__(self, options: Options, top: Path) -> None:
        self._options, self._top, self._home = options, top, Path(options.folder)

    @cached_property
    def _untracked(self) -> list[Path]:
        """The uncommitted files of the user's checkout that the command or a hook names."""
        options = self._options
        words = {*(options.command or ()), options.setup or "", options.recover or ""}
        words |= {part for word in words for part in re.split(r"""[\s;&|()<>="']+""", word)}
        paths = {self._from_home(word) for word in words if not os.path.isabs(word)}
        named = [
            path.relative_to(self._top)
            for path in paths
            if self._is_ours(path) and os.path.isfile(path)
        ]
        return _not_tracked(named, lambda *words: git(self._top, *words))

    def copy_into(self, tree: Path) -> None:
        """Copies, since a script often finds the project by its own location."""
        scripts = [path for path in self._untracked if _is_text(self._top / path)]
        for path in _not_tracked(scripts, lambda *words: git_in_worktree(tree, *words)):
            target = tree / path
            if target.parent.resolve().is_relative_to(tree.resolve()):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.unlink(missing_ok=True)
                shutil.copy2(self._top / path, target)

    def command(self, cwd: Path, argv: list[str]) -> list[str]:
        argv = list(map(self._from_outside, argv))
        if "/" not in argv[0]:
            return argv
        program, original = cwd / argv[0], self._from_home(argv[0])
        # A tool such as .venv/bin/python works only where it is. But the user's own build must
        # not stand in for one that --setup left out.
        built_here = self._options.setup and not original.is_symlink()
        untracked = original in (self._top / path for path in self._untracked)
        if untracked and not program.exists() and not built_here:
            return [str(original), *argv[1:]]
        if (
            os.access(program, os.X_OK)
            and _is_text(program)
            and not _start_of(program).startswith(b"#!")
        ):
            return ["/bin/sh", *argv]  # As under `git bisect run`, which goes through the shell.
        return argv

    def _is_ours(self, path: Path) -> bool:
        """Whether `path` is in the checkout itself, not in .git, a submodule or outside."""
        owner = next((folder for folder in path.parents if os.path.lexists(folder / ".git")), None)
        return owner == self._top and ".git" not in path.relative_to(self._top).parts

    def _from_home(self, word: str) -> Path:
        return Path(os.path.normpath(self._home / word))

    def _from_outside(self, word: str) -> str:
        """A worktree lies elsewhere, so ../check.sh has to be spelled out."""
        path = self._from_home(word)
        outside = word.startswith(("../", ".git/")) and not self._is_ours(path)
        return str(path) if outside and os.path.exists(path) else word


def _not_tracked(paths: list[Path], run_git: Callable[..., str]) -> list[Path]:
    if not paths:
        return []
    tracked = run_git(*_LIST_HEAD, "--", *map(str, paths)).split("\0")
    return [path for path in paths if str(path) not in tracked]


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8000)


def _is_text(path: Path) -> bool:
    return path.is_file() and b"\0" not in _start_of(path)
