import pytest
from playwright.sync_api import sync_playwright

from support import program


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, shell):
    """Open what `eggsect plan` writes. Any error, or any request but the file's, fails the test."""
    problems, pages = [], []

    def visit(words, name="plan.html", **options):
        shell(f"plan {words} -o {name}")
        address = (shell.folder / name).as_uri()
        page = browser.new_page(**options)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url == address or problems.append(request.url))
        page.goto(address)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert problems == []
