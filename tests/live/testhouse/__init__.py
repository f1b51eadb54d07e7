"""Builds a described home out of real Home Assistant entities, and meters its power."""

import asyncio
import time
from typing import Any

from homeassistant.components import websocket_api as ws
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_FINAL_WRITE, EVENT_STATE_CHANGED
from homeassistant.core import Event, HomeAssistant, ServiceCall, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import floor_registry as fr
from homeassistant.helpers import label_registry as lr
from homeassistant.util import slugify
from homeassistant.util.unit_system import get_unit_system

from .devices import DEVICES, Device, Sensor
from .providers import Providers

type Json = dict[str, Any]


class House:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self.hass, self.entry = hass, entry
        self.devices: dict[str, Device] = {}
        self.base_watts = 0.0

    def watts(self) -> float:
        return self.base_watts + sum(d.watts() for d in self.devices.values())

    def meter(self) -> None:
        for d in self.devices.values():
            if isinstance(d, Sensor) and "meters" in d.v and d.hass:
                d.async_write_ha_state()

    async def clear(self) -> None:
        hass, old, self.devices = self.hass, self.devices, {}
        for device in old.values():
            await device.async_remove(force_remove=True)
            er.async_get(hass).async_remove(device.entity_id)
        er.async_get(hass).deleted_entities.clear()
        devices = dr.async_get(hass)
        for entry in dr.async_entries_for_config_entry(devices, self.entry.entry_id):
            devices.async_remove_device(entry.id)
        for area in list(ar.async_get(hass).async_list_areas()):
            ar.async_get(hass).async_delete(area.id)
        for floor in list(fr.async_get(hass).async_list_floors()):
            fr.async_get(hass).async_delete(floor.floor_id)

    def device(self, key: str, name: str, area_id: str | None) -> str:
        devices = dr.async_get(self.hass)
        entry = devices.async_get_or_create(
            config_entry_id=self.entry.entry_id, identifiers={("testhouse", key)}, name=name
        )
        devices.async_update_device(entry.id, area_id=area_id)
        return entry.id

    def label(self, name: str) -> str:
        labels = lr.async_get(self.hass)
        return (labels.async_get_label_by_name(name) or labels.async_create(name)).label_id

    async def load(self, home: Json) -> Json:
        """Replace the home. Returns the device id of a voice satellite for each area."""
        hass = self.hass
        await self.clear()
        if hass.config.units is not get_unit_system(units := home.get("units", "metric")):
            await hass.config.async_update(unit_system=units)
        self.base_watts = home.get("base_watts", 0)
        floors, area_ids = fr.async_get(hass), {}
        for key, area in home["areas"].items():
            floor = None
            if name := area.get("floor"):
                floor = floors.async_get_floor_by_name(name) or floors.async_create(name)
            area_ids[key] = (
                ar.async_get(hass)
                .async_create(area["name"], aliases=set(area.get("aliases", [])), floor_id=floor and floor.floor_id)
                .id
            )
        for entity_id, spec in home["entities"].items():
            domain = entity_id.split(".")[0]
            device = self.devices[entity_id] = DEVICES[domain](self, entity_id, spec)
            await hass.data["entity_components"][domain].async_add_entities([device])
            area_id = area_ids.get(spec.get("area"))
            changes: Json = {"labels": {self.label(name) for name in spec.get("labels", [])}}
            if key := spec.get("device"):
                changes["device_id"] = self.device(slugify(key), spec.get("device_name", key), area_id)
            else:
                changes["area_id"] = area_id
            if aliases := spec.get("aliases"):
                changes["aliases"] = [er.COMPUTED_NAME, *aliases]
            er.async_get(hass).async_update_entity(entity_id, name=spec["name"], **changes)
            async_expose_entity(hass, "conversation", entity_id, spec.get("exposed", True))
        self.meter()
        return {k: self.device(f"satellite_{k}", f"Satellite {k}", a) for k, a in area_ids.items()}

    async def set(self, values: dict[str, Json]) -> None:
        """Change devices as a hand on a wall switch does: no service call, a fresh context."""
        for entity_id, changes in values.items():
            if entity_id == "base":
                self.base_watts = changes["watts"]
                continue
            self.touch(entity_id, changes)
        self.meter()

    def touch(self, entity_id: str, changes: Json) -> None:
        device = self.devices[entity_id]
        device.v.update(changes)
        device._context = None
        device.async_write_ha_state()

    async def flood(self, changes: list[tuple[str, Json]], rate: int) -> Json:
        """Make `rate` changes a second, and meter once a second. Returns how well Home Assistant kept that up."""
        fired, late, began = 0, 0.0, time.monotonic()

        @callback
        def count(_: Event) -> None:
            nonlocal fired
            fired += 1

        stop_counting = self.hass.bus.async_listen(EVENT_STATE_CHANGED, count)
        for number, change in enumerate(changes):
            due = began + number / rate
            await asyncio.sleep(due - time.monotonic())
            late = max(late, time.monotonic() - due)
            self.touch(*change)
            if number % rate == 0:
                self.meter()
        stop_counting()
        return {"fired": fired, "seconds": time.monotonic() - began, "late": late}

    async def replace(self, values: dict[str, Json]) -> None:
        for entity_id, whole in values.items():
            self.devices[entity_id].v = whole
        await self.set(values)

    async def save(self) -> None:
        """Write what Home Assistant's stores would write later."""
        self.hass.bus.async_fire(EVENT_HOMEASSISTANT_FINAL_WRITE)
        await asyncio.sleep(0.5)

    async def read(self) -> Json:
        return {"watts": self.watts(), "entities": {k: d.v for k, d in self.devices.items()}}


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry) -> bool:
    parts = {"house": House(hass, entry), "providers": Providers(hass)}

    @ws.websocket_command({"type": "testhouse", "part": str, "method": str, "args": list})
    @ws.async_response
    async def command(_: HomeAssistant, connection: ws.ActiveConnection, msg: Json) -> None:
        connection.send_result(msg["id"], await getattr(parts[msg["part"]], msg["method"])(*msg["args"]))

    async def phone(call: ServiceCall) -> None:
        hass.bus.async_fire("phone", dict(call.data))

    ws.async_register_command(hass, command)
    hass.services.async_register("notify", "phone", phone)
    return True
