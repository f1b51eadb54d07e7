"""Plays price and forecast providers behind Home Assistant's own integrations.

Nord Pool and Forecast.Solar run whole, with their libraries' HTTP requests answered here. Of Tibber, which needs a
login, only the action is real.
"""

import asyncio
from datetime import UTC, datetime, timedelta
from types import MappingProxyType, SimpleNamespace
from typing import Any
from zoneinfo import ZoneInfo

from homeassistant.config_entries import ConfigEntry, ConfigEntryDisabler
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

type Json = dict[str, Any]
# Each is the Unix second at which a period starts, and its value.
type Rows = list[tuple[int, float]]

MARKET = ZoneInfo("Europe/Oslo")
QUARTER = timedelta(minutes=15)


def local(second: int) -> str:
    return dt_util.as_local(datetime.fromtimestamp(second, UTC)).isoformat()


def nord_pool_time(when: datetime) -> str:
    return when.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Providers:
    def __init__(self, hass: HomeAssistant) -> None:
        self.hass, self.entries, self.sensors = hass, [], []
        self.fault: str | None = None
        self.tibber_calls = 0

    async def add(self, domain: str, data: Json, version: int = 1, **more: Any) -> ConfigEntry:
        usual = {"discovery_keys": MappingProxyType({}), "options": {}, "subentries_data": None, "unique_id": None}
        entry = ConfigEntry(
            domain=domain, title=domain, source="user", data=data, version=version, minor_version=1, **usual | more
        )
        self.entries.append(entry)
        await self.hass.config_entries.async_add(entry)
        return entry

    def entity(self, entry: ConfigEntry, unique_id: str) -> str | None:
        return er.async_get(self.hass).async_get_entity_id("sensor", entry.domain, unique_id)

    async def clear(self) -> None:
        self.fault, self.tibber_calls = None, 0
        while self.sensors:
            self.hass.states.async_remove(self.sensors.pop())
        while self.entries:
            await self.hass.config_entries.async_remove(self.entries.pop().entry_id)

    async def set_fault(self, fault: str | None) -> None:
        """With "stalls", Tibber's action waits until the fault is lifted. With any other text it fails."""
        self.fault = fault

    async def calls(self) -> int:
        return self.tibber_calls

    async def nord_pool(self, areas: dict[str, Rows], currency: str) -> Json:
        """Quarter hours, per MWh. Returns each area's sensor for the present price."""
        from pynordpool import NordPoolClient

        prices = {area: dict(rows) for area, rows in areas.items()}

        async def get(_: Any, __: str, query: Json) -> Json:
            starts = {second: datetime.fromtimestamp(second, MARKET) for second in next(iter(prices.values()))}
            entries = [
                {
                    "deliveryStart": nord_pool_time(start),
                    "deliveryEnd": nord_pool_time(start.astimezone(UTC) + QUARTER),
                    "entryPerArea": {area: own[second] for area, own in prices.items()},
                }
                for second, start in starts.items()
                if str(start.date()) == query["date"]
            ]
            day = {
                "deliveryDateCET": query["date"],
                "updatedAt": nord_pool_time(dt_util.utcnow()),
                "currency": currency,
                "exchangeRate": 1,
                "multiAreaEntries": entries,
                "blockPriceAggregates": [],
                "areaAverages": [{"areaCode": area, "price": 0} for area in prices],
                "areaStates": [{"state": "Final"}],
            }
            return day if entries else {}

        NordPoolClient._get = get
        entry = await self.add("nordpool", {"areas": list(areas), "currency": currency})
        return {area: self.entity(entry, f"{area}-current_price") for area in areas}

    async def tibber(self, homes: dict[str, Rows], present: dict[str, float]) -> Json:
        """Per kWh. Returns each home's price sensor."""

        async def nothing_new() -> None:
            pass

        def home(name: str) -> SimpleNamespace:
            prices = {local(second): price for second, price in homes[name]}
            return SimpleNamespace(name=name, price_total=prices, update_info_and_price_info=nothing_new)

        async def client(_: HomeAssistant) -> SimpleNamespace:
            self.tibber_calls += 1
            while self.fault == "stalls":
                await asyncio.sleep(0.02)
            if self.fault:
                raise HomeAssistantError(self.fault)
            return SimpleNamespace(get_homes=lambda only_active: map(home, homes))

        entry = await self.add("tibber", {}, disabled_by=ConfigEntryDisabler.USER)
        entry.runtime_data = SimpleNamespace(async_get_client=client)
        for index, name in enumerate(homes):
            sensor = er.async_get(self.hass).async_get_or_create(
                "sensor", "tibber", f"id{index}", config_entry=entry, suggested_object_id=f"tibber_price_{index}"
            )
            self.hass.states.async_set(sensor.entity_id, present[name], {"unit_of_measurement": "NOK/kWh"})
            self.sensors.append(sensor.entity_id)
        return dict(zip(homes, self.sensors, strict=True))

    async def forecast_solar(self, hours: Rows) -> Json:
        """One roof, from its watts in each hour. Returns its config entry and its sensors for two days."""
        from forecast_solar import ForecastSolar

        # The provider keys energy by the end of its period.
        energy = {local(hours[0][0]): 0} | {local(second + 3600): watts for second, watts in hours}

        async def request(*_: Any, **__: Any) -> Json:
            return {
                "result": {"watts": energy, "watt_hours_period": energy, "watt_hours_day": {}},
                "message": {"ratelimit": {"limit": 12}, "info": {"timezone": self.hass.config.time_zone}},
            }

        ForecastSolar._request = request
        angles = {"declination": 30, "azimuth": 180, "modules_power": 5000}
        plane = {"data": angles, "subentry_type": "plane", "title": "Roof", "unique_id": None}
        entry = await self.add("forecast_solar", {"latitude": 40.6, "longitude": 22.9}, 3, subentries_data=[plane])
        days = [self.entity(entry, f"{entry.entry_id}_energy_production_{day}") for day in ("today", "tomorrow")]
        return {"entry": entry.entry_id, "sensors": days}
