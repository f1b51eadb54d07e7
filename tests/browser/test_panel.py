"""The panel, as a resident uses it."""

import json
import os
import time

import pytest
from conftest import HOSTILE
from playwright.sync_api import expect

expect.set_options(timeout=20_000)
PAGES = {
    "now": "The home draws",
    "plan": "I would reduce",
    "loads": "Hall Light",
    "chat": "Said in",
    "wishes": "Nothing yet",
    "history": "Reduced consumption",
    "setup": "Connected to",
}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def shows(page, text):
    expect(page.locator("main").get_by_text(text).first).to_be_visible()


@pytest.mark.parametrize(("width", "height", "scheme"), [(1200, 760, "light"), (360, 760, "dark")])
def test_each_page_fits_the_screen_and_names_its_controls(demo, visit, width, height, scheme):
    page = visit(demo, viewport={"width": width, "height": height}, color_scheme=scheme)
    for name, text in PAGES.items():
        go(page, name)
        shows(page, text)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        unnamed = "(all) => all.filter((one) => !one.ariaLabel && !one.labels.length).length"
        assert page.locator("input, select").evaluate_all(unnamed) == 0, name
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{scheme}.png")


def test_an_event_is_stopped_planned_and_applied_by_keyboard(demo, visit):
    page = visit(demo)
    shows(page, "Reducing until")
    page.get_by_role("button", name="Stop and put back").focus()
    page.wait_for_timeout(2500)
    page.keyboard.press("Enter")
    shows(page, "The home draws 1,500")
    go(page, "Plan")
    shows(page, "I would reduce")
    page.get_by_label("Watts", exact=True).fill("130")
    shows(page, "I would reduce consumption by 130 watts")
    shows(page, "Nobody is in")
    assert demo.api("GET", "status")[1]["state"] == "idle"
    page.keyboard.press("Enter")
    shows(page, "The home draws 1,370")
    shows(page, "From this panel")
    assert demo.api("GET", "status")[1]["event"]["tag"] == "panel"


def test_every_claim_is_listed_and_ended_by_itself_and_a_tag_stays_text(demo, visit):
    demo.api("DELETE", f"claims/{demo.api('GET', 'status')[1]['runs'][0]['id']}")
    demo.api("POST", "events", {"watts": 100, "tag": HOSTILE})
    demo.api("POST", "events", {"watts": 200, "tag": "constructor", "start": time.time() + 3600})
    demo.api("PUT", "limit", {"watts": 4000, "window": 15, "tag": "x" * 255})
    page = visit(demo, viewport={"width": 360, "height": 760})
    claims = page.get_by_role("listitem").filter(has=page.get_by_role("button", name="End"))
    expect(claims).to_contain_text(["in force", "waiting", "scheduled", "over 15 minutes"])
    expect(claims).to_contain_text(["No tag, until", f"{HOSTILE}, until", "constructor, from", "until it is lifted"])
    assert page.locator("main script, main img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/now-claims.png", full_page=True)
    claims.first.get_by_role("button").click()
    expect(claims.first).to_contain_text(HOSTILE)
    expect(claims).to_contain_text(["in force", "scheduled", "in force"])
    claims.last.get_by_role("button").click()
    expect(claims).to_have_count(2)
    assert demo.api("GET", "status")[1]["limits"] == []


def test_a_meter_that_is_not_believed_is_named_and_a_battery_can_be_chosen(start, visit, tmp_path):
    battery = {"name": "Cellar", "device_class": "power", "unit": "W", "state": 0}
    entities = {"sensor.grid": {"name": "Grid", "meters": "home"}, "sensor.cellar": battery}
    (path := tmp_path / "home.json").write_text(json.dumps({"base_watts": 5e7, "areas": {}, "entities": entities}))
    page = visit(demo := start("--home", path, STEWARD_SENSORS__METER="sensor.grid"))
    shows(page, "The meter's reading is impossible")
    go(page, "Loads")
    page.get_by_label("The home battery's power").select_option("sensor.cellar")
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert demo.api("GET", "sensors")[1]["battery_power"]["in_use"] == "sensor.cellar"


