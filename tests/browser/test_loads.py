"""Choosing loads and sensors in the panel."""

import pytest
from conftest import HOSTILE, go, item, press, says, shows
from playwright.sync_api import expect

HEATER = {"switch.heater": {"name": "Heater", "area": "den", "state": "on", "watts": 900}}


def chosen(demo):
    return demo.api("GET", "loads?search=heater")[1]["items"][0]["chosen"]


def details(demo, visit):
    panel = visit(demo, "loads")
    panel.get_by_text("Watts, priority and times").click()
    return panel


def test_two_quick_ticks_with_slow_answers_leave_what_is_shown_stored(home, visit):
    panel = visit(demo := home(HEATER), "loads")
    shows(panel, "Heater")
    demo.delay = 0.3
    panel.get_by_label("Protect").evaluate("(own) => (own.click(), document.querySelector('[name=flexible]').click())")
    expect(panel.get_by_label("May turn down")).to_be_disabled()
    expect(panel.get_by_label("May turn down")).not_to_be_checked()
    expect(panel.get_by_label("Protect")).to_be_checked()
    assert demo.api("POST", "events", {"watts": 100})[1]["steps"] == []


def test_an_older_tab_sends_only_what_has_changed_and_then_shows_what_is_stored(home, visit):
    older = details(demo := home(HEATER), visit)
    newer = visit(demo, "loads")
    newer.get_by_label("Protect").check()
    says(newer, "Saved Heater.")
    older.get_by_label("Power at full").fill("850")
    with older.page.expect_request(lambda asked: asked.method == "PATCH") as sent:
        press(older, "Save")
    expect(older.get_by_label("Protect")).to_be_checked()
    assert (sent.value.post_data_json, chosen(demo)["protected"]) == ({"watts": 850}, True)
    assert demo.api("PUT", "loads/switch.heater", {"priority": 5})[1]["chosen"] == {"priority": 5}


def test_what_is_typed_outlasts_a_tick(home, visit):
    panel = details(demo := home(HEATER), visit)
    panel.get_by_label("Power at full").fill("850,5")
    panel.get_by_label("Priority").fill("7")
    panel.get_by_label("May turn down").check()
    says(panel, "Saved Heater.")
    expect(panel.get_by_label("Priority")).to_have_value("7")
    shows(panel, "Not saved yet")
    press(panel, "Save")
    shows(panel, "851 W, as set")
    assert {key: chosen(demo)[key] for key in ("flexible", "priority")} == {"flexible": True, "priority": 7}


@pytest.mark.parametrize(
    ("label", "text", "message"),
    [
        ("Priority", "150", "Enter a whole number from 0 to 100."),
        ("Priority", "2.5", "Enter a whole number from 0 to 100."),
        ("Shortest time off", "500", "the longest time off, which is 120 min"),
    ],
)
def test_a_wrong_value_is_explained_at_its_field(home, visit, label, text, message):
    panel = details(demo := home(HEATER), visit)
    before, field = chosen(demo), panel.get_by_label(label)
    field.fill(text)
    press(panel, "Save")
    expect(field.locator("..").get_by_role("alert")).to_contain_text(message)
    expect(field).to_be_focused()
    assert chosen(demo) == before


def test_a_helper_is_offered_only_by_its_whole_id(home, visit):
    price = {"name": "Price", "min": 0, "max": 1, "step": 0.01, "state": 0.3}
    panel = visit(home(HEATER | {"input_number.price": price, "input_boolean.guests": {"name": "Guests"}}), "loads")
    expect(panel.locator("ul.lined > li")).to_contain_text(["Heater"])
    expect(panel.locator("ul.lined > li")).to_have_count(1)
    panel.get_by_label("Search").fill("input_number.price")
    expect(item(panel, "Price")).to_have_count(1)


def test_a_meter_that_is_not_believed_is_named_and_a_battery_can_be_chosen(home, visit):
    battery = {"name": "Cellar", "device_class": "power", "unit": "W", "state": 0}
    panel = visit(demo := home({"sensor.cellar": battery}, base_watts=5e7))
    shows(panel, "The meter's reading is impossible")
    go(panel, "loads")
    panel.get_by_label("The home battery's power").select_option("sensor.cellar")
    says(panel, "Saved.")
    assert demo.api("GET", "sensors")[1]["battery_power"]["in_use"] == "sensor.cellar"


def test_a_fixed_export_price_is_typed_and_an_unknown_feed_is_refused(demo, visit):
    panel = visit(demo, "loads")
    for label, text in [("Export price", "0,08"), ("Import price", "sensor.none")]:
        panel.get_by_label(label).fill(text)
        panel.get_by_label(label).blur()
    says(panel, "Saved.")
    shows(panel, "is no entity")
    roles = demo.api("GET", "sensors")[1]
    assert (roles["export_price"]["in_use"], roles["price"]["in_use"]) == (0.08, None)


def test_a_load_is_opted_in_with_one_click_and_a_name_stays_text(odd_home, visit):
    panel = visit(demo := odd_home(), "loads")
    panel.get_by_label("May turn down").check()
    says(panel, f"Saved {HOSTILE}.")
    assert demo.api("POST", "events", {"watts": 100})[1]["planned_watts"] == 900
    demo.say(f"Grandma said {HOSTILE}")
    for name in ("now", "plan", "teach"):
        go(panel, name)
        shows(panel, HOSTILE)
        assert panel.locator("main script, main img").count() == 0
    go(panel, "loads")
    panel.get_by_label("Protect").check()
    go(panel, "now")
    expect(panel.locator(".big")).to_have_text("900 W")


def test_the_settings_file_wins_and_says_so(odd_home, visit):
    panel = visit(odd_home(STEWARD_LOADS__SWITCH__ODD__FLEXIBLE="false"), "loads")
    shows(panel, "Fixed by the settings file: May turn down.")
    expect(panel.get_by_label("May turn down")).to_be_disabled()
