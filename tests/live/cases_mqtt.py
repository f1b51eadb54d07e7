"""Steward's entities and its request topic, through Mosquitto and Home Assistant's own MQTT integration."""

import asyncio
import json
import subprocess
from datetime import UTC, datetime

from rig import until

from homes import draws, lists, load, utility_room

BROKER = '[mqtt]\nurl = "mqtt://127.0.0.1:1883"'


async def mosquitto(*command, payload=None):
    return (await asyncio.to_thread(subprocess.run, command, input=payload, capture_output=True, text=True)).stdout


async def publish(topic, payload, *flags):
    await mosquitto("mosquitto_pub", "-t", topic, "-s" if payload else "-n", *flags, payload=payload)


async def online():
    return await mosquitto("mosquitto_sub", "-t", "steward/status", "-C", "1", "-W", "1") == "online\n"


async def ask(payload):
    answer = asyncio.create_task(mosquitto("mosquitto_sub", "-t", "steward/response", "-C", "1", "-W", "3"))
    await asyncio.sleep(0.2)
    await publish("steward/request", payload)
    return json.loads(await answer or "null")


async def shows(rig, seconds=10, **wanted):
    async def there():
        return all([await rig.state(key.replace("_", ".steward_", 1)) == value for key, value in wanted.items()])

    await until(there, seconds, f"Home Assistant shows {wanted}")


async def claims(rig, kind):
    sensor = await rig.request("GET", f"/api/states/sensor.steward_{kind}")
    return [(claim["tag"], claim["state"]) for claim in sensor["attributes"]["claims"]]


async def case_it_appears_as_a_device_and_comes_back_after_each_restart(rig):
    rig.start_broker()
    await rig.move_in(utility_room(switch_a=load(500)), BROKER)
    flow = await rig.post("/api/config/config_entries/flow", handler="mqtt")
    form = {"broker": "127.0.0.1", "port": 1883} | {
        field["name"]: {"set_client_cert": False, "set_ca_cert": "off"}
        for field in flow["data_schema"]
        if "schema" in field
    }
    entry = await rig.post(f"/api/config/config_entries/flow/{flow['flow_id']}", **form)
    assert entry.get("type") == "create_entry", entry
    try:
        await shows(rig, sensor_state="idle", sensor_can_reduce="500.0", switch_pause="off", sensor_ends_at="unknown")
        await shows(rig, sensor_events="0", sensor_limits="0", sensor_meter="ok")
        await rig.action("reduce_consumption", watts=400)
        await shows(rig, 2, sensor_state="reducing", sensor_requested="400.0", sensor_measured="500.0")
        await rig.action("reduce_consumption", watts=100, tag="{{ 1 }}")
        await rig.action("limit_consumption", watts=4000, tag="tariff")
        await shows(rig, sensor_events="2", sensor_limits="1")
        assert await claims(rig, "events") == [(None, "in_force"), ("{{ 1 }}", "waiting")]
        assert await claims(rig, "limits") == [("tariff", "in_force")]
        await rig.action("lift_limit")
        await rig.call("button.press", entity_id="button.steward_restore")
        await draws(rig, 800)
        await shows(rig, sensor_state="idle")
        run = await ask('{"action": "run_by", "load": "switch.a", "duration": 60, "after": "3:00", "by": "3:01"}')
        start = datetime.fromisoformat(run["periods"][0]["start"]).astimezone(UTC).isoformat()
        await shows(rig, sensor_runs="1", sensor_next_run=start, sensor_money_saved="0.0")
        assert (await ask('{"action": "day_plan"}'))["slots"]
        assert (await ask('{"action": "follow_surplus", "leave": "50,5"}'))["requested_watts"] == 50.5
        await rig.action("restore")
        await shows(rig, sensor_runs="0", sensor_next_run="unknown")
        await rig.call("switch.turn_on", entity_id="switch.steward_pause")
        await shows(rig, sensor_state="paused", switch_pause="on")
        await rig.call("switch.turn_off", entity_id="switch.steward_pause")
        await shows(rig, sensor_state="idle")
        await rig.set({"sensor.home_power": {"available": False}})
        await shows(rig, sensor_meter="away")

        # Without the retained message, only a new announcement brings the device back.
        await publish("homeassistant/device/steward/config", "", "-r")
        await shows(rig, sensor_state=None)
        await publish("homeassistant/status", "online")
        await shows(rig, sensor_state="idle")

        rig.kill_steward()
        await shows(rig, sensor_state="unavailable")
    finally:
        await rig.request("DELETE", f"/api/config/config_entries/entry/{entry['result']['entry_id']}")


async def case_requests_arrive_on_a_topic_and_bad_ones_change_nothing(rig):
    rig.start_broker()
    await asyncio.sleep(0.3)
    await publish("steward/request", '{"action": "reduce_consumption", "watts": 1}', "-r")
    await rig.move_in(utility_room(switch_a=load(500), switch_b=load(600)), BROKER)
    await until(online, 10, "Steward is online")
    await draws(rig, 1400, 0)
    answer = await ask('{"action": "reduce_consumption", "watts": 400, "id": "abc"}')
    assert (answer["id"], answer["status"]) == ("abc", "met")
    for bad in ("restore", "[" * 5000, '{"action": "reduce_consumption", "watts": -1}', " " * 100_000):
        assert (await ask(bad))["status"] == "rejected"
    await publish("steward/request", " " * 1_000_000)
    await publish("steward/request", '{"action": "restore"}', "-r")
    await mosquitto("mosquitto_pub", "-t", "steward/request", "-l", payload='{"action": "x"}\n' * 5000)
    await asyncio.sleep(1)
    await draws(rig, 900, 0)

    rig.start_broker()
    await until(online, 10, "Steward finds the broker again")
    assert (await ask('{"action": "restore"}'))["status"] == "met"
    rig.stop_broker()


async def case_a_request_on_the_topic_has_a_tag_and_its_claim_an_id(rig):
    rig.start_broker()
    await rig.move_in(utility_room(switch_a=load(500), switch_b=load(600)), BROKER)
    await until(online, 10, "Steward is online")
    first = await ask('{"action": "reduce_consumption", "watts": 1000, "tag": "grid", "id": "abc"}')
    assert (first["id"], first["tag"]) == ("abc", "grid")
    await ask('{"action": "reduce_consumption", "watts": 600, "tag": "price"}')
    await ask('{"action": "limit_consumption", "watts": 4000, "tag": "grid"}')

    # `id` only pairs a response with its request, even if a claim has the same number.
    await ask(json.dumps({"action": "cancel", "id": first["claim_id"]}))
    await lists(rig, "events", {"grid": 1000, "price": 600}, 0)
    assert (await ask(json.dumps({"action": "cancel", "claim_id": first["claim_id"], "id": "d"})))["id"] == "d"
    await lists(rig, "events", {"price": 600}, 0)
    await draws(rig, 800)
    await ask('{"action": "lift_limit", "tag": "grid", "id": 77}')
    await lists(rig, "limits", {}, 0)
    rig.stop_broker()
