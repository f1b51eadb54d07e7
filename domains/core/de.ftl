## Pieces

list-and = { $most } und { $last }
list-or = { $most } oder { $last }
others = { $count } weitere
in-room = { $what } ({ $room })
about = etwa { $value }
devices = { $count } { $domain ->
    [light] Lichter
    [climate] Thermostate
    [cover] Rollos
    [fan] Ventilatoren
    [lock] Schlösser
   *[other] Geräte
}
percent = { $value } Prozent
degrees = { $value } Grad
watts = { $value } Watt
seconds = { $count ->
    [one] eine Sekunde
   *[other] { $value } Sekunden
}
minutes = { $count ->
    [one] eine Minute
   *[other] { $value } Minuten
}
hours = { $count ->
    [one] eine Stunde
   *[other] { $value } Stunden
}
days = { $count ->
    [one] einen Tag
   *[other] { $value } Tage
}

## Questions back

ask-room = In welchem Raum?
ask-device = Welches Gerät?
ask-which = Was meinst du: { $choices }?
ask-confirm = Soll ich { $deeds }?
ask-again = Damit kann ich nichts anfangen. { $question }
ask-power = Ein oder aus?
ask-direction = Hoch oder runter?
ask-percent = Auf wie viel Prozent?
ask-level = Niedrig, mittel oder hoch?
ask-number = Auf welchen Wert?

## What was done. The `ask` form goes into "Soll ich …?"

do-on = { $what } eingeschaltet.
    .ask = { $what } einschalten
do-off = { $what } ausgeschaltet.
    .ask = { $what } ausschalten
do-start = { $what } gestartet.
    .ask = { $what } starten
do-set = { $what } auf { $value } gestellt.
    .ask = { $what } auf { $value } stellen
do-undo = { $what } zurückgestellt.
    .ask = { $what } zurückstellen
do-it = Erledigt.
    .ask = das tun
changed = { $what } geändert.

## What was not done

not-understood = Das habe ich leider nicht verstanden.
part-not-understood = „{ $text }“ habe ich nicht verstanden.
too-long = Das ist mir zu lang. Bitte sag es kürzer.
unknown = „{ $text }“ kenne ich nicht.
unknown-exception = „{ $text }“ kenne ich nicht, deshalb habe ich nichts geändert.
none-there = „{ $text }“ finde ich nicht.
nothing-left = Dann bleibt nichts zu ändern.
left-as-is = Gut, ich lasse es.
only-now = Ich kann Dinge nur sofort tun und habe „{ $text }“ nicht ausgeführt. Eine Automation kann das.
nothing-asked = Ich habe nichts geändert. Sag mir, wenn ich etwas tun soll.
already-done = Das ist schon erledigt. Sag „rückgängig“, um es zurückzunehmen.
welcome = Gern geschehen.
nothing-to-undo = Es gibt nichts rückgängig zu machen.
cannot = Das geht mit { $what } nicht.
is-off = { $what } { $count ->
    [one] ist
   *[other] sind
} aus.
is-on = { $what } { $count ->
    [one] ist
   *[other] sind
} schon an.
at-end = Weiter geht es bei { $what } nicht.
stopped-at-end = Weiter geht es nicht.
range = Bei { $what } geht { $least } bis { $most }.
choices = Bei { $what } geht { $most }.
unavailable = { $what } { $count ->
    [one] ist
   *[other] sind
} nicht erreichbar.
no-response = { $what } { $count ->
    [one] hat
   *[other] haben
} nicht reagiert.
unconfirmed = { $what }: noch nicht bestätigt.
jammed = { $what } { $count ->
    [one] klemmt
   *[other] klemmen
}.
word-jammed = verklemmt
too-much = Das wären zu viele Befehle auf einmal, deshalb habe ich nichts geändert.
action-failed = Das hat nicht geklappt.
not-connected = Steward ist gerade nicht mit Home Assistant verbunden.
busy = Steward hat gerade zu viele Anfragen. Bitte versuch es gleich noch einmal.

## How things stand

yes = Ja.
no = Nein.
none = Keins.
all-are = Alle.
count = { $count }.
and-more = Und { $count } weitere.
is = { $what } ist { $value }.
is-set-to = { $what } steht auf { $value }.
are = { $what } { $count ->
    [one] ist
   *[other] sind
} { $state }.
so-many-are = { $count } { $count ->
    [one] ist
   *[other] sind
} { $state }: { $what }.
state-at = { $state }, bei { $value }
reading-age = Der Wert ist { $age } alt.
with-unit = { $value } { $key ->
    [percent] Prozent
    [lx] Lux
    [bpm] Schläge pro Minute
   *[other] { $unit }
}
word-unknown = unbekannt
word-on = an
word-off = aus
word-low = niedrig
word-medium = mittel
word-high = hoch
word-slow = langsam
word-auto = Automatik

demo-invitation =
    Sprich jetzt mit Steward, etwa „beende das Stromsparen“, „senke den Verbrauch um 200 Watt“, „welche Lichter sind an?“,
    „im Spielzimmer ist es dunkel“ oder „mach im Spielzimmer das Licht an und stell die Temperatur auf 21 Grad“.
