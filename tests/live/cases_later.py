"""Commands for later, a deadline by voice, and questions that Home Assistant's recorder answers."""

import asyncio
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from cases_day_plan import CHARGER, SAFETY_NET, car, move_in, publish
from cases_feeds import grid, providers
from rig import until

from homes import speech, utility_room

ATHENS = ZoneInfo("Europe/Athens")


async def reply(rig, text):
    return speech(await rig.say(text, conversation="later"))


async def shows(rig, entity, state, seconds):
    async def there():
        return await rig.state(entity) == state

    await until(there, seconds, f"{entity} is {state}")


async def case_a_deadline_by_voice_is_a_run_in_the_homes_zone(rig):
    await move_in(rig, **car())
    await publish(rig, 3600, 0.4, 0.1, 0.1, 0.4, 0.4)
    by = (datetime.now(ATHENS) + timedelta(hours=4)).replace(second=0, microsecond=0)
    said = await reply(rig, f"have the car at 55 percent by {by:%-I:%M %p}")
    (run,) = (await rig.action("status"))["runs"]
    assert (run["load"], run["tag"], datetime.fromisoformat(run["by"])) == (CHARGER, "voice", by), run
    assert f"{datetime.fromisoformat(run['periods'][0]['start']).astimezone(ATHENS):%H:}" in said, said
    assert "0.3" in said, said


async def case_a_command_is_listed_and_outlasts_a_restart_of_home_assistant(rig):
    await rig.move_in(utility_room(switch_rail={"name": "Towel rail"}, binary_sensor_door={"name": "Shed door"}))
    await reply(rig, "when the shed door opens, turn on the towel rail")
    await rig.stop_home_assistant()
    await rig.start_home_assistant()
    await rig.house("load", utility_room(switch_rail={"name": "Towel rail"}, binary_sensor_door={"name": "Shed door"}))

    async def is_listed():
        return [own["entity_ids"] for own in (await rig.api("GET", "status")).get("later", [])] == [["switch.rail"]]

    await until(is_listed, 30, "the command is still planned")
    await rig.set({"binary_sensor.door": {"state": "on"}})
    await shows(rig, "switch.rail", "on", 30)


async def case_the_safety_net_ends_a_heaters_duration(rig):
    await rig.move_in(utility_room(climate_stove={"name": "Stove", "state": "off"}), SAFETY_NET)
    await reply(rig, "turn on the stove for 6 seconds")
    await asyncio.sleep(3)
    assert await rig.state("climate.stove") != "off"
    rig.kill_steward()
    await shows(rig, "climate.stove", "off", 90)


async def case_the_recorder_tells_when_and_who(rig):
    door, hidden = {"name": "Hatch", "device_class": "door"}, {"name": "Safe", "exposed": False}
    await rig.move_in(utility_room(binary_sensor_hatch=door, switch_pump={"name": "Pump"}, switch_safe=hidden))
    assert "no such change" in await reply(rig, "when did the hatch last open?")
    before = datetime.now(ATHENS)
    for state in ("on", "off"):
        await rig.set({"binary_sensor.hatch": {"state": state}, "switch.safe": {"state": state}})
    await reply(rig, "turn on the pump")
    await asyncio.sleep(2)
    opened = await reply(rig, "when did the hatch last open?")
    assert any(f"{before + timedelta(seconds=lag):%H:%M}" in opened for lag in (0, 2)), opened
    assert "seconds" in await reply(rig, "how long has the pump been on?")
    assert (await reply(rig, "who turned that on?")).startswith("I did")
    await rig.call("switch.turn_off", entity_id="switch.pump")
    await asyncio.sleep(1)
    (user,) = [user for user in await rig.ws("config/auth/list") if user["is_owner"]]
    assert (await reply(rig, "who turned the pump off?")).startswith(f"That was {user['name']}")
    assert "last" not in await reply(rig, "when did the safe last turn on?")


async def case_the_energy_dashboard_tells_what_was_used(rig):
    async with providers(rig):
        midnight = datetime.now(ATHENS).replace(hour=0, minute=0, second=0, microsecond=0).astimezone(UTC)
        rows = [
            {"start": (midnight - timedelta(hours=back)).isoformat(), "sum": 50 - back / 2} for back in range(40, 0, -1)
        ]
        about = {"statistic_id": "sensor.bought", "source": "recorder", "name": None, "unit_of_measurement": "kWh"}
        about |= {"has_sum": True, "mean_type": 0, "unit_class": "energy"}
        await rig.ws("recorder/import_statistics", metadata=about, stats=rows)
        await rig.ws("energy/save_prefs", energy_sources=[grid()])
        await rig.move_in(utility_room())
        assert (await reply(rig, "how much did we use yesterday?")).startswith("12 kilowatt hours")
