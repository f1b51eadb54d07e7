"""Each automation blueprint, loaded and triggered."""

import asyncio
import contextlib

from rig import until

from homes import draws, load, utility_room

SIGNAL, PATH = "input_boolean.signal", "/api/config/automation/config/test"


@contextlib.asynccontextmanager
async def automation(rig, name, home=None, **inputs):
    await rig.call("input_boolean.turn_off", entity_id=SIGNAL)
    await rig.move_in(home or utility_room(switch_a=load(500)))

    async def offered():
        return f"steward/{name}.yaml" in await rig.ws("blueprint/list", domain="automation")

    async def loaded():
        return await rig.state("automation.test") == "on"

    await until(offered, 5, "the blueprint is installed")
    saved = await rig.post(PATH, alias="Test", use_blueprint={"path": f"steward/{name}.yaml", "input": inputs})
    assert saved == {"result": "ok"}, saved
    try:
        await until(loaded, 5, "the automation loads")
        yield
    finally:
        await rig.request("DELETE", PATH)


async def toggles(rig, *meters):
    for watts in meters:
        await rig.call("input_boolean.toggle", entity_id=SIGNAL)
        await draws(rig, watts)


async def case_a_utilitys_event(rig):
    async with automation(rig, "utility_event", signal=SIGNAL, watts=400):
        await toggles(rig, 300, 800)


async def case_a_capacity_limit(rig):
    async with automation(rig, "capacity_limit", signal=SIGNAL, watts=600, window="0"):
        await toggles(rig, 300, 800)


async def case_a_price_threshold(rig):
    inputs = {"price": "input_number.price", "threshold": 0.3, "watts": 400, "steady": {"seconds": 0}}
    async with automation(rig, "price_threshold", **inputs):
        for price, watts in ((0.4, 300), (0.3, 800)):
            await rig.call("input_number.set_value", entity_id="input_number.price", value=price)
            await draws(rig, watts)


async def case_solar_surplus(rig):
    home = utility_room(switch_boiler=load(1000, state="off", labels=["steward_absorbs"]))
    async with automation(rig, "solar_surplus", home):
        for base, watts in ((-1500, -500), (-1200, -200), (200, 200)):
            await rig.set({"base": {"watts": base}})
            await rig.call("automation.trigger", entity_id="automation.test")
            await draws(rig, watts)


async def case_the_phone_asks_and_only_yes_acts(rig):
    async with automation(rig, "ask_first", signal=SIGNAL, notify="notify.phone", watts=400):
        for button, watts in ((1, 800), (0, 300)):
            heard = await rig.listen("phone")
            await rig.call("input_boolean.turn_off", entity_id=SIGNAL)
            await rig.call("input_boolean.turn_on", entity_id=SIGNAL)
            await until(heard, 5, "the phone is asked")
            (note,) = await heard()
            assert "500 watts" in note["message"] and await rig.watts() == 800
            await rig.post("/api/events/mobile_app_notification_action", **note["data"]["actions"][button])
            await asyncio.sleep(1)
            await draws(rig, watts, 0)
