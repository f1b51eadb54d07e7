"""Start-up time and memory with 2,000 entities."""

import asyncio
import json
import statistics
import time
from pathlib import Path

from rig import HERE, STEWARD, Json, Rig, until

from homes import nine_rooms

KINDS = [
    ("light", "Lamp", {"state": "on"}),
    ("switch", "Plug", {}),
    ("sensor", "Battery", {"device_class": "battery", "unit": "%", "state": 80}),
    ("binary_sensor", "Contact", {"device_class": "window"}),
]


def megabytes(rig: Rig, key: str) -> float:
    lines = Path(f"/proc/{rig.steward.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(key)) / 1024


def large_home(entities: int) -> Json:
    home = nine_rooms()
    for index in range(entities - len(home["entities"])):
        room, (domain, noun, spec) = f"room{index // 20}", KINDS[index % len(KINDS)]
        home["areas"][room] = {"name": f"Cabin {index // 20}"}
        named = {"name": f"{noun} {index}", "area": room, "device": f"device{index // 4}"}
        home["entities"][f"{domain}.e{index}"] = named | spec
    return home


async def time_starts(rig: Rig) -> None:
    starts = []
    for _ in range(5):
        rig.kill_steward()
        await asyncio.sleep(2)
        began = time.monotonic()
        rig.launch_steward()
        while not await rig.answers(STEWARD + "/ready"):
            await asyncio.sleep(0.01)
        starts.append(time.monotonic() - began)
    print(f"ready after {statistics.median(starts):.2f} s (median of 5, slowest {max(starts):.2f} s)")
    print(f"resident memory when ready: {megabytes(rig, 'VmRSS'):.1f} MB")


async def measure(rig: Rig) -> int:
    await rig.move_in(large_home(2000))
    await time_starts(rig)
    for language in ("en", "de", "fr", "es", "nl"):
        await rig.ws("config/core/update", language=language)
        rig.kill_steward()
        await asyncio.sleep(2)
        rig.launch_steward()
        await until(lambda: rig.answers(STEWARD + "/ready"), 20, "Steward is ready")
        for line in (HERE.parent / f"conversations/{language}-households.jsonl").read_text().splitlines()[:300:4]:
            await rig.say(json.loads(line)["turns"][0]["say"], language=language)
        await rig.action("reduce_consumption", watts=10)
        await rig.action("restore")
        now, peak = megabytes(rig, "VmRSS"), megabytes(rig, "VmHWM")
        print(f"a home in {language}, after 75 sentences and an event: {now:.1f} MB, and {peak:.1f} MB at the peak")
    await rig.say("which lights are on", language="en")
    print(f"with English as a second language: {megabytes(rig, 'VmRSS'):.1f} MB")
    return 0
