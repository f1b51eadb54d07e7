"""Every page on every screen and in every language: layout, accessibility and size."""

import gzip
import json
import os
import re
from pathlib import Path

import pytest
from conftest import ROOT, go, press, shows
from playwright.sync_api import expect

# With what each page shows last.
PAGES = {
    "now": ".u-legend",
    "day": ".u-legend",
    "plan": ".steps li",
    "loads": "datalist",
    "chat": ".talk",
    "teach": ".lined li",
    "wishes": ".lined li",
    "history": ".lined li",
    "setup": "input:checked",
}


def violations(panel):
    panel.evaluate(Path(os.environ["AXE"]).read_text())
    found = panel.evaluate("axe.run(document, {iframes: false})")["violations"]
    return [(own["id"], [node["html"][:120] for node in own["nodes"][:3]]) for own in found]


@pytest.mark.parametrize(
    ("width", "scheme", "language", "title"),
    [
        (1240, "light", "en", "Now"),
        (1240, "dark", "fr-CA", "Maintenant"),
        (320, "dark", "de", "Jetzt"),
        (320, "light", "es", "Ahora"),
        (390, "light", "nl-BE", "Nu"),
    ],
)
def test_each_page_fits_the_screen_and_passes_axe(demo, visit, width, scheme, language, title):
    demo.api("PUT", "limit", {"watts": 9000, "window": 15, "tag": "tariff"})
    for text in ("turn off the hall light in an hour", "it's dark in here", "yes", "make it look like a spaceship"):
        demo.say(text, room="playroom", conversation="one")
    hass = {"language": language, "themes": {"darkMode": scheme == "dark"}}
    panel = visit(demo, hass=hass, viewport={"width": width, "height": 800})
    expect(panel.locator("nav a").first).to_have_text(title)
    assert panel.evaluate("getComputedStyle(document.body).colorScheme") == scheme
    for name, last in PAGES.items():
        go(panel, name)
        expect(panel.locator(f".page-{name} {last}").first).to_be_attached()
        if folder := os.environ.get("SCREENSHOTS"):
            panel.page.screenshot(path=f"{folder}/{name}-{width}-{scheme}.png")
        panel.locator("details").evaluate_all("(all) => all.slice(0, 3).forEach((one) => (one.open = true))")
        assert panel.evaluate("document.documentElement.scrollWidth") <= width, name
        assert not re.search(r"undefined|NaN|\{\$|\[object", panel.locator("body").inner_text()), name
        assert violations(panel) == [], name


def test_the_panels_language_is_chosen_and_stewards_messages_follow_it(demo, visit):
    panel = visit(demo, "setup")
    panel.get_by_label("The panel's language").select_option("de")
    press(panel, "Save")
    shows(panel, "Mit Home Assistant verbunden")
    go(panel, "plan")
    shows(panel, "Ich würde")
    assert "I would" in demo.api("POST", "plans", {"watts": 100})[1]["message"]


def test_every_language_has_every_text_with_the_same_variables(demo):
    def variables(code):
        answer = json.loads(demo.send("GET", f"/texts.json?languages={code}")[2])
        assert answer["language"] == code
        return {key: set(re.findall(r"\{\$\w+\}", text)) for key, text in answer["texts"].items()}

    assert all(variables(code) == variables("en") for code in ("de", "fr", "es", "nl"))
    source = "".join(path.read_text() for path in (ROOT / "src/adapters/http/panel").glob("*.js"))
    assert set(re.findall(r'\bt\("([^"]+)"', source)) <= set(variables("en"))


def test_the_panel_is_under_400_kb_compressed(demo, visit):
    panel = visit(demo)
    shows(panel, "From the grid")
    urls = {url for url in panel.evaluate("performance.getEntries().map((own) => own.name)") if "abc123/" in url}
    files = [demo.send("GET", url.split("abc123")[1].split("#")[0])[2] for url in urls]
    assert len(files) > 20 and sum(len(gzip.compress(file)) for file in files) < 400_000


def test_a_chart_has_values_under_the_pointer_and_a_range(demo, visit):
    panel = visit(demo, "day")
    legend = panel.locator(".u-legend")
    expect(legend).to_contain_text(re.compile("Price.*Sun.*Battery.*Car Charger"))
    panel.locator(".u-over").hover()
    expect(legend).to_contain_text(re.compile(r"€0\.\d+/kWh"))
    go(panel, "now")
    with panel.page.expect_response(lambda own: "power?hours=168" in own.url and own.ok):
        press(panel, "7 days")


def test_a_long_transcript_leaves_the_input_in_view_on_a_phone(demo, visit):
    panel = visit(demo, "chat", viewport={"width": 320, "height": 568})
    for count in range(1, 7):
        panel.get_by_label("Your sentence").fill("which lights are on?")
        panel.page.keyboard.press("Enter")
        expect(panel.locator(".reply")).to_have_count(count)
    expect(panel.get_by_label("Your sentence")).to_be_in_viewport(ratio=1)
    expect(panel.locator(".reply").last).to_be_in_viewport()
    assert panel.evaluate("document.documentElement.scrollHeight") <= 568
