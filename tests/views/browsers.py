"""One tab of a real browser, driven by pointer, touch and keys.

Playwright drives Chromium. It can't drive a stock Firefox ESR, which lacks a command that it
sends, and Debian has no geckodriver for Selenium. So Firefox is spoken to in WebDriver BiDi.
"""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

import pytest

from support import program, wait_for

_PRELUDE = """
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const box = (element) => element.getBoundingClientRect();
"""
_KEYS = {
    "Tab": "\ue004",
    "Enter": "\ue007",
    "Backspace": "\ue003",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


class Tab:
    """What the tests do, in terms of the few things that each browser supplies."""

    def js(self, expression):
        code = f"(() => {{ {_PRELUDE} return JSON.stringify(({expression}) ?? null); }})()"
        return json.loads(self.evaluate(code))

    def texts(self, selector):
        return self.js(f"all({selector!r}).map(e => e.textContent)")

    def text(self, selector):
        return self.texts(selector)[0]

    def point(self, selector, how="click", across=0.5):
        """Click, double (click), hover or tap, at a share of the element's width."""
        self.js(f"one({selector!r}).scrollIntoView({{block: 'center', inline: 'center'}})")
        at = self.js(f"box(one({selector!r}))")
        self.pointer(how, round(at["x"] + across * at["width"]), round(at["y"] + at["height"] / 2))

    def type(self, selector, text, *keys):
        """Type over what a field holds."""
        self.js(f"one({selector!r}).focus(), one({selector!r}).select()")
        self.press(*text, *keys)


class Chromium(Tab):
    def __init__(self, page):
        self.page, self.problems = page, []
        self.evaluate, self.open, self.back = page.evaluate, page.goto, page.go_back
        self.reload = page.reload
        page.on("console", lambda message: self.problems.append(message.text))
        page.on("pageerror", self.problems.append)
        page.on("request", lambda r: r.is_navigation_request() or self.problems.append(r.url))

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def pointer(self, how, x, y):
        mouse, tap = self.page.mouse, self.page.touchscreen.tap
        {"click": mouse.click, "double": mouse.dblclick, "hover": mouse.move, "tap": tap}[how](x, y)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


class Firefox(Tab):
    def __init__(self, socket):
        self.socket, self.ids, self.problems = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(60)))["type"] == "event":
            self.problems.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def evaluate(self, code):
        target = {"context": self.context}
        answer = self.send("script.evaluate", expression=code, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return answer["result"]["value"]

    def open(self, address):
        self.send("browsingContext.navigate", context=self.context, url=address, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", context=self.context, wait="complete")

    def back(self):
        left = self.js("location.href")
        self.send("browsingContext.traverseHistory", context=self.context, delta=-1)
        wait_for(lambda: self.js(f"location.href != {left!r} && document.readyState == 'complete'"))

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def act(self, **source):
        self.send("input.performActions", context=self.context, actions=[source])

    def pointer(self, how, x, y):
        kind = "touch" if how == "tap" else "mouse"
        click = [{"type": name, "button": 0} for name in ("pointerDown", "pointerUp")]
        clicks = {"hover": 0, "double": 2}.get(how, 1)
        actions = [{"type": "pointerMove", "x": x, "y": y}, *click * clicks]
        self.act(type="pointer", id=kind, parameters={"pointerType": kind}, actions=actions)

    def press(self, *keys):
        values = [_KEYS.get(key, key) for key in keys]
        actions = [{"type": way, "value": v} for v in values for way in ("keyDown", "keyUp")]
        self.act(type="key", id="keys", actions=actions)


@contextmanager
def chromium(_folder):
    path = program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield Chromium(playwright.chromium.launch(executable_path=path).new_page(has_touch=True))


# Nothing here needs a network, a start page or a spare process.
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.newtab.preload": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


@contextmanager
def firefox(folder):
    path = program("firefox-esr", "firefox")
    from websockets.sync.client import connect

    lines = [f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in _PREFERENCES.items()]
    (folder / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port=0"]
    announced = folder / "WebDriverBiDiServer.json"
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            wait_for(lambda: process.poll() or (announced.exists() and announced.read_text()))
            if process.returncode:
                pytest.fail(f"{path} exited with {process.returncode}")
            address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(announced.read_text()))
            with connect(address, proxy=None, max_size=None, open_timeout=60) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
