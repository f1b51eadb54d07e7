"""Small homes for the cases, and ways to watch them."""

import asyncio
import json

from rig import HERE, until


def nine_rooms():
    return json.loads((HERE.parent / "homes/nine-rooms.json").read_text())


def utility_room(**entities):
    """One empty room, a meter and 300 W of other loads. `light_a` stands for `light.a`."""
    named = {
        key.replace("_", ".", 1)
        .replace("binary.sensor_", "binary_sensor.")
        .replace("water.heater_", "water_heater.")
        .replace("media.player_", "media_player."): spec
        for key, spec in entities.items()
    }
    return {
        "base_watts": 300,
        "areas": {"utility": {"name": "Utility"}},
        "entities": {
            **{id: {"name": id.split(".")[1].title(), "area": "utility"} | spec for id, spec in named.items()},
            "binary_sensor.presence": {"name": "Presence", "area": "utility", "device_class": "occupancy"},
            "sensor.home_power": {"name": "Home Power", "device_class": "power", "unit": "W", "meters": "home"},
        },
    }


def load(watts, **more):
    return {"state": "on", "watts": [0, watts], "labels": ["steward_flexible"], "exposed": False} | more


async def visible(rig):
    """What a resident would notice: a device that is off has no level."""
    keys = ("state", "brightness", "fan_mode", "temperature", "percentage")
    entities = (await rig.entities()).items()
    return {id: ["off"] if v["state"] == "off" else [v.get(key) for key in keys] for id, v in entities}


async def draws(rig, watts, seconds=5):
    async def there():
        return abs(await rig.watts() - watts) < 0.01

    await until(there, seconds, f"the home draws {watts:g} W")


async def lists(rig, kind, wanted, seconds=5):
    """Waits until the status has these `events` or `limits`, given as watts by tag."""
    found = None

    async def there():
        nonlocal found
        await asyncio.sleep(0.1)
        found = {claim["tag"]: claim["requested_watts"] for claim in (await rig.action("status"))[kind]}
        return found == wanted

    try:
        await until(there, seconds, f"the {kind} are {wanted}")
    except AssertionError as error:
        error.add_note(f"They are {found}.")
        raise


def speech(result):
    return result["response"]["speech"]["plain"]["speech"]