def test_a_fixed_export_price_is_typed_and_an_unknown_feed_is_refused(start, visit):
    page = visit(demo := start(), "loads")
    for label, text, toast in [("Export price", "0,08", "Saved."), ("Import price", "sensor.none", "is no entity")]:
        page.get_by_label(label).fill(text)
        page.get_by_label(label).blur()
        expect(page.locator("#toast")).to_contain_text(toast)
    roles = demo.api("GET", "sensors")[1]
    assert (roles["export_price"]["in_use"], roles["price"]["in_use"]) == (0.08, None)


def test_a_load_is_opted_in_with_one_click_and_a_name_stays_text(odd_home, visit):
    page = visit(demo := odd_home(), "loads")
    page.get_by_label("May turn down").check()
    expect(page.locator("#toast")).to_have_text(f"Saved {HOSTILE}.")
    page.get_by_text("Watts, priority and times").click()
    page.get_by_label("Watts at full").fill("850")
    press(page, "Save")
    shows(page, "850")
    assert demo.api("POST", "events", {"watts": 100})[1]["planned_watts"] == 850
    demo.api("POST", "messages", {"text": HOSTILE})
    for name in ("Now", "Plan", "History"):
        go(page, name)
        shows(page, HOSTILE)
    missed = f"Grandma said {HOSTILE}"
    demo.api("POST", "messages", {"text": missed})
    press(page, "Not understood or not done")
    shows(page, missed)
    assert page.locator("main script, main img").count() == 0
    go(page, "Loads")
    page.get_by_label("Protect").check()
    go(page, "Now")
    shows(page, "The home draws 900")


def test_the_settings_file_wins_and_says_so(odd_home, visit):
    page = visit(odd_home(STEWARD_LOADS__SWITCH__ODD__FLEXIBLE="false"), "loads")
    shows(page, "The settings file sets flexible, and wins.")
    expect(page.get_by_label("May turn down")).to_be_disabled()


def test_the_chat_asks_back_and_shows_its_reading(demo, visit):
    page = visit(demo, "chat")
    for sentence, reply in (("turn on the light", "In which room?"), ("the playroom", "on light.playroom")):
        page.get_by_label("Your sentence").fill(sentence)
        page.keyboard.press("Enter")
        shows(page, reply)


def test_a_signifier_is_listed_and_forgotten_and_a_community_is_left(lab, visit):
    page = visit(lab, "wishes", viewport={"width": 1200, "height": 760})
    blinds = page.get_by_role("listitem").filter(has_text="Blinds 75%")
    expect(blinds).to_contain_text("Lab, increase brightness")
    shows(page, "Lab · 0 received")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/wishes-remembered.png")
    blinds.get_by_role("button", name="Forget").click()
    expect(blinds).to_have_count(0)
    assert {own["name"] for own in lab.api("GET", "signifiers")[1]["items"]} == {"Ceiling Light", "Desk Lamp"}
    press(page, "Leave")
    shows(page, "Join again")
    assert [(own["left"], own["rooms"]) for own in lab.api("GET", "communities")[1]["items"]] == [(True, [])]


def test_a_trial_changes_nothing_and_is_recorded(demo, visit):
    page = visit(demo, "setup")
    page.get_by_label("Trial").check()
    expect(page.locator("#banner")).to_contain_text("Trial mode")
    assert demo.api("POST", "events", {"watts": 100})[1]["trial"]
    assert "I would turn off" in demo.api("POST", "messages", {"text": "turn off the hall light"})[1]["text"]
    assert demo.api("GET", "status")[1]["meter_watts"] == 1500
    go(page, "History")
    shows(page, "I would reduce")


def test_preparing_to_uninstall_asks_first(demo, visit):
    page = visit(demo, "setup")
    press(page, "Prepare to uninstall")
    assert demo.api("GET", "status")[1]["state"] == "reducing"
    press(page, "Yes, remove them")
    shows(page, "Everything is back")
    assert demo.api("GET", "status")[1]["meter_watts"] == 1500


def test_a_token_is_asked_for(start, visit):
    page = visit(start(STEWARD_HTTP__TOKEN="sesame"))
    page.get_by_label("http.token").fill("sesame")
    page.keyboard.press("Enter")
    shows(page, "The home draws")
