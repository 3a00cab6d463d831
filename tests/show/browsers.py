"""One tab of headless Chromium or Firefox, behind the few methods that the tests of the page need."""

import json
import re
import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

_QUIET_CHROMIUM = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "layout.css.prefers-color-scheme.content-override": 0,  # dark
}
_WEBDRIVER_KEYS = {
    "Shift": "\ue008", "Space": " ", "End": "\ue010", "Home": "\ue011",
    "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015",
}  # fmt: skip


class Chromium:
    """`troubles` collects errors and messages, and `requests` the addresses that were asked for."""

    def __init__(self, page):
        self.page, self.troubles, self.requests = page, [], []
        page.set_default_timeout(300_000)  # milliseconds, which is enough for a busy machine
        page.on("console", lambda message: self.troubles.append(message.text))
        page.on("pageerror", self.troubles.append)
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, address, width, height):
        """Later calls go to the page's frame, if it has one."""
        self.page.goto("about:blank")
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.goto(address)
        holder = self.page.query_selector("iframe")
        self.frame = holder.content_frame() if holder else self.page.main_frame
        self.frame.wait_for_selector("main", state="attached", timeout=0)

    def run(self, function, argument=None):
        return self.frame.evaluate(function, argument)

    def press(self, keys):
        self.page.keyboard.press(keys)

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end)
        self.page.mouse.up()


class Firefox:
    """As `Chromium`, by the WebDriver BiDi protocol, since Playwright needs a newer Firefox than Debian's."""

    def __init__(self, socket):
        self.socket, self.numbers, self.troubles, self.requests = socket, count(), [], []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])
        self.tab = self.ask("browsingContext.create", type="tab")["context"]

    def ask(self, method, **parameters):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.recv(timeout=300))).get("id") != number:
            if message["method"] == "log.entryAdded":
                self.troubles.append(message["params"]["text"])
            elif not (address := message["params"]["request"]["url"]).startswith("data:"):
                self.requests.append(address)
        assert message["type"] == "success", message
        return message["result"]

    def open(self, address, width, height):
        self.ask("browsingContext.setViewport", context=self.tab, viewport={"width": width, "height": height})
        self.ask("browsingContext.navigate", context=self.tab, url=address, wait="complete")
        frames = self.ask("browsingContext.getTree", root=self.tab)["contexts"][0]["children"]
        self.frame = frames[0]["context"] if frames else self.tab

    def run(self, function, argument=None):
        call = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        answer = self.ask(
            "script.evaluate", expression=call, target={"context": self.frame}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def press(self, keys):
        held = [_WEBDRIVER_KEYS.get(key, key) for key in keys.split("+")]
        downs = [{"type": "keyDown", "value": key} for key in held]
        self.perform("key", [*downs, *({"type": "keyUp", "value": key} for key in reversed(held))])

    def drag(self, start, end):
        first, last = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in (start, end))
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.perform("pointer", [first, down, last, up])

    def perform(self, kind, actions):
        self.ask(
            "input.performActions",
            context=self.frame,
            actions=[{"type": kind, "id": kind, "actions": actions}],
        )


@contextmanager
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_QUIET_CHROMIUM, timeout=0)
        yield Chromium(browser.new_page(color_scheme="dark"))
        browser.close()


@contextmanager
def firefox():
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("needs firefox-esr on PATH")
    connect = pytest.importorskip("websockets.sync.client").connect
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = (
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _FIREFOX_PREFERENCES.items()
        )
        Path(profile, "user.js").write_text("".join(lines))
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            # Firefox would stop if its messages filled the pipe.
            threading.Thread(target=process.stderr.read, daemon=True).start()
            with connect(
                f"{address}/session", proxy=None, max_size=None, open_timeout=None, ping_interval=None
            ) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
            process.wait()
