"""Each automation blueprint, loaded and triggered."""

import asyncio
import contextlib
import re
import shutil
import sqlite3
import time

from rig import HERE, STEWARD, until

from homes import draws, lists, load, utility_room, visible

SIGNAL, PRICE, PATH = "input_boolean.signal", "input_number.price", "/api/config/automation/config"
FIXTURES = HERE.parent / "fixtures"


async def signal(rig, state):
    await rig.call(f"input_boolean.turn_{state}", entity_id=SIGNAL)


async def price(rig, value):
    await rig.call("input_number.set_value", entity_id=PRICE, value=value)


async def save(rig, name, **inputs):
    """Saves `automation.<name>`, made from the blueprint of that name."""

    async def offered():
        return f"steward/{name}.yaml" in await rig.ws("blueprint/list", domain="automation")

    await until(offered, 5, "the blueprint is installed")
    reloaded = await rig.listen("automation_reloaded")
    saved = await rig.post(
        f"{PATH}/{name}", alias=name, use_blueprint={"path": f"steward/{name}.yaml", "input": inputs}
    )
    assert saved == {"result": "ok"}, saved
    await until(reloaded, 5, "the automation loads")


async def rests(rig, *names):
    """Waits until these automations have run, and are no longer running."""

    async def done():
        states = [await rig.request("GET", f"/api/states/automation.{name}") for name in names]
        return all(s["attributes"].get("last_triggered") and s["attributes"]["current"] == 0 for s in states)

    await until(done, 15, f"{names} have run")


@contextlib.asynccontextmanager
async def automations(rig, **inputs_by_name):
    try:
        for name, inputs in inputs_by_name.items():
            await save(rig, name, **inputs)
        yield
    finally:
        for name in inputs_by_name:
            await rig.request("DELETE", f"{PATH}/{name}")


@contextlib.asynccontextmanager
async def automation(rig, name, home=None, **inputs):
    await signal(rig, "off")
    await price(rig, 0)
    await rig.move_in(home or utility_room(switch_a=load(500)))
    async with automations(rig, **{name: inputs}):
        await rests(rig, name)
        yield


async def toggles(rig, *meters):
    for watts in meters:
        await rig.call("input_boolean.toggle", entity_id=SIGNAL)
        await draws(rig, watts)


async def case_a_utilitys_event(rig):
    async with automation(rig, "utility_event", signal=SIGNAL, watts=400):
        await toggles(rig, 300, 800)


async def case_a_capacity_limit(rig):
    async with automation(rig, "capacity_limit", signal=SIGNAL, watts=600, window="0"):
        await toggles(rig, 300, 800)


async def case_a_price_threshold(rig):
    inputs = {"price": PRICE, "threshold": 0.3, "watts": 400, "steady": {"seconds": 0}}
    async with automation(rig, "price_threshold", **inputs):
        for value, watts in ((0.4, 300), (0.3, 800)):
            await price(rig, value)
            await draws(rig, watts)


async def case_solar_surplus(rig):
    home = utility_room(switch_boiler=load(1000, state="off", labels=["steward_absorbs"]))
    async with automation(rig, "solar_surplus", home):
        for base, watts in ((-1500, -500), (-1200, -200), (200, 200)):
            await rig.set({"base": {"watts": base}})
            await rig.call("automation.trigger", entity_id="automation.solar_surplus")
            await draws(rig, watts, 30)


async def case_solar_surplus_follows_the_sun_behind_a_reduction(rig):
    home = utility_room(switch_boiler=load(1000, state="off", labels=["steward_absorbs"]), switch_a=load(500))
    await rig.move_in(home | {"base_watts": -2000})
    async with automations(rig, solar_surplus={}):
        await draws(rig, -500)
        await rests(rig, "solar_surplus")
        await rig.action("reduce_consumption", watts=500, tag="utility")
        await draws(rig, -2000)
        await rig.set({"base": {"watts": -1800}})
        await rig.call("automation.trigger", entity_id="automation.solar_surplus")
        await lists(rig, "surplus", {"automation.solar_surplus": 100})
        await rig.action("cancel", tag="utility")
        await draws(rig, -300, 10)


