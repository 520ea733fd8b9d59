"""The examples in the README and docs/ are run, and must print what the page shows."""

import doctest
import re
import subprocess

import pytest

from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
CHECKER = doctest.OutputChecker()
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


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


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_command_examples(page, shell):
    (shell.folder / "examples").symlink_to(ROOT / "examples")
    text = "".join(blocks(page, "console")).replace("\\\n", "")
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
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


def test_the_picture_is_current(shell):
    shell("plan --eggs 2 --floors 36 -o plan.svg")
    drawn = (shell.folder / "plan.svg").read_text()
    assert (ROOT / "docs/plan.svg").read_text() == drawn, "run: make picture"


def test_the_picture_of_a_capacity_is_current(shell):
    script = ["sh", ROOT / "examples/draw_capacity.sh", "capacity.svg"]
    subprocess.run(script, cwd=shell.folder, env=shell.env, check=True, capture_output=True)
    kept, drawn = (
        re.sub(r", [0-9.]+m?s(?=\)?<)", "", (folder / "capacity.svg").read_text())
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
