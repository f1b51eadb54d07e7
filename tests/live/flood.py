"""Time and memory while 1,000 states change each second in an event, with 2,000 and with 20,000 entities."""

import asyncio
import os
import random
import statistics
import time
from pathlib import Path

from cases_strain import wyoming
from measure import large_home, megabytes, time_starts
from rig import STEWARD, Json, Rig, until

from homes import visible

RATE, SECONDS, SENTENCES = 1000, 15, 28
LAST, LAST_READING = "sensor.hall_illuminance", 12345


def cpu_seconds(rig: Rig) -> float:
    fields = Path(f"/proc/{rig.steward.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def changes(states: Json) -> list[tuple[str, Json]]:
    """Each differs from the state before it, or Home Assistant would fire nothing."""
    made = []
    for entity in random.Random(1).choices(list(states), k=RATE * SECONDS - 1):
        old = states[entity]
        states[entity] = {"on": "off", "off": "on"}.get(old) or old % 100 + 1
        made.append((entity, {"state": states[entity]}))
    return [*made, (LAST, {"state": LAST_READING})]


async def talk() -> str:
    """Two commands a second, each timed from the sentence to the answer, with Home Assistant's call in between."""
    times = []
    async with wyoming("flood") as say:
        for state in ("on", "off") * (SENTENCES // 2):
            began = time.monotonic()
            handled, answer = await say(f"turn {state} the coffee maker")
            times.append(time.monotonic() - began)
            assert handled and answer == f"Turned {state} Coffee Maker.", answer
            await asyncio.sleep(0.5 - times[-1])
    return f"median {statistics.median(times) * 1000:.0f} ms of {len(times)}, slowest {max(times) * 1000:.0f} ms"


async def flood_home(rig: Rig, entities: int) -> None:
    print(f"{entities:,} entities", flush=True)
    home = large_home(entities)
    added = {id: spec for id, spec in home["entities"].items() if "device" in spec}
    for id, spec in added.items():
        if id.startswith("light."):
            spec |= {"watts": [0, 10], "configured": False}
    await rig.move_in(home)
    await time_starts(rig)
    before = await visible(rig)
    answer = await rig.action("reduce_consumption", watts=200)
    shed = {step["entity_id"] for step in answer["steps"]}
    assert answer["status"] == "met" and shed, answer
    cpu = cpu_seconds(rig)
    print(f"a sentence before the flood: {await talk()}")
    talking = cpu_seconds(rig) - cpu
    print(f"CPU time: {talking / SENTENCES * 1000:.0f} ms a sentence")

    async def caught_up() -> bool:
        async with rig.http.get(f"{STEWARD}/api/artifacts/{LAST}/properties/reading") as reply:
            return await reply.json() == LAST_READING

    # What is shed is left alone: a resident's change would take it out of the event.
    script = changes({id: before[id][0] for id in added if id not in shed})
    connections, cpu = rig.log().count("connected to Home Assistant"), cpu_seconds(rig)
    sent, latency = await asyncio.gather(rig.house("flood", script, RATE), talk())
    ended = time.monotonic()
    await until(caught_up, 120, "Steward reports the last state")
    behind, cpu = time.monotonic() - ended, cpu_seconds(rig) - cpu - talking
    print(f"{sent['fired']:,} changes in {sent['seconds']:.1f} s: {sent['fired'] / sent['seconds']:.0f} a second")
    print(f"Home Assistant itself was at most {sent['late'] * 1000:.0f} ms late")
    print(f"CPU time, less that of the sentences: {cpu / sent['fired'] * 1000:.3f} ms a change")
    print(f"a sentence in the flood: {latency}")
    print(f"the last state is reported after {behind * 1000:.0f} ms")
    # A client that falls behind is dropped by Home Assistant, and would catch up by loading everything again.
    assert rig.log().count("connected to Home Assistant") == connections, rig.log()[-1500:]

    held = await visible(rig)
    assert (await rig.action("status"))["state"] == "reducing" and all(held[id] != before[id] for id in shed)
    answer = await rig.action("restore")
    after = await visible(rig)
    assert all(after[id] == before[id] for id in shed), answer
    print(f"the event held and restored {len(shed)} loads")
    print(f"resident memory: {megabytes(rig, 'VmRSS'):.1f} MB, peak {megabytes(rig, 'VmHWM'):.1f} MB", flush=True)


async def flood(rig: Rig) -> int:
    for entities in (2000, 20000):
        await flood_home(rig, entities)
    return 0
