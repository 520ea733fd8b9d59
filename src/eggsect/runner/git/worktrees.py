"""Where commits are tried: a worktree for each job."""

import shutil
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from eggsect.errors import InputError, Stopped
from eggsect.runner.git import commits
from eggsect.runner.git.command import GitError, environment, git, git_in_worktree
from eggsect.runner.git.scripts import Scripts
from eggsect.runner.state import StateFolder
from eggsect.runner.workspace import Workspace
from eggsect.search.options import Options
from eggsect.search.values.sources import GitRange

# Forced twice, in case git still has the path on record, or locked.
_ADD = ("worktree", "add", "-ff", "--detach", "--no-checkout")
_CHECK_OUT = ("checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules")


class Worktrees(Workspace):
    def __init__(self, options: Options, source: GitRange, folder: StateFolder) -> None:
        super().__init__(options)
        self._source, self._root, self._top = source, folder.worktrees, Path(source.top)
        self._scripts = Scripts(options, self._top)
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
        return ".py\0" in git(self._top, "ls-tree", "-rz", "--name-only", self._source.bad)

    def command(self, job: int, argv: list[str]) -> list[str]:
        return self._scripts.command(self.cwd(job), argv)

    def offered(self, value: str) -> Path | None:
        return self.cwd(0)

    def named(self, text: str) -> str:
        # In the worktree, HEAD means the commit under test.
        in_worktree = Path.cwd().is_relative_to(self._root.resolve())
        return commits.resolve("." if in_worktree else self._top, text)

    def check_tested(self, value: str) -> None:
        if self.cwd(0).exists() and (actual := commits.resolve(self.cwd(0), "HEAD")) != value:
            raise InputError(
                f"the worktree is at {actual[:12]}, not {value[:12]}; "
                "name the commit that you tested"
            )

    def about(self, value: str) -> dict[str, str]:
        facts = commits.describe(self._source.top, value)
        return dict(zip(("Author", "Date", "Subject"), facts, strict=False))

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
