"""The examples in the README and docs/ are run, and must print what the page shows."""

import doctest
import re
import subprocess
from contextlib import suppress

import psutil
import pytest

from support import ROOT, is_alive, program, wait_for

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
CHECKER = doctest.OutputChecker()
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
# The programs that a machine may lack, each with a pattern for the commands that need it.
PROGRAMS = {
    "ab": r"\bab\b",
    "dot": r"(?<!\.)\bdot\b",
    "git": r"\bgit\b|make_demo\.sh",
    "jq": r"\bjq\b",
    "valgrind": r"\bvalgrind\b",
}


def steady(text):
    """Without a trial's time and a search's id, so that a page can show real ones."""
    return re.sub(
        r"\b[0-9]{8}-[0-9]{6}-[0-9a-f]{4}|(?<=[( ])[0-9.]+m?s(?=\)|$)", "*", text, flags=re.M
    )


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(page):
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    results = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert results.attempted
    assert not results.failed


def examples(block):
    """Each command of a console block, with the output that is shown for it."""
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        yield command, shown


def commands(block):
    return "\n".join(command for command, _ in examples(block))


def end_server(folder):
    """End the server that examples/server.py started in this folder, if it still runs."""
    with suppress(FileNotFoundError, psutil.NoSuchProcess, psutil.AccessDenied):
        server = psutil.Process(int((folder / "server.pid").read_text()))
        # If an example has already ended it, its pid may now belong to another process.
        if "examples/server.py" in server.cmdline() and folder.samefile(server.cwd()):
            server.kill()


def run_block(block, shell):
    """Check a block's examples in order, or skip them all if one needs a missing program."""
    for name, pattern in PROGRAMS.items():
        if re.search(pattern, commands(block)):
            program(name)
    try:
        for command, shown in examples(block):
            printed = subprocess.run(
                command,
                shell=True,
                cwd=shell.folder,
                env=shell.env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            ).stdout
            assert CHECKER.check_output(steady(shown), steady(printed), FLAGS), (
                f"$ {command}\n{printed}"
            )
    finally:
        end_server(shell.folder)


@pytest.fixture
def clone(shell):
    """A shell in a folder that has the examples, as a reader's clone does."""
    (shell.folder / "examples").symlink_to(ROOT / "examples")
    return shell


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_command_examples(page, clone, subtests):
    # The blocks share one folder, since a block may use the files that earlier ones made.
    for number, block in enumerate(blocks(page, "console"), 1):
        with subtests.test(block=number):
            run_block(block, clone)


@pytest.mark.parametrize(
    ("required", "outcome"), [("", pytest.skip), ("1", pytest.fail)], ids=["make", "ci"]
)
def test_no_example_runs_without_a_program_that_only_ci_installs(
    clone, monkeypatch, required, outcome
):
    installed = re.search(r"hash (.*) 2>", (ROOT / ".ci/run").read_text())[1].split()
    needs = [
        (name, block)
        for page in PAGES
        for block in blocks(page, "console")
        for name in installed
        if name in re.findall(r"[\w./-]+", commands(block))
    ]
    assert needs
    monkeypatch.setenv("EGGSECT_TESTS_NEED_PROGRAMS", required)
    for missing, block in needs:
        monkeypatch.setattr("shutil.which", lambda name, lacks=missing: name != lacks and name)
        with pytest.raises(outcome.Exception, match=f"needs {missing} "):
            run_block(block, clone)
    assert [path.name for path in clone.folder.iterdir()] == ["examples"]


def test_a_failed_example_leaves_no_server(clone):
    with pytest.raises(AssertionError, match="echo one"):
        run_block("$ python3 examples/server.py\n$ echo one\ntwo\n", clone)
    [pid] = clone.lines("server.pid")
    wait_for(lambda: not is_alive(pid))


def test_the_picture_is_current(shell):
    shell("plan --eggs 2 --floors 36 -o plan.svg")
    drawn = (shell.folder / "plan.svg").read_text()
    assert (ROOT / "docs/plan.svg").read_text() == drawn, "run: make picture"


def test_the_picture_of_a_capacity_is_current(shell):
    script = ["sh", ROOT / "examples/draw_capacity.sh", "capacity.svg"]
    subprocess.run(script, cwd=shell.folder, env=shell.env, check=True, capture_output=True)
    kept, drawn = (
        re.sub(r" [0-9.]+m?s(?=\)?<)", "", (folder / "capacity.svg").read_text())
        for folder in (ROOT / "docs", shell.folder)
    )
    assert kept == drawn, "run: make picture"


def test_links_lead_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {name}"
            if anchor:
                headings = re.findall("^#+ (.*)", target.read_text(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings]
                assert anchor in anchors, f"{page.name} links to {name}#{anchor}"


def test_every_flag_is_in_the_reference(shell):
    flags = set(re.findall(r"--[a-z][a-z-]+", shell("run --help").stdout))
    assert flags <= set(re.findall(r"--[a-z-]+", (ROOT / "docs/commands.md").read_text()))
