"""A demo of its own for each test, behind a path prefix as under ingress."""

import http.client
import http.server
import json
import os
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT, PREFIX = Path(__file__).parents[2], "/api/hassio_ingress/abc123"
HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>"
LABS = {
    "STEWARD_COMMUNITIES__PROFILES__LABS__AFFORDANCES": '["light", "blind"]',
    "STEWARD_COMMUNITIES__PROFILES__LABS__PROPERTIES": '["brightness", "glare"]',
}


class Demo:
    def __init__(self, *arguments, **environment):
        environment["STEWARD_HTTP__LISTEN"] = "127.0.0.1:0"
        command = [os.environ["BINARY"], "demo", "--config", os.devnull, *arguments]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        )
        self.port = next(int(found[1]) for line in self.process.stdout if (found := re.search(r"1:(\d+)/", line)))

    def send(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        connection.request(method, path, body, {key.replace("_", "-"): value for key, value in headers.items()})
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read()

    def api(self, method, path, body=None):
        status, _, answer = self.send(
            method, f"/api/{path}", body and json.dumps(body), Content_Type="application/json"
        )
        return status, json.loads(answer)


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
def visit(browser):
    """Opens the panel. The test fails on a script error, a dialog, or a request outside the prefix."""
    faults, open_things = [], []

    def visit(demo, name="", **options):
        class Ingress(http.server.BaseHTTPRequestHandler):
            def proxy(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, answer = demo.send(self.command, self.path.removeprefix(PREFIX), body, **self.headers)
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(answer)

            do_GET = do_POST = do_PUT = do_DELETE = proxy

            def log_message(self, *_):
                pass

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Ingress)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        base, page = f"http://127.0.0.1:{server.server_port}{PREFIX}/", browser.new_page(locale="en-GB", **options)
        open_things.extend([page.close, server.shutdown])
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(base) or faults.append(request.url))
        page.goto(f"{base}#{name}")
        return page

    yield visit
    for close in open_things:
        close()
    assert faults == []
