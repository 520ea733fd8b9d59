"""Running git."""

import os
import subprocess
from pathlib import Path

from eggsect.errors import InputError

# Inside a hook or an alias these point at the user's own checkout.
_LOCATIONS = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}


class GitError(InputError):
    """git ran and refused; the message is its own."""


def environment() -> dict[str, str]:
    return {name: text for name, text in os.environ.items() if name not in _LOCATIONS}


def git(folder: Path | str, *words: str) -> str:
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), "-c", f"core.hooksPath={os.devnull}", *words],
            env=environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            start_new_session=True,  # Ctrl-C must not leave a checkout half done.
        )
    except FileNotFoundError:
        raise InputError("--git needs git, which is not on the PATH; install git") from None
    if done.returncode:
        raise GitError(f"git: {' '.join(done.stderr.decode(errors='replace').split())}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def git_in_worktree(tree: Path, *words: str) -> str:
    # Both are named because, in a damaged worktree, git would find the user's checkout above it.
    return git(tree, f"--git-dir={tree / '.git'}", f"--work-tree={tree}", *words)
