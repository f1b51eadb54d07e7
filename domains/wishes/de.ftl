propose = Soll ich { $deeds }?
propose-remembered = Soll ich wie letztes Mal { $deeds }?
propose-anew = Seit meiner Frage hat sich etwas geändert.
already-so = { $room }: Daran kann ich nichts weiter ändern.
impossible = { $room }: Das kann ich dort nicht ändern. { $count ->
    [0] Ich kann dort gar nichts ändern.
   *[other] Ändern kann ich { $properties }.
}
gave-back = Ich hatte { $what } wegen des Stromverbrauchs verstellt und habe das zurückgenommen.
forgot-plan = Den Plan habe ich vergessen.
no-reason = Ich habe keinen Plan gemacht, den ich erklären könnte.
prefers = Das merke ich mir: { $values } ({ $room }).
whole-home = ganzes Haus
from-to = { $least } bis { $most }
preference-range = Eine Wohlfühltemperatur liegt zwischen { $least } und { $most }, eine Helligkeit zwischen 1 und 100 Prozent.

property-brightness = die Helligkeit
property-temperature = die Temperatur
property-humidity = die Luftfeuchtigkeit
property-air_movement = die Luftbewegung
property-glare = die Blendung

reason-daylight = Tageslicht geht vor Lampen.
reason-lamps = Nur die Lampen können mehr Licht geben.
reason-keep-the-sun-out = Die Sonne würde den Raum aufheizen, deshalb bleiben die Rollos, wie sie sind.
reason-less-light = Lampenlicht lässt sich am einfachsten zurücknehmen.
reason-shade = Die Rollos halten die Sonne ab.
reason-sunshine = Die Sonne kann den Raum wärmen.
reason-thermostat = Das bringt den Raum auf eine angenehme Temperatur.
reason-fan = Das ändert, wie stark sich die Luft bewegt.
reason-moisture = Das ändert die Feuchtigkeit der Luft.
reason-remembered = Dem hast du in derselben Lage schon einmal zugestimmt.
reason-other-room = Das hat in einem anderen Raum geholfen.
reason-community = Das hat in einem ähnlichen Haus geholfen.
reason-model = Das Sprachmodell hat es vorgeschlagen.
reason-chosen = Du hast es so gewählt.

fact-daylight = { $count ->
    [0] Es gibt kein Tageslicht.
   *[other] Es gibt Tageslicht.
}
fact-lamps = { $count ->
    [0] Keine Lampe ist an.
    [one] Eine Lampe ist an.
   *[other] { $count } Lampen sind an.
}
fact-thermostats = { $count ->
    [0] Kein Thermostat ist an.
   *[other] Ein Thermostat ist an.
}
fact-fans = { $count ->
    [0] Kein Ventilator ist an.
   *[other] Ein Ventilator ist an.
}
fact-temperature = Es sind { $degrees }.
fact-illuminance = Der Raum hat { $value } Lux.
fact-humidity = Die Luftfeuchtigkeit liegt bei { $value } Prozent.
