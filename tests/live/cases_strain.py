"""Many conversations at once, and Home Assistant or the broker going away in mid-command."""

import asyncio
import contextlib
import itertools
import json

from cases_mqtt import BROKER, ask, online, publish
from rig import STEWARD, until

from homes import draws, load, utility_room

BUSY = "Steward has too many requests right now. Please try again shortly."


@contextlib.asynccontextmanager
async def wyoming(conversation, device=None):
    """Gives a way to say a sentence, which returns whether it was handled, and the answer."""
    reader, writer = await asyncio.open_connection("127.0.0.1", 10500)

    async def say(text):
        data = {"text": text, "language": "en", "context": {"conversation_id": conversation, "device_id": device}}
        writer.write(json.dumps({"type": "transcript", "data": data}).encode() + b"\n")
        header = json.loads(await asyncio.wait_for(reader.readline(), 90))
        return header["type"] == "handled", json.loads(await reader.readexactly(header["data_length"]))["text"]

    with contextlib.closing(writer):
        yield say


async def stalls(rig, entity):
    async def called():
        return (await rig.entities())[entity].get("stalled")

    await until(called, 10, f"the call reaches {entity}")


async def case_each_of_200_conversations_at_once_gets_its_own_answer(rig):
    words = ("Amber", "Birch", "Cedar", "Daisy", "Ember", "Fern", "Garnet", "Hazel", "Ivory", "Juniper")
    names = itertools.product(words, ("Suite", "Cabin", "Lodge", "Studio"), ("North", "South", "East", "West", "Annex"))
    rooms = {f"room_{number}": " ".join(name) for number, name in enumerate(names)}
    lights = {f"light.{room}": {"name": f"{name} Light", "area": room} for room, name in rooms.items()}
    await rig.move_in({"areas": {room: {"name": name} for room, name in rooms.items()}, "entities": lights})
    together = asyncio.Barrier(len(rooms))

    async def converse(room, level):
        """Every plan is open before any is answered, so a mix-up would set another room's light."""
        async with wyoming(room, rig.satellites[room]) as say:
            await together.wait()
            _, asked = await say("it's dark in here")
            await together.wait()
            return asked, None if asked == BUSY else await say(f"yes, but at {level} percent")

    levels = {room: 10 + number % 60 for number, room in enumerate(rooms)}
    answers = await asyncio.gather(*(converse(room, level) for room, level in levels.items()))
    entities, served = await rig.entities(), 0
    for (room, level), (asked, done) in zip(levels.items(), answers, strict=True):
        light = entities[f"light.{room}"]
        if done in (None, (False, BUSY)):
            assert light["state"] == "off", room
            continue
        assert light["name"] in asked and done == (True, f"Set {light['name']} to {level} percent."), (asked, done)
        assert (light["state"], round(light["brightness"] / 2.55)) == ("on", level), light
        served += 1
    async with wyoming("afterwards") as say:
        assert served > 0 and (await say(f"turn on {rooms['room_0']} Light"))[0]


async def case_a_command_that_home_assistant_leaves_unanswered_fails_and_is_not_repeated(rig):
    await rig.move_in(utility_room(light_lamp={"fault": "stalls"}))
    async with wyoming("before") as say:
        answer = asyncio.create_task(say("turn on the lamp"))
        await stalls(rig, "light.lamp")
        # A clean stop would wait for the call. A kill loses what is not yet saved, so that is saved first.
        await rig.house("save")
        rig.hass.kill()
        try:
            await asyncio.to_thread(rig.hass.wait)
            assert await answer == (False, "Lamp didn't respond."), answer
            assert await say("turn on the lamp") == (False, "Steward isn't connected to Home Assistant right now.")
        finally:
            await rig.start_home_assistant()
    await rig.house("load", utility_room(light_lamp={}, switch_pump={}))
    await until(lambda: rig.answers(STEWARD + "/ready"), 40, "Steward connects again")

    async def obeys():
        async with wyoming("after") as say:
            return (await say("turn on the pump"))[0]

    await until(obeys, 10, "Steward takes commands again")
    entities = await rig.entities()
    assert (entities["light.lamp"]["state"], entities["switch.pump"]["state"]) == ("off", "on")


async def case_a_request_is_finished_though_the_broker_goes_away_under_it(rig):
    rig.start_broker()
    await rig.move_in(utility_room(switch_a=load(500, fault="stalls")), BROKER)
    await until(online, 10, "Steward is online")
    await publish("steward/request", '{"action": "reduce_consumption", "watts": 400}')
    await stalls(rig, "switch.a")
    rig.stop_broker()
    await rig.set({"switch.a": {"fault": None}})
    await draws(rig, 300)
    rig.start_broker()
    await until(online, 20, "Steward finds the broker again")
    await draws(rig, 300, 0)
    answer = await ask('{"action": "restore", "id": "later"}')
    assert (answer["id"], answer["status"]) == ("later", "met"), answer
    await draws(rig, 800, 0)
    rig.stop_broker()
