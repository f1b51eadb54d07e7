"""The panel of an add-on in a real Home Assistant. `tests/live/panel.py` sets that up, and runs this."""

import json
import os

from conftest import Steward, go, item, press, says, shows
from playwright.sync_api import expect
from test_looks import PAGES, violations


def state(entity):
    answer = Steward(8123).send("GET", f"/api/states/{entity}", Authorization=f"Bearer {os.environ['HA_TOKEN']}")
    return json.loads(answer[2])["state"]


def test_a_load_is_opted_in_shed_put_back_and_taught_a_name(visit):
    steward = Steward(8099)
    steward.peer = (os.environ["INGRESS_PEER"], 0)
    panel = visit(steward, "loads", hass={"language": "en", "themes": {"darkMode": True}})
    panel.get_by_label("May turn down").first.check()
    says(panel, "Saved")
    expect(panel.locator("ul.lined > li")).to_have_count(1)
    assert state("input_number.price") and state("input_boolean.signal")

    go(panel, "plan")
    shows(panel, "I would reduce")
    press(panel, "Apply")
    shows(panel, "See all requests")
    assert state("switch.a") == "off"
    go(panel, "now")
    shows(panel, "as asked in this panel")
    press(panel, "End")
    shows(panel, "asked for nothing")
    says(panel, "back")
    assert state("switch.a") == "on"

    go(panel, "teach")
    press(panel, "A word for a device")
    panel.get_by_label("The word").fill("gizmo")
    panel.get_by_label("Is this device").select_option("switch.a")
    press(panel, "Save")
    expect(item(panel, "“gizmo” is")).to_have_count(1)
    go(panel, "chat")
    panel.get_by_label("Your sentence").fill("turn off the gizmo")
    press(panel, "Send")
    shows(panel, "Turned off")
    assert state("switch.a") == "off"

    for name in PAGES:
        go(panel, name)
        expect(panel.locator(f".page-{name} h2").first).to_be_visible()
        assert violations(panel) == [], name
    shows(panel, "Connected to Home Assistant")