async def case_the_phone_asks_and_only_yes_acts(rig):
    async with automation(rig, "ask_first", signal=SIGNAL, notify="notify.phone", watts=400):
        for button, watts in ((1, 800), (0, 300)):
            heard = await rig.listen("phone")
            await signal(rig, "off")
            await signal(rig, "on")
            await until(heard, 5, "the phone is asked")
            (note,) = await heard()
            assert "500 watts" in note["message"] and await rig.watts() == 800
            await rig.post("/api/events/mobile_app_notification_action", **note["data"]["actions"][button])
            await asyncio.sleep(1)
            await draws(rig, watts, 0)
        await lists(rig, "events", {"automation.ask_first": 400}, 0)


async def case_a_price_peak_comes_and_goes_during_a_utilitys_event(rig):
    # By its unit the charger draws 230 W an ampere. Only the meter shows that it has three phases.
    charger = load(11040, state=16, min=6, max=16, unit="A", configured=False)
    await signal(rig, "off")
    await price(rig, 0.2)
    await rig.move_in(utility_room(switch_plug=load(1000, lag=9), number_charger=charger))
    before = await visible(rig)

    async def sheds(least, most):
        async def there():
            await asyncio.sleep(0.2)
            event, shed = (await rig.action("status"))["event"], 12340 - await rig.watts()
            return (
                event and event["status"] == "met" and least <= shed <= most and abs(event["planned_watts"] - shed) < 50
            )

        await until(there, 60, f"{least} to {most} W are shed, and Steward knows it")

    peak = {"price": PRICE, "threshold": 0.4, "watts": 7500, "steady": {"seconds": 1}}
    async with automations(rig, utility_event={"signal": SIGNAL, "watts": 2000}, price_threshold=peak):
        await signal(rig, "on")
        await sheds(2000, 2760)
        await price(rig, 0.6)
        await sheds(7500, 7900)
        await lists(rig, "events", {"automation.utility_event": 2000, "automation.price_threshold": 7500}, 0)
        await price(rig, 0.2)
        await lists(rig, "events", {"automation.utility_event": 2000})
        await sheds(2000, 3100)
        await signal(rig, "off")
        await draws(rig, 12340, 30)
        # A command that was still on its way would arrive now.
        await asyncio.sleep(10)
        assert await visible(rig) == before
        assert (await rig.action("status"))["overrides"] == {}


async def case_they_act_when_created_and_a_reload_renews_nothing(rig):
    await signal(rig, "on")
    await price(rig, 0.6)
    await rig.move_in(utility_room(switch_a=load(500)))
    asked = await rig.listen("phone")
    async with automations(
        rig,
        utility_event={"signal": SIGNAL, "watts": 400},
        capacity_limit={"signal": SIGNAL, "watts": 4000},
        price_threshold={"price": PRICE, "threshold": 0.4, "watts": 300, "steady": {"seconds": 1}},
        ask_first={"signal": SIGNAL, "notify": "notify.phone", "watts": 200},
    ):
        await lists(rig, "events", {"automation.utility_event": 400, "automation.price_threshold": 300})
        await lists(rig, "limits", {"automation.capacity_limit": 4000})
        await until(asked, 5, "the phone is asked")
        await rig.action("restore")
        await rig.action("lift_limit")
        await rig.call("automation.reload")
        await asyncio.sleep(2)
        assert ((await rig.action("status"))["state"], await rig.watts(), len(await asked())) == ("idle", 800, 1)


async def case_a_price_has_to_be_steady_when_its_automation_is_created(rig):
    await rig.move_in(utility_room(sensor_price={"state": 0.2}, switch_a=load(500)))
    started = await rig.listen("steward_started")
    inputs = {"price": "sensor.price", "threshold": 0.4, "watts": 400, "steady": "00:00:03"}
    await rig.set({"sensor.price": {"state": 0.6}})
    async with automations(rig, price_threshold=inputs):
        await rig.set({"sensor.price": {"state": 0.2}})
        await asyncio.sleep(3.5)
        assert await started() == []
        await rig.set({"sensor.price": {"state": 0.6}})
        await draws(rig, 300)
        await rig.set({"sensor.price": {"available": False}})
        await asyncio.sleep(3.5)
        await draws(rig, 300, 0)


