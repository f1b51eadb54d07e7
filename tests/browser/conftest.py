"""A demo of its own for each test, behind a path prefix as under ingress."""

import contextlib
import http.client
import http.server
import json
import os
import re
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT, PREFIX = Path(__file__).parents[2], "/api/hassio_ingress/abc123"
HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>"
LABS = {
    "STEWARD_COMMUNITIES__PROFILES__LABS__AFFORDANCES": '["light", "blind"]',
    "STEWARD_COMMUNITIES__PROFILES__LABS__PROPERTIES": '["brightness", "glare"]',
}
expect.set_options(timeout=20_000)


class Steward:
    """A Steward on a port of loopback. The proxy holds each of its answers back for `delay` seconds."""

    delay, peer = 0, None

    def __init__(self, port):
        self.port = port

    def send(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30, source_address=self.peer)
        connection.request(method, path, body, {key.replace("_", "-"): value for key, value in headers.items()})
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read()

    def api(self, method, path, body=None):
        status, _, answer = self.send(
            method, f"/api/{path}", body and json.dumps(body), Content_Type="application/json"
        )
        return status, json.loads(answer)

    def say(self, text, **more):
        return self.api("POST", "messages", {"text": text} | more)[1]["text"]

    def status(self):
        return self.api("GET", "status")[1]


class Demo(Steward):
    def __init__(self, *arguments, **environment):
        environment["STEWARD_HTTP__LISTEN"] = "127.0.0.1:0"
        command = [os.environ["BINARY"], "demo", "--config", os.devnull, *arguments]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        )
        self.port = next(int(found[1]) for line in self.process.stdout if (found := re.search(r"1:(\d+)/", line)))


@pytest.fixture
def start():
    demos = []
    yield lambda *arguments, **environment: demos.append(Demo(*arguments, **environment)) or demos[-1]
    for demo in demos:
        demo.process.kill()
        demo.process.wait()


@pytest.fixture
def demo(start):
    return start()


@pytest.fixture
def lab(start):
    """The paper's lab, which has learned its lights at night and its blinds in the sun."""
    return start("--lab", STEWARD_COMMUNITIES__JOIN='["*"]', **LABS)


@pytest.fixture
def odd_home(start, tmp_path):
    entities = {
        "switch.odd": {"name": HOSTILE, "area": "odd", "state": "on", "watts": 900},
        "sensor.odd": {"name": HOSTILE, "meters": "home"},
    }
    (path := tmp_path / "home.json").write_text(json.dumps({"areas": {"odd": {"name": HOSTILE}}, "entities": entities}))
    return lambda **environment: start("--home", path, **environment)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def home(start, tmp_path):
    """Starts a demo of a described home."""

    def home(entities, areas=None, **more):
        areas = areas or {own["area"]: {"name": own["area"].title()} for own in entities.values() if "area" in own}
        meter = {"sensor.grid": {"name": "Grid", "meters": "home"}}
        (path := tmp_path / "home.json").write_text(json.dumps({"areas": areas, "entities": entities | meter} | more))
        return start("--home", path, STEWARD_SENSORS__METER="sensor.grid")

    return home


def host_page(name, hass):
    """Home Assistant's page, as far as the panel sees it."""
    return f"""<!doctype html><html lang="en"><title>Home Assistant</title>
        <meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
        <body style="margin: 0"><home-assistant></home-assistant>
        <script>document.querySelector("home-assistant").hass = {json.dumps(hass)}</script>
        <iframe title="Steward" src="{PREFIX}/#{name}" style="display: block; border: 0; width: 100%; height: 100dvh">
        </iframe>"""


@pytest.fixture
def visit(browser):
    """Opens the panel in a frame, and returns that. A script error, a missing text, a dialog or a request outside the
    prefix fails the test."""
    faults, open_things = [], []

    def visit(demo, name="", hass=None, **options):
        class Ingress(http.server.BaseHTTPRequestHandler):
            def answer(self):
                if self.path == "/":
                    return 200, {"Content-Type": "text/html"}, host_page(name, hass).encode()
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                try:
                    answer = demo.send(self.command, self.path.removeprefix(PREFIX), body, **self.headers)
                except OSError:
                    return 502, {}, b"502: Bad Gateway"
                time.sleep(demo.delay)
                return answer

            def proxy(self):
                status, headers, answer = self.answer()
                with contextlib.suppress(ConnectionError):
                    self.send_response(status)
                    for header in headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(answer)

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = proxy

            def log_message(self, *_):
                pass

        class Server(http.server.ThreadingHTTPServer):
            request_queue_size = 64

        server = Server(("127.0.0.1", 0), Ingress)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin, page = f"http://127.0.0.1:{server.server_port}/", browser.new_page(**{"locale": "en-GB"} | options)
        open_things.extend([page.close, server.shutdown])
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on(
            "console", lambda line: re.search("Content Security|no text for", line.text) and faults.append(line.text)
        )
        own = (f"{origin}{PREFIX[1:]}/", f"blob:{origin}")
        page.on("request", lambda asked: asked.url == origin or asked.url.startswith(own) or faults.append(asked.url))
        page.goto(origin)
        return page.frames[1]

    yield visit
    for close in open_things:
        close()
    assert faults == []


def press(panel, name):
    panel.get_by_role("button", name=name, exact=True).click()


def go(panel, name):
    panel.locator(f'nav a[href="#{name}"]').click()


def shows(panel, text):
    expect(panel.locator("main").get_by_text(text).filter(visible=True).first).to_be_visible()


def says(panel, text):
    expect(panel.locator("#toast")).to_contain_text(text)


def item(panel, text):
    return panel.locator("ul.lined > li").filter(has_text=text)
