"""Prices and solar forecasts reach the day plan from attributes, from actions and through the energy dashboard."""

import asyncio
import contextlib
import json
import time
from datetime import UTC, datetime

from rig import until

from homes import utility_room

QUARTER, HOUR = 900, 3600
# Every feed here reaches this far, and so do the checks.
AHEAD = 20 * HOUR


def rows(value, seconds=QUARTER):
    """From two days back to two days ahead. Any two neighbours differ, so a feed that is shifted is noticed."""
    first = int(time.time()) // HOUR * HOUR - 48 * HOUR
    return [(start, round(value * (1 + start // seconds % 7), 6)) for start in range(first, first + 96 * HOUR, seconds)]


def at(feed, when):
    return next(value for start, value in reversed(feed) if start <= when)


def stamp(second):
    return datetime.fromtimestamp(second, UTC).isoformat()


def with_list(feed, **more):
    """A sensor of the custom Nord Pool integration."""
    listed = [{"start": stamp(start), "end": stamp(start + QUARTER), "value": value} for start, value in feed]
    return {"state": at(feed, time.time()), "unit": "EUR/kWh", "attributes": {"raw_today": listed}} | more


def grid(**prices):
    return {"type": "grid", "stat_energy_from": "sensor.bought"} | prices


async def move_in(rig, entities=None, **sensors):
    """Like `Rig.move_in`, with further keys under `[sensors]`."""
    home = utility_room(**entities or {})
    rig.kill_steward()
    await rig.house("load", home)
    keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in sensors.items())
    (rig.folder / "steward.toml").write_text(rig.configuration(home).replace("[sensors]\n", f"[sensors]\n{keys}"))
    await rig.start_steward()


@contextlib.asynccontextmanager
async def providers(rig):
    """Leaves no provider and no dashboard behind."""
    if (left := -time.time() % QUARTER) < 20:  # The present price must not change within a case.
        await asyncio.sleep(left + 1)
    try:
        yield
    finally:
        rig.kill_steward()
        await rig.ws("energy/save_prefs", energy_sources=[])
        await rig.provider("clear")


async def plans_with(rig, key, feed, times=1):
    """The day plan has the feed's value under this key in every slot."""

    async def follows():
        slots = (await rig.action("day_plan"))["slots"] or []
        starts = [(datetime.fromisoformat(slot["start"]).timestamp(), slot[key]) for slot in slots]
        near = [(start, value) for start, value in starts if start < time.time() + AHEAD]
        return len(near) >= AHEAD // HOUR and all(
            value is not None and abs(value - times * at(feed, start)) < 1e-4 for start, value in near
        )

    await until(follows, 10, f"the day plan has the feed's {key}")


async def case_a_list_in_attributes_is_followed_through_a_change_and_a_rename(rig):
    async with providers(rig):
        await move_in(rig, {"sensor_price": with_list(feed := rows(0.03))}, price="sensor.price")
        await plans_with(rig, "price", feed)
        await rig.set({"sensor.price": with_list(feed := rows(4), unit="ct/kWh")})
        await plans_with(rig, "price", feed, 0.01)
        await rig.ws("config/entity_registry/update", entity_id="sensor.price", new_entity_id="sensor.tariff")
        await asyncio.sleep(0.5)
        await rig.set({"sensor.price": with_list(feed := rows(0.05))})
        await plans_with(rig, "price", feed)


async def case_a_price_chosen_in_the_panel_counts_at_once(rig):
    async with providers(rig):
        feeds = {"a": rows(0.01), "b": rows(0.02)}
        await move_in(rig, {f"sensor_{name}": with_list(feed) for name, feed in feeds.items()})
        for name, feed in feeds.items():
            answer = await rig.api("PUT", "sensors", {"price": f"sensor.{name}", "export_price": "0,08"})
            assert (answer["price"]["in_use"], answer["export_price"]["chosen"]) == (f"sensor.{name}", 0.08), answer
            await plans_with(rig, "price", feed)
        refusal = await rig.api("PUT", "sensors", {"price": ["sensor.a", "sensor.none"]})
        assert "sensor.none" in refusal["error"]["message"], refusal


async def case_the_dashboards_present_price_leads_to_its_own_list(rig):
    async with providers(rig):
        feed = rows(0.04)
        entities = {
            "sensor_now": {"state": at(feed, time.time()), "unit": "EUR/kWh", "device": "Supplier"},
            "sensor_average": with_list(feed, device="Supplier"),
            "sensor_now_without_tax": with_list(rows(0.01), device="Supplier"),
        }
        await rig.ws("energy/save_prefs", energy_sources=[grid(entity_energy_price="sensor.now")])
        await move_in(rig, entities)
        await plans_with(rig, "price", feed)


async def case_nord_pool_gives_the_area_of_the_dashboards_sensor(rig):
    async with providers(rig):
        areas = {"SE3": rows(110), "SE4": rows(230)}
        sensors = await rig.provider("nord_pool", areas, "SEK")
        await rig.ws("energy/save_prefs", energy_sources=[grid(entity_energy_price=sensors["SE4"])])
        await move_in(rig)
        await plans_with(rig, "price", areas["SE4"], 0.001)
        assert (await rig.action("day_plan"))["currency"] == "SEK"


async def case_tibber_is_asked_once_and_may_answer_late(rig):
    async with providers(rig):
        homes = {"Cabin": rows(0.2), "Flat": rows(0.3)}
        sensors = await rig.provider("tibber", homes, {name: at(feed, time.time()) for name, feed in homes.items()})
        await rig.provider("set_fault", "stalls")
        await move_in(rig, price=sensors["Flat"])
        # An action that hangs must not hold up the day plan.
        assert "slots" in await rig.action("day_plan")
        await rig.provider("set_fault", None)
        await plans_with(rig, "price", homes["Flat"])
        assert await rig.provider("calls") == 1


async def case_forecast_solar_adds_up_by_the_dashboard_and_counts_once_by_its_sensors(rig):
    async with providers(rig):
        price, sun = {"sensor_price": with_list(rows(0.03))}, rows(300, HOUR)
        roofs = [await rig.provider("forecast_solar", sun) for _ in range(2)]
        await move_in(rig, price, price="sensor.price", solar_forecast=roofs[0]["sensors"])
        await plans_with(rig, "solar_watts", sun)
        entries = [roof["entry"] for roof in roofs]
        solar = {"type": "solar", "stat_energy_from": "sensor.made", "config_entry_solar_forecast": entries}
        await rig.ws("energy/save_prefs", energy_sources=[solar])
        await move_in(rig, price, price="sensor.price")
        await plans_with(rig, "solar_watts", sun, 2)
