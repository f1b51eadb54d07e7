"""One entity class per domain. A device's whole state is the flat dictionary `v`."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING, Any

from homeassistant.components import (
    binary_sensor,
    climate,
    cover,
    fan,
    light,
    lock,
    media_player,
    number,
    sensor,
    switch,
    todo,
    vacuum,
    valve,
    water_heater,
)
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.entity import Entity

if TYPE_CHECKING:
    from . import House


def value(key: str, default: Any = None) -> property:
    return property(lambda self: self.v.get(key, default))


def state_is(state: str) -> property:
    return property(lambda self: self.v["state"] == state)


def sets(**changes: Any) -> Any:
    async def service(self: "Device", **_: Any) -> None:
        self.change(**changes)

    return service


class Device(Entity):
    _attr_should_poll = False
    defaults: dict[str, Any] = {"state": "off"}
    available = value("available", True)
    device_class = value("device_class")
    extra_state_attributes = value("attributes")

    def __init__(self, house: "House", entity_id: str, spec: dict[str, Any]) -> None:
        self.house, self.v = house, self.defaults | spec
        self.entity_id = self._attr_unique_id = entity_id
        self._attr_name = spec["name"]

    async def async_request_call(self, call: Any) -> Any:
        """With the fault "stalls", a call is held until the fault is lifted."""
        while self.v.get("fault") == "stalls":
            self.v["stalled"] = True
            await asyncio.sleep(0.02)
        return await super().async_request_call(call)

    def change(self, **changes: Any) -> None:
        if self.v.get("fault") == "error":
            raise HomeAssistantError("The device did not answer")
        if self.v.get("fault") == "ignores":
            return
        for device in [self, *(self.house.devices[m] for m in self.v.get("members", []))]:
            device.v.update(changes)
            device.async_write_ha_state()
        self.house.meter()

    def level(self) -> float:
        return 0.0 if self.v["state"] == "off" else 1.0

    def watts(self) -> float:
        """`watts` lists the draw at evenly spaced levels from off to full."""
        if not (curve := self.v.get("watts")):
            return 0.0
        x = self.level() * (len(curve) - 1)
        i = min(int(x), len(curve) - 2)
        return curve[i] + (curve[i + 1] - curve[i]) * (x - i)


class Light(Device, light.LightEntity):
    defaults = {"state": "off", "brightness": 255, "color_mode": "brightness"}
    is_on, brightness, rgb_color = state_is("on"), value("brightness"), value("rgb_color")
    color_mode = property(lambda self: light.ColorMode(self.v["color_mode"]))
    supported_color_modes = property(lambda self: {self.color_mode})
    async_turn_off = sets(state="off")

    @property
    def extra_state_attributes(self) -> dict[str, Any] | None:
        return {"entity_id": self.v["members"]} if "members" in self.v else None

    async def async_turn_on(self, **kw: Any) -> None:
        brightness = kw.get("brightness") or self.v["brightness"] or 255
        colour = {"rgb_color": list(kw["rgb_color"])} if "rgb_color" in kw else {}
        self.change(state="on", brightness=brightness, **colour)

    def level(self) -> float:
        return super().level() * round(self.v["brightness"] / 2.55) / 100


class Switch(Device, switch.SwitchEntity):
    """With `lag`, it acts on each command that many seconds after it has taken it."""

    is_on, async_turn_on, async_turn_off = state_is("on"), sets(state="on"), sets(state="off")

    def change(self, **changes: Any) -> None:
        if lag := self.v.get("lag"):
            self.async_on_remove(self.hass.loop.call_later(lag, partial(super().change, **changes)).cancel)
        else:
            super().change(**changes)


class Fan(Device, fan.FanEntity):
    F = fan.FanEntityFeature
    defaults = {"state": "off", "percentage": 0}
    _attr_supported_features = F.SET_SPEED | F.TURN_ON | F.TURN_OFF
    is_on, percentage, speed_count = state_is("on"), value("percentage"), value("speeds", 100)
    async_turn_off = sets(state="off", percentage=0)

    async def async_set_percentage(self, percentage: int) -> None:
        self.change(state="on" if percentage else "off", percentage=percentage)

    async def async_turn_on(self, percentage: int | None = None, *_: Any, **__: Any) -> None:
        await self.async_set_percentage(percentage or self.v["percentage"] or 100)

    def level(self) -> float:
        return self.v["percentage"] / 100


class Climate(Device, climate.ClimateEntity):
    F = climate.ClimateEntityFeature
    defaults = {
        "state": "off",
        "temperature": 22,
        "current_temperature": 24,
        "unit": "°C",
        "hvac_modes": ["off", "cool", "heat", "auto", "dry", "fan_only"],
        "fan_mode": "low",
        "fan_modes": ["auto", "low", "medium", "high"],
    }
    _attr_supported_features = F.TARGET_TEMPERATURE | F.FAN_MODE | F.TURN_ON | F.TURN_OFF
    hvac_mode = property(lambda self: climate.HVACMode(self.v["state"]))
    hvac_modes = property(lambda self: [climate.HVACMode(m) for m in self.v["hvac_modes"]])
    fan_mode, fan_modes, temperature_unit = value("fan_mode"), value("fan_modes"), value("unit")
    target_temperature, current_temperature = value("temperature"), value("current_temperature")
    async_turn_off = sets(state="off")

    async def async_turn_on(self) -> None:
        if self.v["state"] == "off":
            self.change(state=self.v["hvac_modes"][1])

    async def async_set_hvac_mode(self, hvac_mode: str) -> None:
        self.change(state=str(hvac_mode))

    async def async_set_fan_mode(self, fan_mode: str) -> None:
        self.change(fan_mode=fan_mode)

    async def async_set_temperature(self, **kw: Any) -> None:
        self.change(temperature=kw["temperature"], state=str(kw.get("hvac_mode", self.v["state"])))

    def level(self) -> float:
        speeds = [m for m in self.v["fan_modes"] if m != "auto"]
        at = speeds.index(self.v["fan_mode"]) + 1 if self.v["fan_mode"] in speeds else len(speeds)
        return super().level() * at / len(speeds)


class Cover(Device, cover.CoverEntity):
    F = cover.CoverEntityFeature
    defaults = {"state": "closed", "position": 0}
    is_closed, current_cover_position = state_is("closed"), value("position")
    async_open_cover = sets(state="open", position=100)
    async_close_cover = sets(state="closed", position=0)

    @property
    def supported_features(self) -> cover.CoverEntityFeature:
        ends = self.F.OPEN | self.F.CLOSE
        return ends | self.F.SET_POSITION if self.v.get("positions", True) else ends

    async def async_set_cover_position(self, position: int, **_: Any) -> None:
        self.change(state="open" if position else "closed", position=position)


class Valve(Device, valve.ValveEntity):
    F = valve.ValveEntityFeature
    defaults = {"state": "closed", "position": 0}
    _attr_supported_features = F.OPEN | F.CLOSE | F.SET_POSITION
    _attr_reports_position = True
    current_valve_position = value("position")

    async def async_set_valve_position(self, position: int) -> None:
        self.change(state="open" if position else "closed", position=position)


class Lock(Device, lock.LockEntity):
    defaults = {"state": "locked"}
    is_locked, async_lock, async_unlock = state_is("locked"), sets(state="locked"), sets(state="unlocked")


class MediaPlayer(Device, media_player.MediaPlayerEntity):
    F = media_player.MediaPlayerEntityFeature
    defaults = {"state": "off", "volume_level": 0.5, "media_track": 1}
    _attr_supported_features = (
        F.PLAY
        | F.PAUSE
        | F.STOP
        | F.TURN_ON
        | F.TURN_OFF
        | F.VOLUME_SET
        | F.VOLUME_STEP
        | F.VOLUME_MUTE
        | F.NEXT_TRACK
        | F.PREVIOUS_TRACK
    )
    state, volume_level, media_track = value("state"), value("volume_level"), value("media_track")
    async_turn_on, async_turn_off = sets(state="on"), sets(state="off")
    async_media_play, async_media_pause = sets(state="playing"), sets(state="paused")
    async_media_stop = sets(state="idle")

    async def async_set_volume_level(self, volume: float) -> None:
        self.change(volume_level=volume)

    async def async_mute_volume(self, mute: bool) -> None:
        self.change(volume_level=0.0 if mute else 0.5)

    async def async_media_next_track(self) -> None:
        self.change(media_track=self.v["media_track"] + 1)

    async def async_media_previous_track(self) -> None:
        self.change(media_track=self.v["media_track"] - 1)


class Vacuum(Device, vacuum.StateVacuumEntity):
    F = vacuum.VacuumEntityFeature
    defaults = {"state": "docked"}
    _attr_supported_features = F.START | F.STOP | F.STATE | F.PAUSE | F.RETURN_HOME
    activity = property(lambda self: vacuum.VacuumActivity(self.v["state"]))
    async_start, async_pause = sets(state="cleaning"), sets(state="paused")
    async_stop, async_return_to_base = sets(state="idle"), sets(state="returning")


class Todo(Device, todo.TodoListEntity):
    defaults = {"state": "0"}
    _attr_supported_features = todo.TodoListEntityFeature.CREATE_TODO_ITEM

    @property
    def todo_items(self) -> list[todo.TodoItem]:
        return [todo.TodoItem("item", str(i), todo.TodoItemStatus.NEEDS_ACTION) for i in range(int(self.v["state"]))]

    async def async_create_todo_item(self, item: todo.TodoItem) -> None:
        self.change(state=str(int(self.v["state"]) + 1))


class WaterHeater(Device, water_heater.WaterHeaterEntity):
    """With `program`, it shows that program whether it is on or off."""

    F = water_heater.WaterHeaterEntityFeature
    _attr_supported_features = F.OPERATION_MODE | F.ON_OFF
    _attr_temperature_unit = "°C"
    operation_list = property(lambda self: ["eco", "performance"] if "program" in self.v else ["off", "electric"])
    current_operation = property(lambda self: self.v.get("program", self.v["state"]))
    async_turn_on, async_turn_off = sets(state="electric"), sets(state="off")

    async def async_set_operation_mode(self, operation_mode: str) -> None:
        self.change(**{"program" if "program" in self.v else "state": operation_mode})


class Number(Device, number.NumberEntity):
    native_value, native_unit_of_measurement = value("state"), value("unit")
    native_min_value, native_max_value, native_step = value("min", 0), value("max", 100), value("step", 1)

    async def async_set_native_value(self, value: float) -> None:
        self.change(state=value)

    def level(self) -> float:
        """It draws only while all that it `needs` is on."""
        others = [self.house.devices.get(entity) for entity in self.v.get("needs", [])]
        return self.v["state"] / self.native_max_value * all(other and other.v["state"] == "on" for other in others)


class BinarySensor(Device, binary_sensor.BinarySensorEntity):
    is_on = state_is("on")


class Sensor(Device, sensor.SensorEntity):
    """`meters` makes it a power meter, of one entity or of "home"."""

    defaults = {"state": None}
    native_unit_of_measurement = value("unit")

    @property
    def native_value(self) -> Any:
        if not (source := self.v.get("meters")):
            return self.v["state"]
        metered = self.house if source == "home" else self.house.devices.get(source)
        return metered and round(metered.watts() / (1000 if self.v["unit"] == "kW" else 1), 4)


DEVICES: dict[str, type[Device]] = {
    "binary_sensor": BinarySensor,
    "climate": Climate,
    "cover": Cover,
    "fan": Fan,
    "light": Light,
    "lock": Lock,
    "media_player": MediaPlayer,
    "number": Number,
    "sensor": Sensor,
    "switch": Switch,
    "todo": Todo,
    "vacuum": Vacuum,
    "valve": Valve,
    "water_heater": WaterHeater,
}
