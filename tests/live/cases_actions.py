"""The actions, their installation, and the connection under them."""

import asyncio
import json
import os
import subprocess
from pathlib import Path

from rig import HA, STEWARD, Refused, until

from homes import draws, lists, load, nine_rooms, utility_room, visible

MIXED = utility_room(
    light_lamp={"state": "on", "brightness": 231, "watts": [0, 100]},
    fan_fan=load(60, percentage=66, speeds=3),
    climate_coil=load(90, state="heat", fan_mode="auto"),
    switch_pump=load(500),
    water_heater_tank=load(700, state="electric"),
    number_charger=load(920, state=16, min=6, max=16, unit="A"),
)


async def case_every_kind_of_load_is_shed_and_put_back_exactly(rig):
    await rig.move_in(MIXED)
    before, watts = await visible(rig), await rig.watts()
    answer = await rig.action("reduce_consumption", watts=9000, duration={"minutes": 5})
    assert (answer["status"], len(answer["steps"])) == ("partial", 6), answer
    assert abs(watts - await rig.watts() - answer["planned_watts"]) < 0.5
    assert (await rig.action("restore"))["status"] == "met"
    assert await visible(rig) == before


async def case_the_example_client_sees_a_light_dim_and_come_back(rig):
    await rig.move_in(utility_room(light_lamp={"state": "on", "brightness": 255, "watts": [0, 100]}))
    example = Path(rig.binary).parents[1] / "debug/examples/reduce"
    url, env = HA.replace("http", "ws") + "/api/websocket", os.environ | {"HASS_TOKEN": rig.token}
    client = await asyncio.create_subprocess_exec(example, url, "40", "2", env=env, stdout=subprocess.PIPE)
    printed, _ = await asyncio.wait_for(client.communicate(), 30)
    assert client.returncode == 0
    assert printed.decode().splitlines() == ["light.lamp is at 60%", "light.lamp is at 100%"], printed


async def case_each_form_of_the_fields_arrives(rig):
    await rig.move_in(utility_room(switch_a=load(500), switch_b=load(600)))
    for fields in ({"duration": "00:10:00", "spare": "switch.a"}, {"duration": 60, "spare": {"entity_id": "switch.a"}}):
        answer = await rig.action("reduce_consumption", watts="450", preview=True, **fields)
        assert [step["entity_id"] for step in answer["steps"]] == ["switch.b"], answer
    answer = await rig.action("reduce_consumption", watts=1, spare="{{ 'Utility' }}")
    assert answer["status"] == "rejected" and "{{ 'Utility' }}" in answer["message"]
    await draws(rig, 1400, 0)


async def case_a_tag_or_an_id_ends_only_its_own_claims(rig):
    await rig.move_in(utility_room(switch_a=load(500)))
    ids = {}
    for tag, watts in (("a", 5000), ("b", 6000), ("c", 7000), ("d", 8000)):
        ids[tag] = (await rig.action("limit_consumption", watts=watts, tag=tag))["id"]
    await rig.action("reduce_consumption", watts=500, tag="d")
    await rig.action("lift_limit", tag="a")
    await rig.action("lift_limit", id=str(ids["b"]))
    await rig.action("cancel", id=ids["c"])
    await lists(rig, "events", {"d": 500}, 0)
    await rig.action("cancel", tag="d")
    await lists(rig, "limits", {"d": 8000}, 0)
    await draws(rig, 800)


async def case_a_duration_ends_the_event_even_across_a_kill(rig):
    await rig.move_in(utility_room(switch_a=load(500)))
    await rig.action("reduce_consumption", watts=500, duration=2)
    await draws(rig, 300, 0)
    rig.kill_steward()
    await rig.start_steward()
    await draws(rig, 800)


async def case_installing_again_changes_nothing(rig):
    def files():
        config = rig.folder / "config"
        return {path: path.stat().st_mtime_ns for path in [config / "scripts.yaml", *config.glob("blueprints/*/*/*")]}

    await rig.move_in(utility_room())
    before = files()
    await rig.move_in(utility_room())
    assert files() == before


async def case_a_script_of_the_users_is_left_alone(rig):
    path, own = "/api/config/script/config/steward_restore", {"alias": "Mine", "sequence": [{"delay": 0}]}
    await rig.post(path, **own)
    try:
        await rig.move_in(utility_room())
        assert await rig.request("GET", path) == own
        assert "script.steward_restore is not Steward's own" in rig.log()
    finally:
        await rig.request("DELETE", path)
        await rig.ws("call_service", domain="script", service="reload")


async def case_a_call_fails_while_steward_is_down(rig):
    await rig.move_in(utility_room())
    rig.kill_steward()
    try:
        raise AssertionError(await rig.action("reduce_consumption", watts=100))
    except Refused as refusal:
        assert "Steward is not running" in str(refusal), refusal


async def case_registry_changes_count_without_a_restart(rig):
    await rig.move_in(utility_room(switch_a=load(500, labels=[]), switch_b=load(300)))

    async def offers(watts):
        return (await rig.action("reduce_consumption", watts=5000, preview=True))["planned_watts"] == watts

    assert await offers(300)
    await rig.ws("config/entity_registry/update", entity_id="switch.a", labels=["steward_flexible"])
    await until(lambda: offers(800), 3, "the label counts")


async def case_only_an_address_and_a_token_are_enough(rig):
    await rig.move_in(utility_room(light_a={"state": "on"}, switch_router={"state": "on"}))
    (rig.folder / "steward.toml").write_text(f'data_dir = "{rig.folder}/data"\nhome_assistant.token = "{rig.token}"')
    command = [rig.binary, "plan", "5", "--json", "--tolerance", "0", "--config", rig.folder / "steward.toml"]
    plan = json.loads(await asyncio.to_thread(subprocess.check_output, command))
    assert [(step["entity_id"], step["estimated"]) for step in plan["steps"]] == [("light.a", True)]
    assert "no meter" not in plan["message"]


async def case_a_wrong_token_and_an_unknown_entity_get_one_line_each(rig):
    await rig.move_in(nine_rooms(), '[loads."light.hal"]\nwatts = 5')
    assert "no entity `light.hal`, which is named under [loads]; did you mean `light.hall`?" in rig.log()
    rig.kill_steward()
    settings = rig.folder / "steward.toml"
    settings.write_text(settings.read_text().replace(rig.token, "wrong-secret"))
    command = [rig.binary, "run", "--config", settings]
    ended = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True, timeout=10)
    assert ended.returncode == 1 and ended.stderr.count("\n") == 1 and "refused the token" in ended.stderr
    assert "wrong-secret" not in ended.stderr and rig.token not in rig.log()


async def case_home_assistant_may_be_down_at_start_and_go_away_later(rig):
    home = utility_room(switch_a=load(500))
    await rig.move_in(home)
    await rig.action("reduce_consumption", watts=500, duration=3)
    await rig.stop_home_assistant()
    assert not await rig.answers(STEWARD + "/ready")
    rig.kill_steward()
    rig.launch_steward()
    await until(lambda: rig.answers(STEWARD + "/health"), 5, "Steward is healthy without Home Assistant")
    await rig.start_home_assistant()
    await until(lambda: rig.answers(STEWARD + "/ready"), 15, "Steward connects")
    # The device appears late, and as Steward left it.
    home["entities"]["switch.a"]["state"] = "off"
    await rig.house("load", home)
    await draws(rig, 800)
