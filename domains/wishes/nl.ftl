propose = Zal ik { $deeds }?
propose-remembered = Net als vorige keer: zal ik { $deeds }?
propose-anew = Er is iets veranderd sinds ik het vroeg.
already-so = Meer kan ik daar in { $room } niet aan doen.
impossible = Dat kan ik in { $room } niet veranderen. { $count ->
    [0] Ik kan daar niets veranderen.
   *[other] Ik kan wel { $properties } veranderen.
}
gave-back = Ik had { $what } aangepast voor het verbruik, en heb dat teruggezet.
forgot-plan = Dat plan ben ik vergeten.
no-reason = Ik heb geen plan gemaakt dat ik kan uitleggen.
prefers = Ik onthoud het: { $values }, in { $room }.
whole-home = het hele huis
from-to = { $least } tot { $most }
preference-range = Een aangename temperatuur ligt tussen { $least } en { $most }, en een helderheid tussen 1 en 100 procent.

property-brightness = het licht
property-temperature = de temperatuur
property-humidity = de luchtvochtigheid
property-air_movement = de luchtstroom
property-glare = de schittering

reason-daylight = Daglicht gaat voor lampen.
reason-lamps = Alleen de lampen kunnen meer licht geven.
reason-keep-the-sun-out = De zon zou de kamer te warm maken, dus de zonwering blijft zo.
reason-less-light = De lampen zijn het makkelijkst te temperen.
reason-shade = De zonwering houdt de zon buiten.
reason-sunshine = De zon kan de kamer opwarmen.
reason-thermostat = Zo komt de kamer dichter bij een aangename temperatuur.
reason-fan = Dat verandert hoeveel de lucht beweegt.
reason-moisture = Dat verandert het vocht in de lucht.
reason-remembered = In dezelfde situatie vond je dit eerder goed.
reason-other-room = In een andere kamer werkte het.
reason-community = In een vergelijkbaar huis werkte het.
reason-model = Het taalmodel stelde het voor.
reason-chosen = Je hebt het zelf gekozen.

fact-daylight = { $count ->
    [0] Er is geen daglicht.
   *[other] Er is daglicht.
}
fact-lamps = { $count ->
    [0] Er brandt geen lamp.
    [one] Er brandt één lamp.
   *[other] Er branden { $count } lampen.
}
fact-thermostats = { $count ->
    [0] Er staat geen thermostaat aan.
   *[other] Er staat een thermostaat aan.
}
fact-fans = { $count ->
    [0] Er staat geen ventilator aan.
   *[other] Er staat een ventilator aan.
}
fact-temperature = Het is { $degrees }.
fact-illuminance = De kamer heeft { $value } lux.
fact-humidity = De luchtvochtigheid is { $value } procent.
