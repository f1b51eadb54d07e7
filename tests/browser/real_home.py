"""The panel of an add-on in a real Home Assistant. `tests/live/panel.py` sets that up, and runs this."""

import json
import os

import pytest
from conftest import Steward, go, item, press, says, shows
from playwright.sync_api import expect
from test_looks import PAGES, violations


@pytest.fixture
def steward():
    own = Steward(8099)
    own.peer = (os.environ["INGRESS_PEER"], 0)
    return own


def state(entity, new=None):
    asked = ("POST" if new else "GET", f"/api/states/{entity}", new and json.dumps(new))
    return json.loads(Steward(8123).send(*asked, Authorization=f"Bearer {os.environ['HA_TOKEN']}")[2])["state"]


def test_a_preview_is_not_applied_once_someone_has_entered_its_room(steward, visit):
    panel = visit(steward, "plan")
    shows(panel, "I would reduce")
    panel.get_by_label("Power (W)").fill("2")
    expect(panel.locator(".steps li")).to_have_count(1)
    panel.page.wait_for_timeout(1000)
    entered, other = ("attic", "den") if "attic" in panel.locator(".steps li").inner_text() else ("den", "attic")
    state(f"binary_sensor.{entered}", {"state": "on", "attributes": {"device_class": "occupancy"}})
    for _ in range(100):
        if steward.api("POST", "plans", {"watts": 2})[1]["steps"][0]["entity_id"] == f"light.{other}":
            break
        panel.page.wait_for_timeout(100)
    press(panel, "Apply")
    shows(panel, "The home has changed since the preview")
    expect(panel.locator(".steps li")).to_contain_text([f"{other} lamp"])
    assert steward.status()["events"] == []


def test_a_load_is_opted_in_shed_put_back_and_taught_a_name(steward, visit):
    panel = visit(steward, "loads", hass={"language": "en", "themes": {"darkMode": True}})
    panel.get_by_label("May turn down").first.check()
    says(panel, "Saved")
    expect(panel.locator("ul.lined > li")).to_have_count(3)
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
    says(panel, "Cancelled the event.")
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
