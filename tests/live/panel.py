"""Runs Steward as an add-on for the browser test of a real home. `tests/browser/run` starts this."""

import asyncio
import os

from cases_addon import install
from rig import HERE
from supervisor import INGRESS_PEER, Supervisor

from homes import load, utility_room


async def panel(rig):
    home = utility_room(switch_a=load(500, labels=[], exposed=True))
    for room in ("attic", "den"):
        home["areas"][room] = {"name": room.title()}
        home["entities"][f"light.{room}"] = {"name": f"{room} lamp", "area": room, "state": "on"}
        home["entities"][f"binary_sensor.{room}"] = {"name": room, "area": room, "device_class": "occupancy"}
    async with Supervisor(rig).running():
        await install(rig, home)
        process = await asyncio.create_subprocess_exec(
            *[os.environ["PANEL_PYTHON"], "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"],
            HERE.parent / "browser/real_home.py",
            env=os.environ | {"HA_TOKEN": rig.token, "INGRESS_PEER": INGRESS_PEER, "PYTHONPATH": ""},
        )
        return await process.wait()
