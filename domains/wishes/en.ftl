propose = Shall I { $deeds }?
propose-remembered = As last time, shall I { $deeds }?
propose-anew = Things have changed since I asked.
already-so = I can do no more about that in { $room }.
impossible = I can't change that in { $room }. { $count ->
    [0] I can't change anything there.
   *[other] I can change { $properties }.
}
gave-back = I had changed { $what } for the power use, and have put that back.
forgot-plan = I've forgotten that plan.
no-reason = I have made no plan that I could explain.
prefers = I'll remember: { $values }, in { $room }.
whole-home = the whole home
from-to = { $least } to { $most }
preference-range = A comfortable temperature is from { $least } to { $most }, and a brightness from 1 to 100 percent.

property-brightness = the brightness
property-temperature = the temperature
property-humidity = the humidity
property-air_movement = the air movement
property-glare = glare

reason-daylight = Daylight comes before lamps.
reason-lamps = Only the lamps can give more light.
reason-keep-the-sun-out = The sun would overheat the room, so the blinds stay.
reason-less-light = The lamps are the easiest light to take away.
reason-shade = The blinds keep the sun out.
reason-sunshine = The sun can warm the room.
reason-thermostat = This brings the room towards a comfortable temperature.
reason-fan = That changes how much the air moves.
reason-moisture = That changes the moisture in the air.
reason-remembered = You agreed to this before, when things were the same.
reason-other-room = It worked in another room.
reason-community = It worked in a home like this one.
reason-model = The language model suggested it.
reason-chosen = You chose it.

fact-daylight = { $count ->
    [0] There is no daylight.
   *[other] There is daylight.
}
fact-lamps = { $count ->
    [0] No lamp is on.
    [one] One lamp is on.
   *[other] { $count } lamps are on.
}
fact-thermostats = { $count ->
    [0] No thermostat is on.
   *[other] A thermostat is on.
}
fact-fans = { $count ->
    [0] No fan is on.
   *[other] A fan is on.
}
fact-temperature = It is { $degrees }.
fact-illuminance = The room has { $value } lux.
fact-humidity = The humidity is { $value } percent.
