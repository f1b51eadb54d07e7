"""Making, seeing and ending requests in the panel, and its modes."""

import time

from conftest import HOSTILE, go, item, press, says, shows
from playwright.sync_api import expect


def ask_for(panel, watts):
    shows(panel, "I would reduce")
    panel.get_by_label("Power (W)").fill(str(watts))
    shows(panel, f"I would reduce consumption by {watts} watts")


def test_now_says_where_the_power_goes_and_what_steward_does(demo, visit):
    panel = visit(demo)
    expect(panel.locator(".big")).to_have_text("1,006 W")
    expect(panel.locator(".legend")).to_contain_text(["Grid 1,006", "Home 1,006"])
    expect(panel.locator(".doing")).to_contain_text("holding back 494 W until")
    expect(item(panel, "Use 475 W less")).to_contain_text("WC Light")


def test_an_event_is_ended_planned_and_applied_by_keyboard_and_the_focus_stays(demo, visit):
    panel = visit(demo)
    item(panel, "Use 475 W less").get_by_role("button").focus()
    demo.api("PUT", "limit", {"watts": 9000})
    shows(panel, "Stay under")
    panel.page.keyboard.press("Enter")
    expect(panel.locator(".big")).to_have_text("1,500 W")
    go(panel, "plan")
    ask_for(panel, 130)
    shows(panel, "Nobody is in")
    assert demo.status()["events"] == []
    panel.get_by_role("button", name="Apply").focus()
    panel.page.keyboard.press("Enter")
    shows(panel, "See all requests")
    expect(panel.get_by_role("button", name="Apply")).to_be_focused()
    assert (demo.status()["event"]["tag"], demo.status()["meter_watts"]) == ("panel", 1370)


def test_a_preview_that_no_longer_holds_is_not_applied(home, visit):
    lamps = {f"light.{own}": {"name": f"{own} lamp", "area": own, "state": "on", "watts": 100} for own in ("a", "den")}
    panel = visit(demo := home(lamps), "plan")
    ask_for(panel, 100)
    shown = demo.api("POST", "plans", {"watts": 100})[1]["steps"]
    demo.api("POST", f"artifacts/{shown[0]['entity_id']}/set", {"on": False})
    wanted = demo.api("POST", "plans", {"watts": 100})[1]["steps"]
    assert wanted != shown
    press(panel, "Apply")
    shows(panel, "The home has changed since the preview")
    assert demo.status()["events"] == []
    expect(panel.locator(".steps li")).to_contain_text([step["name"] for step in wanted])
    press(panel, "Apply")
    shows(panel, "See all requests")
    assert [step["name"] for step in demo.status()["event"]["steps"]] == [step["name"] for step in wanted]


def test_the_effect_on_a_running_request_is_shown_first(demo, visit):
    panel = visit(demo, "plan")
    ask_for(panel, 130)
    shows(panel, "“Use 475 W less”, asked by an automation, goes first")
    demo.api("POST", "events", {"watts": 50, "tag": "panel"})
    press(panel, "Apply")
    shows(panel, "This replaces “Use 50 W less”")
    assert sorted(own["requested_watts"] for own in demo.status()["events"]) == [50, 475]


def test_a_double_click_applies_once(demo, visit):
    demo.api("DELETE", "events/current")
    panel = visit(demo, "plan")
    ask_for(panel, 130)
    sent = []
    panel.page.on("request", lambda asked: asked.url.endswith("api/events") and sent.append(asked))
    panel.get_by_role("button", name="Apply").dblclick(delay=80)
    shows(panel, "See all requests")
    assert len(sent) == 1


def test_every_claim_is_listed_and_ended_by_itself_and_a_tag_stays_text(demo, visit):
    demo.api("DELETE", f"claims/{demo.status()['runs'][0]['id']}")
    demo.api("POST", "events", {"watts": 100, "tag": HOSTILE})
    demo.api("POST", "events", {"watts": 200, "tag": "constructor", "start": time.time() + 3600})
    demo.api("PUT", "limit", {"watts": 4000, "window": 15, "tag": "x" * 255})
    panel = visit(demo, viewport={"width": 320, "height": 760})
    claims = panel.locator("li.claim")
    expect(claims).to_contain_text(["in force", "behind another", "scheduled", "over 15 minutes"])
    expect(claims).to_contain_text(["an automation · until", HOSTILE, "“constructor” · from", "until it is ended"])
    assert panel.locator("main script, main img").count() == 0
    assert panel.evaluate("document.documentElement.scrollWidth") <= 320
    claims.first.get_by_role("button").click()
    expect(claims.first).to_contain_text(HOSTILE)
    claims.last.get_by_role("button").click()
    expect(claims).to_have_count(2)
    assert demo.status()["limits"] == []


