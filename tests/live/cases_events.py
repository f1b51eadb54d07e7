"""Holding events: other people's calls, stops, the safety net, and the energy dashboard."""

import asyncio
import time
from datetime import datetime
from zoneinfo import ZoneInfo

from rig import until

from homes import draws, load, utility_room, visible

HEATING = utility_room(
    switch_heater=load(500),
    water_heater_tank=load(700, state="electric"),
    climate_pump=load(900, state="heat", temperature=21, settings={"setpoint_offset": 2}),
    number_charger=load(920, state=16, min=6, max=16, unit="A", settings={"pause_switch": "switch.charger"}),
    switch_charger={"state": "on"},
)


async def case_home_assistant_puts_heating_back_by_itself_and_only_once(rig):
    await rig.move_in(HEATING, "[events]\nsafety_net_delay = 0")
    before = await visible(rig)
    answer = await rig.action("reduce_consumption", watts=9000, duration=3)
    rig.kill_steward()
    shed = await visible(rig)
    assert len(answer["steps"]) == 4 and shed["climate.pump"][3] == 19 and shed["switch.charger"] == ["off"], answer

    async def back():
        return await visible(rig) == before and await rig.state("automation.steward_safety_net") == "off"

    await until(back, 45, "the safety net puts everything back")
    await rig.set({"switch.heater": {"state": "off"}})
    await rig.start_steward()

    async def gone():
        return rig.nets() == []

    await until(gone, 5, "Steward removes the net")
    assert (await visible(rig))["switch.heater"] == ["off"]


async def case_a_clean_stop_restores_and_the_next_start_resumes(rig):
    await rig.move_in(utility_room(switch_a=load(2000), switch_b=load(2000)))
    await rig.action("reduce_consumption", watts=4000)
    rig.steward.terminate()
    assert await asyncio.to_thread(rig.steward.wait, 9) == 0
    await draws(rig, 4300, 0)
    assert rig.nets() == []
    await rig.start_steward()
    await draws(rig, 300)


async def case_an_all_off_by_area_label_or_group_keeps_what_is_shed_off(rig):
    home = utility_room(light_a=load(50, labels=["bedtime", "steward_flexible"]), light_all={"members": ["light.a"]})
    for action, target in (
        ("homeassistant.turn_off", {"area_id": "utility"}),
        ("light.turn_off", {"label_id": "bedtime"}),
        ("light.turn_off", {"entity_id": "light.all"}),
        ("light.turn_off", {"entity_id": "all"}),
    ):
        await rig.move_in(home)
        await rig.action("reduce_consumption", watts=50)
        await rig.call(action, **target)
        await rig.action("restore")
        assert await rig.watts() == 300, target


async def case_a_tank_that_never_shows_off_is_put_back_by_steward_and_by_the_net(rig):
    home = utility_room(water_heater_tank=load(700, state="electric", program="eco"))
    await rig.move_in(home, "[events]\nsafety_net_delay = 0")
    await rig.action("reduce_consumption", watts=700)
    assert (await rig.watts(), await rig.state("water_heater.tank")) == (300, "eco")
    await rig.action("restore")
    await draws(rig, 1000)

    await rig.move_in(home, "[events]\nsafety_net_delay = 0")
    asked = asyncio.create_task(rig.api("POST", "events", {"watts": 700, "duration": 3}))
    await draws(rig, 300)
    asked.cancel()
    rig.kill_steward()
    await draws(rig, 1000, 30)
    assert await rig.state("water_heater.tank") == "eco"


async def case_a_load_that_is_renamed_while_it_is_shed_comes_back(rig):
    await rig.move_in(utility_room(switch_a=load(500), switch_b=load(600)))
    await rig.action("reduce_consumption", watts=500)
    await rig.ws("config/entity_registry/update", entity_id="switch.a", new_entity_id="switch.towel_rail")

    async def followed():
        steps = (await rig.action("status"))["event"]["steps"]
        net = (rig.folder / "config/automations.yaml").read_text()
        return [step["entity_id"] for step in steps] == ["switch.towel_rail"] and "switch.towel_rail" in net

    await until(followed, 5, "the event and the safety net have the new id")
    await draws(rig, 900, 0)
    await rig.action("restore")
    await draws(rig, 1400)


async def case_start_shortfall_and_end_are_fired(rig):
    await rig.move_in(utility_room(switch_a=load(500)))
    heard = [await rig.listen(f"steward_{kind}") for kind in ("started", "shortfall", "ended")]
    answer = await rig.action("reduce_consumption", watts=800, duration=1)
    assert answer["measured_watts"] == 500, answer
    await until(heard[2], 5, "the end is fired")
    assert [[event["planned_watts"] for event in await events()] for events in heard] == [[500]] * 3


async def case_a_start_is_in_home_assistants_own_time_zone(rig):
    await rig.move_in(utility_room(switch_a=load(500)))

    def local(seconds):
        return datetime.fromtimestamp(time.time() + seconds, ZoneInfo("Europe/Athens")).strftime("%F %T")

    later = local(3600)
    for start in (later, local(3)):
        assert (await rig.action("reduce_consumption", watts=500, start=start))["steps"] == []
    await draws(rig, 300)
    assert len((await rig.action("status"))["scheduled"]) == 1
    assert "Cancelled" in (await rig.action("cancel", start=later))["message"]
    assert (await rig.action("reduce_consumption", watts=500, start="soon"))["status"] == "rejected"


async def case_powercalc_and_the_thermostats_own_word_count(rig):
    sensor = {"device_class": "power", "unit": "W"}
    await rig.move_in(
        utility_room(
            switch_a=load(640, configured=False),
            sensor_a=sensor | {"meters": "switch.a", "attributes": {"source_entity": "switch.a"}},
            sensor_sum=sensor | {"state": 5000, "attributes": {"source_entity": "switch.a", "is_group": True}},
            water_heater_tank=load(2000, state="electric", attributes={"hvac_action": "idle"}),
        )
    )
    steps = (await rig.action("reduce_consumption", watts=600))["steps"]
    assert [(s["watts"], s["source"], s["idle"]) for s in steps] == [(640, "sensor", False), (0, "setting", True)]


async def case_the_energy_dashboard_names_the_meter_and_its_sign(rig):
    home = utility_room(sensor_inverter={"device_class": "power", "unit": "kW", "state": -1.5})
    del home["entities"]["sensor.home_power"]
    grid = {
        "type": "grid",
        "stat_energy_from": "sensor.energy",
        "cost_adjustment_day": 0,
        "power_config": {"stat_rate_inverted": "sensor.inverter"},
    }
    await rig.ws("energy/save_prefs", energy_sources=[grid])
    try:
        await rig.move_in(home)
        assert (await rig.action("status"))["meter_watts"] == 1500
    finally:
        await rig.ws("energy/save_prefs", energy_sources=[])


async def case_an_all_off_by_area_does_not_reach_a_hidden_heater(rig):
    await rig.move_in(utility_room(switch_a=load(500)))
    await rig.ws("config/entity_registry/update", entity_id="switch.a", hidden_by="user")
    await asyncio.sleep(0.5)
    await rig.action("reduce_consumption", watts=500)
    await rig.call("switch.turn_off", area_id="utility")
    await rig.action("restore")
    await draws(rig, 800, 0)
