"""Assist, through Home Assistant's Wyoming integration."""

import asyncio
import contextlib
import json
import shutil
import sqlite3
import subprocess

from homes import draws, load, nine_rooms, speech, utility_room


async def case_consumption_is_reduced_and_restored_by_voice(rig):
    await rig.move_in(utility_room(switch_a=load(500)))
    await rig.say("decrease consumption by 475 watts")
    await draws(rig, 300, 0)
    await rig.say("restore")
    await draws(rig, 800, 0)


async def case_a_question_keeps_the_microphone_open(rig):
    await rig.move_in(nine_rooms())
    asked = await rig.say("turn on the lights and set the temperature to 19")
    assert asked["continue_conversation"]
    await rig.say("the hall", asked["conversation_id"])
    entities = await rig.entities()
    assert (entities["light.hall"]["state"], entities["climate.hall"]["temperature"]) == ("on", 19)


async def case_every_kind_of_device_takes_its_command_and_its_undo(rig):
    await rig.move_in(
        utility_room(
            light_lamp={"state": "on", "color_mode": "rgb", "rgb_color": [0, 0, 255]},
            fan_fan={},
            cover_blind={"device_class": "blind"},
            valve_tap={},
            lock_door={"state": "unlocked"},
            climate_coil={"state": "heat"},
            media_player_radio={},
        )
        | {"units": "us_customary"}
    )
    before = await rig.entities()
    said = await rig.say(
        "make the lamp red, set the fan to 40%, open the blind halfway, open the tap, coil to 75 degrees"
    )
    after = await rig.entities()
    got = [after["light.lamp"]["rgb_color"], after["fan.fan"]["percentage"], after["cover.blind"]["position"]]
    assert got == [[255, 0, 0], 40, 50] and after["valve.tap"]["position"] == 100, speech(said)
    assert round(after["climate.coil"]["temperature"]) == 24
    await rig.say("undo", said["conversation_id"])
    undone = await rig.entities()
    assert abs(undone["climate.coil"].pop("temperature") - before["climate.coil"].pop("temperature")) < 0.3
    assert undone == before


async def case_the_built_in_agent_gets_only_strict_matches(rig):
    home = nine_rooms()
    home["entities"]["todo.shopping"] = {"name": "Shopping"}
    await rig.move_in(home)
    said = await rig.say("add milk to my shopping list and turn on the hall light")
    entities = await rig.entities()
    assert (entities["todo.shopping"]["state"], entities["light.hall"]["state"]) == ("1", "on"), speech(said)
    for sentence in ("do not unlock the front door", "unlokc the front door", "I wonder who would unlock front door"):
        await rig.say(sentence)
    assert await rig.entities() == entities


async def case_a_light_is_delayed_and_never_a_lock(rig):
    await rig.move_in(nine_rooms())
    for sentence in ("unlock the front door in 2 seconds", "turn on the hall light in 2 seconds"):
        await rig.say(sentence, room="hall")
    await asyncio.sleep(4)
    entities = await rig.entities()
    assert (entities["lock.front_door"]["state"], entities["light.hall"]["state"]) == ("locked", "on")


async def case_a_custom_sentence_wins_over_stewards_own_reading(rig):
    await rig.move_in(nine_rooms())
    own = {"sentences": ["turn on the hall light"], "slots": {"name": "Coffee Maker"}}
    folder = rig.folder / "config/custom_sentences/en"
    folder.mkdir(parents=True)
    try:
        (folder / "own.yaml").write_text(json.dumps({"language": "en", "intents": {"HassTurnOn": {"data": [own]}}}))
        await rig.call("conversation.reload")
        await rig.say("turn on the hall light")
    finally:
        shutil.rmtree(folder)
        await rig.call("conversation.reload")
    entities = await rig.entities()
    assert (entities["switch.coffee_maker"]["state"], entities["light.hall"]["state"]) == ("on", "off")


async def case_a_language_without_a_pack_goes_to_the_built_in_agent(rig):
    await rig.move_in(nine_rooms())
    await rig.say("accendi Hall Light", language="it")
    assert (await rig.entities())["light.hall"]["state"] == "on"


async def case_what_is_no_longer_exposed_no_longer_exists(rig):
    await rig.move_in(nine_rooms())
    hide = {"assistants": ["conversation"], "entity_ids": ["switch.coffee_maker"], "should_expose": False}
    await rig.ws("homeassistant/expose_entity", **hide)
    await asyncio.sleep(1)
    await rig.say("turn on the coffee maker")
    assert (await rig.entities())["switch.coffee_maker"]["state"] == "off"


async def case_chat_explains_and_the_history_keeps_no_health_reading(rig):
    await rig.move_in(nine_rooms())
    command = [rig.binary, "chat", "--explain", "--config", rig.folder / "steward.toml"]
    said = await asyncio.to_thread(subprocess.check_output, command, input="my pulse\nhall light on\n", text=True)
    assert "health.get_vital" in said and "72" in said and "Turned on Hall Light." in said
    rig.steward.terminate()
    assert await asyncio.to_thread(rig.steward.wait, 10) == 0
    with contextlib.closing(sqlite3.connect(rig.folder / "data/steward.db")) as store:
        assert store.execute("SELECT reply FROM messages").fetchall() == [("",), ("Turned on Hall Light.",)]
        assert store.execute("SELECT entity, fate FROM actions").fetchall() == [("light.hall", "done")]
