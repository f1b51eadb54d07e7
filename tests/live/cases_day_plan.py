"""Runs, the battery's modes, the month's peak and the money saved, with prices that change every few seconds."""

import asyncio
import json
import sqlite3
import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from cases_blueprints import automations, rests, save
from rig import until

from homes import draws, load, speech, utility_room

PRICE, CHARGER, MODE = "sensor.price", "number.charger", "input_select.battery"
BATTERY = '[battery]\nlevel = "sensor.battery"\nkwh = 0.1\nwatts = 10000\n'
SAFETY_NET = "[events]\nsafety_net_delay = 0\n"


def stamp(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def car():
    """It draws 3,680 W at 16 A, and is found paused and half full."""
    settings = {"pause_switch": "switch.charging", "connected": "binary_sensor.plug", "level": "sensor.car", "kwh": 60}
    needs = ["switch.charging", "binary_sensor.plug"]
    return {
        "number_charger": load(3680, state=16, min=6, max=16, unit="A", settings=settings, needs=needs),
        "switch_charging": {"name": "Charger", "state": "off"},
        "binary_sensor_plug": {"state": "on"},
        "sensor_car": {"state": 50, "unit": "%"},
    }


async def move_in(rig, settings="", **entities):
    await rig.call("input_select.select_option", entity_id=MODE, option="Self use")
    await rig.move_in(utility_room(sensor_price={"unit": "EUR/kWh"}, **entities), settings)
    await rig.api("PUT", "sensors", {"price": PRICE})


async def publish(rig, seconds, *prices):
    """Shows periods of so many seconds from now, and gives each one's end."""
    ends = [round(time.time()) + seconds * (index + 1) for index in range(len(prices))]
    rows = [{"start": stamp(end - seconds), "end": stamp(end), "value": p} for end, p in zip(ends, prices, strict=True)]
    await rig.set({PRICE: {"state": prices[0], "attributes": {"raw_today": rows}}})

    async def is_planned():
        return (await rig.action("day_plan"))["slots"][-1]["price"] == prices[-1]

    await until(is_planned, 3, "the day plan has the prices")
    return ends


async def wait_until(seconds):
    await asyncio.sleep(seconds - time.time())


async def has_mode(rig, option, seconds=3):
    async def there():
        return await rig.state(MODE) == option

    await until(there, seconds, f"the battery is in {option}")


async def case_the_money_saved_is_what_was_measured(rig):
    await move_in(rig, switch_tank=load(9000, state="off"))
    ends = await publish(rig, 4, 3.0, 3.0, 3.0, 1.0, 3.5)
    ended = await rig.listen("steward_run_ended")
    answer = await rig.action("run_by", load="switch.tank", duration=4, by=stamp(ends[-1]))
    assert [round(answer[key], 3) for key in ("kwh", "money", "saving")] == [0.01, 0.01, 0.02], answer
    assert (await rig.action("status"))["saved_money"] == 0
    await wait_until(ends[-1])
    await until(ended, 3, "the run ends")
    assert 0.018 <= (await rig.action("status"))["saved_money"] <= 0.021
    assert (await rig.api("GET", "history/events"))["items"][0]["event"]["phase"] == "ended"


async def case_a_car_that_is_unplugged_in_mid_run_makes_up_for_it(rig):
    await move_in(rig, **car())
    ends = await publish(rig, 5, 0.9, 0.1, 0.1, 0.8, 0.2, 0.7)
    await rig.action("run_by", load="switch.charging", duration=10, by=stamp(ends[-1]))
    await wait_until(ends[0])
    await draws(rig, 3980, 1)
    await wait_until(ends[1])
    await rig.set({"binary_sensor.plug": {"state": "off"}})
    await asyncio.sleep(1)
    assert (await rig.action("status"))["runs"][0]["phase"] == "away"
    await wait_until(ends[2] + 0.5)
    # The charger starts by itself for the car, in a dear period.
    await rig.set({"binary_sensor.plug": {"state": "on"}})
    await rig.set({"switch.charging": {"state": "on"}})
    await draws(rig, 300, 2)
    await wait_until(ends[3])
    await draws(rig, 3980, 1)
    await wait_until(ends[4])
    await draws(rig, 300, 1)


async def case_it_says_why_the_charger_is_off(rig):
    await move_in(rig, **car())
    ends = await publish(rig, 3600, 0.42, 0.11, 0.3)
    await rig.action("run_by", load=CHARGER, kwh="3,5", by=stamp(ends[-1]))
    said = speech(await rig.say("why is the charger off?"))
    start = datetime.fromtimestamp(ends[0], ZoneInfo("Europe/Athens")).strftime("%H:%M")
    assert all(part in said for part in ("0.42 euros", "0.11 euros", f"starts at {start}")), said


async def case_a_cap_follows_the_months_peak(rig):
    await move_in(rig, switch_heater=load(4000))
    await rig.action("limit_consumption", watts=3000, window=15, follow_peak=True)
    assert (await rig.action("status"))["limit"]["requested_watts"] == 3000
    rig.kill_steward()
    with sqlite3.connect(rig.folder / "data/steward.db") as database:
        today = datetime.now(ZoneInfo("Europe/Athens"))
        peak = json.dumps({"month": [today.year, today.month], "quarter": 5200, "hour": 4000})
        database.execute("UPDATE memory SET json = json_set(json, '$.peak', json(?)) WHERE name = 'ledger'", [peak])
    await rig.start_steward()
    status = await rig.action("status")
    assert (status["limit"]["requested_watts"], status["month_peak_watts"]) == (5200, 5200), status
    await draws(rig, 4300, 20)


async def case_a_battery_is_commanded_by_scripts_and_the_safety_net_ends_its_charge(rig):
    options = {"normal": "Self use", "hold": "Backup", "charge": "Force charge"}
    for mode, option in options.items():
        step = {"action": "input_select.select_option", "data": {"entity_id": MODE, "option": option}}
        await rig.post(f"/api/config/script/config/battery_{mode}", sequence=[step])
    try:
        modes = "[battery.modes]\n" + "".join(f'{mode} = "script.battery_{mode}"\n' for mode in options)
        await move_in(rig, BATTERY + modes + SAFETY_NET, sensor_battery={"state": 10, "unit": "%"})
        await publish(rig, 6, -0.5, *[0.9] * 200)
        await has_mode(rig, "Force charge")
        rig.kill_steward()
        await has_mode(rig, "Self use", 25)
    finally:
        for mode in options:
            await rig.request("DELETE", f"/api/config/script/config/battery_{mode}")


async def case_a_battery_mode_that_a_resident_chooses_stays(rig):
    modes = f'mode = "{MODE}"\nmodes = {{ normal = "self use", hold = "Backup", charge = "Force charge" }}\n'
    await move_in(rig, BATTERY + modes, sensor_battery={"state": 10, "unit": "%"})
    await publish(rig, 20, -0.5, *[0.9] * 60)
    await has_mode(rig, "Force charge")
    await rig.call("input_select.select_option", entity_id=MODE, option="Self use")
    await asyncio.sleep(3)
    await has_mode(rig, "Self use", 0)


async def case_the_blueprints_ask_for_daily_runs(rig):
    await move_in(rig, switch_tank=load(2000, state="off"), switch_router={"state": "on"}, **car())
    await publish(rig, 3600, 0.9, *[0.1] * 30)
    inputs = {"ready_by": {"load": CHARGER}, "cheapest_hours": {"load": "switch.tank", "duration": {"minutes": 1}}}
    async with automations(rig, **inputs):
        await rests(rig, *inputs)
        runs = {
            run["tag"]: (run["need"], run["by"][11:16], run["daily"]) for run in (await rig.action("status"))["runs"]
        }
        assert runs == {
            "automation.ready_by": ({"level": 80}, "07:00", True),
            "automation.cheapest_hours": ({"duration": 60}, "07:00", True),
        }
        await save(rig, "cheapest_hours", load=CHARGER)

        async def has_moved():
            return {run["load"] for run in (await rig.action("status"))["runs"]} == {CHARGER}

        await until(has_moved, 5, "the edited automation's run has moved to its new load")
    async with automations(rig, cheapest_hours={"load": "switch.router"}):
        await rests(rig, "cheapest_hours")
        assert any("not opted in" in note["message"] for note in await rig.ws("persistent_notification/get"))
