"""Where trials run: the user's folder, or for commits, a worktree for each job."""

import os
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from eggsect.errors import Stopped
from eggsect.runner.git import GitError, environment, git
from eggsect.runner.settings import Settings

# Forced twice, in case git still has the path on record, or locked.
_ADD = ("worktree", "add", "-ff", "--detach", "--no-checkout")
_LIST_HEAD = ("--literal-pathspecs", "ls-tree", "-z", "--name-only", "HEAD")
_CHECK_OUT = ("checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules")


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._home = Path(settings.folder)

    def cwd(self, job: int) -> Path:
        return self._home

    def environment(self) -> dict[str, str]:
        return dict(os.environ)

    def prepare(self, job: int, value: str) -> None:
        """Make `cwd(job)` ready for a trial of `value`."""

    def command(self, job: int, argv: list[str]) -> list[str]:
        return argv

    def remove(self) -> None:
        """Clear away whatever `prepare` made."""


class Worktrees(Workspace):
    def __init__(self, settings: Settings, root: Path) -> None:
        super().__init__(settings)
        self._root = root
        self._top = Path(settings.values["git"]["top"])
        self._checked_out_in: dict[Path, int] = {}

    def _tree(self, job: int) -> Path:
        return self._root / f"job-{job}"

    def cwd(self, job: int) -> Path:
        return self._tree(job) / self._home.relative_to(self._top)

    def environment(self) -> dict[str, str]:
        return environment()

    def prepare(self, job: int, value: str) -> None:
        tree, second = self._tree(job), int(time.time())
        try:
            try:
                self._check_out(tree, value)
            except GitError:
                self._remove(tree)
                git(self._top, *_ADD, str(tree), value)
                self._check_out(tree, value)
            # Python trusts bytecode if its source has the same size and the same whole second, so
            # after a quick trial it could run the last commit's code.
            if self._checked_out_in.get(tree, second) >= second - 1 and self._has_python:
                _in_tree(tree, "clean", "-fqx", "--", "*.pyc")
            self._checked_out_in[tree] = int(time.time())
            self.cwd(job).mkdir(parents=True, exist_ok=True)
            self._bring_scripts(tree)
        except (GitError, OSError) as error:
            raise Stopped(f"can't check out {value} in {tree} ({error}); fix that first") from None

    def _check_out(self, tree: Path, commit: str) -> None:
        try:
            _in_tree(tree, *_CHECK_OUT, commit, "--")
        except GitError:
            # A crash can leave locks behind. Clearing them saves the build products.
            for lock in Path(_in_tree(tree, "rev-parse", "--absolute-git-dir")).glob("*.lock"):
                lock.unlink()
            _in_tree(tree, *_CHECK_OUT, commit, "--")

    @cached_property
    def _has_python(self) -> bool:
        bad = self._settings.values["git"]["bad"]
        return ".py\0" in git(self._top, "ls-tree", "-rz", "--name-only", bad)

    @cached_property
    def _untracked(self) -> list[Path]:
        """The uncommitted files of the user's checkout that the command or a hook names."""
        settings = self._settings
        words = {*(settings.command or ()), settings.setup or "", settings.recover or ""}
        words |= {part for word in words for part in re.split(r"""[\s;&|()<>="']+""", word)}
        paths = {self._from_home(word) for word in words if not os.path.isabs(word)}
        named = [
            path.relative_to(self._top)
            for path in paths
            if self._is_ours(path) and os.path.isfile(path)
        ]
        return _not_tracked(named, lambda *words: git(self._top, *words))

    def _bring_scripts(self, tree: Path) -> None:
        """Copies, since a script often finds the project by its own location."""
        scripts = [path for path in self._untracked if _is_text(self._top / path)]
        for path in _not_tracked(scripts, lambda *words: _in_tree(tree, *words)):
            target = tree / path
            if target.parent.resolve().is_relative_to(tree.resolve()):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.unlink(missing_ok=True)
                shutil.copy2(self._top / path, target)

    def command(self, job: int, argv: list[str]) -> list[str]:
        argv = list(map(self._from_outside, argv))
        if "/" not in argv[0]:
            return argv
        program, original = self.cwd(job) / argv[0], self._from_home(argv[0])
        # A tool such as .venv/bin/python works only where it is. But the user's own build must
        # not stand in for one that --setup left out.
        built_here = self._settings.setup and not original.is_symlink()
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

    def remove(self) -> None:
        trees = set(self._root.glob("job-*"))
        with suppress(GitError):  # git may also remember one whose folder was deleted.
            listed = git(self._top, "worktree", "list", "--porcelain").splitlines()
            paths = (Path(line.removeprefix("worktree ")) for line in listed)
            trees |= {path for path in paths if path.parent == self._root.resolve()}
        for tree in trees:
            self._remove(tree)
        with suppress(OSError):
            self._root.rmdir()

    def _remove(self, tree: Path) -> None:
        # Not `git worktree prune`, which could forget the user's own worktrees.
        shutil.rmtree(tree, ignore_errors=True)
        with suppress(GitError):
            git(self._top, "worktree", "remove", "-ff", str(tree))


def _in_tree(tree: Path, *words: str) -> str:
    # Both are named because, in a damaged worktree, git would find the user's checkout above it.
    return git(tree, f"--git-dir={tree / '.git'}", f"--work-tree={tree}", *words)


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
