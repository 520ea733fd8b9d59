"""A boot script's PATH is seldom a shell's, and the results of two programs don't mix."""

import os
import shutil

from eggsect.errors import Stopped
from eggsect.record import Programs
from eggsect.runner.saved.search import SavedSearch


def same_programs(search: SavedSearch, environment: dict[str, str]) -> Programs:
    """Make the PATH of `environment` find what the earlier trials ran, or stop."""
    path = environment.get("PATH", os.defpath)
    earlier = search.ledger.programs if search.ledger.results else None
    if earlier and earlier.path != path:
        folders = [*earlier.path.split(os.pathsep), *path.split(os.pathsep)]
        path = environment["PATH"] = os.pathsep.join(dict.fromkeys(folders))
        search.folder.notify("PATH has changed, so the earlier trials' folders go first.")
    name = (search.options.command or ("",))[0]
    found = "" if "/" in name else shutil.which(name, path=path) or ""
    if earlier and earlier.command and found not in ("", earlier.command):
        raise Stopped(
            f"the earlier trials ran {earlier.command}, but {name} is now {found}; restore "
            "that, or begin again with --restart"
        )
    return Programs(path, found)