def test_a_limit_is_set_shown_suspended_and_kept_in_the_history(demo, visit):
    panel = visit(demo, "plan")
    panel.get_by_label("At most (W)").fill("4.200")
    press(panel, "Set the limit")
    shows(panel, "without a thousands separator")
    panel.get_by_label("At most (W)").fill("4200")
    panel.get_by_label("What counts").select_option("15")
    press(panel, "Set the limit")
    says(panel, "4200")
    go(panel, "now")
    expect(item(panel, "Stay under 4,200 W")).to_contain_text("The average so far is")
    demo.api("PUT", "mode", {"mode": "paused"})
    expect(item(panel, "Stay under 4,200 W")).to_contain_text("suspended")
    go(panel, "history")
    expect(panel.locator("summary")).to_contain_text(["Stay under 4,200 W", "Car Charger to 80%", "Use 475 W less"])
    panel.get_by_text("Use 475 W less").click()
    expect(item(panel, "Use 475 W less").locator(".steps").get_by_text("WC Light")).to_be_visible()


def test_a_run_is_changed_ended_and_made_and_the_surplus_is_followed(demo, visit):
    panel, before = visit(demo, "day"), demo.status()["runs"][0]
    press(panel, "Change")
    panel.get_by_label("Amount (%)").fill("60")
    press(panel, "Save")
    shows(panel, "Car Charger to 60% by 07:00")
    assert [(own["need"], own["by"], own["tag"]) for own in demo.status()["runs"]] == [
        ({"level": 60}, before["by"], None)
    ]
    press(panel, "End")
    shows(panel, "Nothing is planned")
    panel.get_by_label("It needs").select_option("kwh")
    panel.get_by_label("Amount (kWh)").fill("7,5")
    panel.get_by_label("Every day").check()
    expect(panel.locator(".doing")).to_contain_text("would")
    assert demo.status()["runs"] == []
    press(panel, "Plan it")
    expect(item(panel, "7.5 kWh by 07:00")).to_contain_text("each day")
    press(panel, "Follow the surplus")
    shows(panel, "Follow the surplus, leaving 0")


def test_a_command_for_later_is_cancelled(demo, visit):
    demo.say("turn off the hall light in an hour")
    panel = visit(demo)
    item(panel, "I'll turn off Hall Light").get_by_role("button", name="Cancel").click()
    expect(item(panel, "I'll turn off")).to_have_count(0)
    assert demo.status()["later"] == []


def test_an_arrow_key_changes_no_mode_and_a_trial_is_recorded(demo, visit):
    panel = visit(demo, "setup")
    expect(panel.get_by_label("Active")).to_be_checked()
    panel.get_by_label("Active").focus()
    panel.page.keyboard.press("ArrowDown")
    shows(panel, "This puts every device back")
    assert demo.status()["state"] == "reducing"
    press(panel, "Switch mode")
    expect(panel.locator("#banner")).to_contain_text("Trial mode")
    assert demo.api("POST", "events", {"watts": 100})[1]["trial"]
    assert "I would turn off" in demo.say("turn off the hall light")
    assert demo.status()["meter_watts"] == 1500
    go(panel, "history")
    expect(item(panel, "Use 100 W less")).to_contain_text("Trial")


def test_preparing_to_uninstall_asks_first(demo, visit):
    panel = visit(demo, "setup")
    press(panel, "Prepare to uninstall")
    assert demo.status()["state"] == "reducing"
    press(panel, "Yes, remove them")
    shows(panel, "Everything is back")
    assert demo.status()["meter_watts"] == 1500


def test_a_page_that_was_opened_while_steward_was_down_fills(start, visit):
    panel = visit(demo := start())
    shows(panel, "From the grid")
    demo.process.kill()
    demo.process.wait()
    go(panel, "loads")
    expect(panel.locator("#banner")).to_contain_text("Steward doesn't answer")
    demo.port = start().port
    shows(panel, "Hall Light")
    expect(panel.locator("#banner")).to_be_hidden()


def test_a_token_is_asked_for(start, visit):
    panel = visit(start(STEWARD_HTTP__TOKEN="sesame"))
    panel.get_by_label("http.token").fill("sesame")
    panel.page.keyboard.press("Enter")
    shows(panel, "From the grid")