async def case_a_gap_in_the_signal_changes_nothing_and_an_absent_steward_is_waited_for(rig):
    home = utility_room(binary_sensor_grid={}, switch_a=load(500))
    async with automation(rig, "utility_event", home, signal="binary_sensor.grid", watts=400):
        rig.kill_steward()
        await rig.set({"binary_sensor.grid": {"state": "on"}})
        await asyncio.sleep(3.5)
        await rig.start_steward()
        await draws(rig, 300, 10)
        event = (await rig.action("status"))["event"]
        for available in (False, True):
            await rig.set({"binary_sensor.grid": {"available": available}})
            await rests(rig, "utility_event")
            assert (await rig.action("status"))["event"]["ends_at"] == event["ends_at"]


async def case_they_catch_up_when_home_assistant_starts(rig):
    home = utility_room(binary_sensor_grid={"state": "on"}, switch_a=load(500))
    await signal(rig, "on")
    await price(rig, 0.6)
    await rig.move_in(home)
    async with automations(
        rig,
        utility_event={"signal": SIGNAL, "watts": 400},
        capacity_limit={"signal": "binary_sensor.grid", "watts": 4000},
        price_threshold={"price": PRICE, "threshold": 0.4, "watts": 300, "steady": {"seconds": 1}},
    ):
        await lists(rig, "events", {"automation.utility_event": 400, "automation.price_threshold": 300})
        await lists(rig, "limits", {"automation.capacity_limit": 4000})
        await rig.action("restore")
        await rig.stop_home_assistant()
        await rig.start_home_assistant()
        await until(lambda: rig.answers(STEWARD + "/ready"), 20, "Steward connects")
        await lists(rig, "events", {"automation.utility_event": 400, "automation.price_threshold": 300}, 15)
        # The limit's signal is still missing. It appears late, and went off meanwhile.
        await rests(rig, "capacity_limit")
        await lists(rig, "limits", {"automation.capacity_limit": 4000}, 0)
        home["entities"]["binary_sensor.grid"]["state"] = "off"
        await rig.house("load", home)
        await lists(rig, "limits", {})


@contextlib.asynccontextmanager
async def upgraded(rig, state):
    """Starts on what 0.1.0 left in mid-event: its database, its capacity blueprint, and two loads that are off."""
    home = utility_room(switch_a=load(500), switch_b=load(600), switch_c=load(700))
    await signal(rig, state)
    await rig.move_in(home)
    rig.kill_steward()
    await rig.set({"switch.a": {"state": "off"}, "switch.b": {"state": "off"}})

    dump = (FIXTURES / "format-1-in-event.sql").read_text()
    age = int(time.time() - 60) * 1000 - int(re.search(r'"started_at":(\d+)', dump)[1])
    shutil.rmtree(data := rig.folder / "data")
    data.mkdir()
    with contextlib.closing(sqlite3.connect(data / "steward.db")) as database:
        database.executescript(re.sub(r"\b\d{13}\b", lambda then: str(int(then[0]) + age), dump))

    old = (FIXTURES / "capacity_limit-0.1.0.yaml").read_text()
    await rig.ws(
        "blueprint/save", domain="automation", path="steward/capacity_limit.yaml", yaml=old, allow_override=True
    )
    async with automations(rig, capacity_limit={"signal": SIGNAL, "watts": 1200, "window": "0"}):
        await rig.start_steward()
        await rests(rig, "capacity_limit")
        yield


async def case_after_an_upgrade_the_capacity_blueprint_changes_and_lifts_its_limit(rig):
    async with upgraded(rig, "on"):
        await lists(rig, "limits", {"voice": 1100, "automation.capacity_limit": 1200})
        await lists(rig, "events", {"utility": 450, "tomorrow": 650}, 0)
        await draws(rig, 1000, 0)
        await save(rig, "capacity_limit", signal=SIGNAL, watts=1500, window="0")
        await lists(rig, "limits", {"voice": 1100, "automation.capacity_limit": 1500})
        await signal(rig, "off")
        await lists(rig, "limits", {"voice": 1100})
        await rig.action("lift_limit", tag="voice")
        await rig.action("cancel", tag="utility")
        await draws(rig, 2100)


async def case_after_an_upgrade_an_idle_capacity_blueprint_leaves_an_untagged_limit(rig):
    async with upgraded(rig, "off"):
        await lists(rig, "limits", {"voice": 1100, None: 1200}, 0)
