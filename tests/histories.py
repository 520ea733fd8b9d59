"""Generated git histories, for tests and benchmarks. Commit n holds a file `n` with its number."""

import subprocess


def git(folder, *words, **options):
    done = subprocess.run(
        ["git", *words], cwd=folder, capture_output=True, text=True, check=True, **options
    )
    return done.stdout.strip()


def linear(count):
    return [[], *([n] for n in range(count))]


def merged(count, rng):
    """The parents of commits 0 to `count`, on branches that fork and merge at random."""
    parents, heads = [[]], [0]
    while len(parents) <= count:
        own = rng.randrange(len(heads))
        mine = [heads[own]]
        others = [head for head in dict.fromkeys(heads) if head != heads[own]]
        closing = count - len(parents) < len(heads)
        if others and (closing or rng.random() < 0.2):
            mine.append(rng.choice(others))
        heads[own] = len(parents)
        heads = [head for head in heads if head not in mine[1:]]
        if not closing and len(heads) < 8 and rng.random() < 0.25:
            heads.append(rng.randrange(max(0, len(parents) - 30), len(parents)))
        parents.append(mine)
    parents[-1] = list(dict.fromkeys([*parents[-1], *(head for head in heads if head != count)]))
    return parents


def descendants(parents, culprit):
    bad = {culprit}
    for commit, own in enumerate(parents):
        if bad.intersection(own):
            bad.add(commit)
    return bad


def build(folder, parents, touched=None):
    """Make the repository, with the tag `good` on commit 0. Returns the hashes.

    `touched` names more files, each with the commits that change it.
    """
    git(folder, "init", "-q", "-b", "main")
    stream = []
    for n, own in enumerate(parents):
        message = f"Change {n}"
        stream += ["commit refs/heads/main", f"mark :{n + 1}"]
        stream += [f"committer Generated <generated@example.invalid> {1_700_000_000 + n} +0000"]
        stream += [f"data {len(message)}", message]
        stream += [f"{'merge' if i else 'from'} :{parent + 1}" for i, parent in enumerate(own)]
        stream += ["M 644 inline n", f"data {len(str(n))}", str(n)]
        for path, commits in (touched or {}).items():
            text = str([commit for commit in commits if n in descendants(parents, commit)])
            stream += [f"M 644 inline {path}", f"data {len(text)}", text]
    git(
        folder,
        "fast-import",
        "--quiet",
        "--export-marks=.git/marks",
        input="\n".join(stream) + "\n",
    )
    marks = dict(line.split() for line in (folder / ".git/marks").read_text().splitlines())
    git(folder, "tag", "good", marks[":1"])
    git(folder, "reset", "-q", "--hard")
    return [marks[f":{n + 1}"] for n in range(len(parents))]


def git_bisect(folder, *command, flags=()):
    """The commit that real `git bisect run` names."""
    git(folder, "bisect", "start", *flags, "main", "good")
    git(folder, "bisect", "run", *command)
    culprit = git(folder, "rev-parse", "refs/bisect/bad")
    git(folder, "bisect", "reset")
    return culprit


def forked(count, rng):
    """A history like `merged`, and a GOOD inside it that some branches fork from before."""
    parents = merged(count, rng)
    return parents, rng.randrange(count // 2)


def commit(folder, message, **files):
    """Commit these files, by name, on the present branch. Returns the hash."""
    for name, text in files.items():
        (folder / name).write_text(text)
    git(folder, "add", "--", *files)
    who = ["-c", "user.name=Generated", "-c", "user.email=generated@example.invalid"]
    git(folder, *who, "commit", "-qm", message)
    return git(folder, "rev-parse", "HEAD")
