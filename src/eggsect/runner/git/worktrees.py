"""Where trials run: the user's folder, or for commits, a worktree for each job."""

import os
import shutil
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from eggsect.errors import Stopped
from eggsect.runner.git.commits import GitError, environment, git, git_in_worktree
from eggsect.runner.git.scripts import Scripts
from eggsect.runner.settings import Settings

# Forced twice, in case git still has the path on record, or locked.
_ADD = ("worktree", "add", "-ff", "--detach", "--no-checkout")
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
        self._scripts = Scripts(settings, self._top)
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
                git_in_worktree(tree, "clean", "-fqx", "--", "*.pyc")
            self._checked_out_in[tree] = int(time.time())
            self.cwd(job).mkdir(parents=True, exist_ok=True)
            self._scripts.copy_into(tree)
        except (GitError, OSError) as error:
            raise Stopped(f"can't check out {value} in {tree} ({error}); fix that first") from None

    def _check_out(self, tree: Path, commit: str) -> None:
        try:
            git_in_worktree(tree, *_CHECK_OUT, commit, "--")
        except GitError:
            # A crash can leave locks behind. Clearing them saves the build products.
            for lock in Path(git_in_worktree(tree, "rev-parse", "--absolute-git-dir")).glob(
                "*.lock"
            ):
                lock.unlink()
            git_in_worktree(tree, *_CHECK_OUT, commit, "--")

    @cached_property
    def _has_python(self) -> bool:
        bad = self._settings.values["git"]["bad"]
        return ".py\0" in git(self._top, "ls-tree", "-rz", "--name-only", bad)

    def command(self, job: int, argv: list[str]) -> list[str]:
        return self._scripts.command(self.cwd(job), argv)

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
