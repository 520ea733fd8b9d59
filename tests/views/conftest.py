import pytest

from eggsect.cli import main
from views import browsers


def pytest_configure(config):
    config.addinivalue_line("markers", "in_one_browser: Chromium alone runs this test")


def pytest_collection_modifyitems(items):
    items[:] = [
        test
        for test in items
        if not test.get_closest_marker("in_one_browser")
        or test.callspec.params["tab"] == "chromium"
    ]


# Not for the whole run: while Playwright is open, no other event loop can start.
@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    with getattr(browsers, request.param)(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def draw(tmp_path):
    """The file that `eggsect plan` writes."""

    def draw(words, name="plan.html"):
        assert main(["plan", *words.split(), "--json", "-o", str(tmp_path / name)]) == 0
        return tmp_path / name

    return draw


@pytest.fixture
def visit(tab, draw):
    """Open such a file. Any error, or any request but the file's, fails the test."""

    def visit(words, name="plan.html", size=(1200, 800)):
        tab.resize(*size)
        tab.open(draw(words, name).as_uri())
        return tab

    tab.problems.clear()
    yield visit
    assert tab.problems == []


@pytest.fixture
def pretend(tab):
    """Have the browser act as a printer, or as a dark screen."""
    if not isinstance(tab, browsers.Chromium):
        pytest.skip("Firefox has no command for this yet")
    yield tab.page.emulate_media
    tab.page.emulate_media(media="null", color_scheme="light")
