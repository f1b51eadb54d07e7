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

## The checklist

check-running = Steward läuft
    .advice = Unter { $address } antwortet nichts. Starte das Add-on oder `steward run`.
check-connected = Mit Home Assistant verbunden
    .advice = Steward wartet, solange Home Assistant nicht läuft, und hört auf, wenn sein Token abgelehnt wird. { $fault }
check-actions = Die Aktionen sind installiert
    .advice = Steward installiert sie beim Start, außer es ist auf die Deinstallation vorbereitet. { $fault }
check-agent = Home Assistant kennt den Konversationsagenten
    .advice = Füge unter Einstellungen, Geräte & Dienste { $addon ->
        [true] den gefundenen Steward hinzu.
       *[false] die Integration Wyoming Protocol mit Stewards Host und dem Port { $port } hinzu.
    }
check-pipeline = Ein Sprachassistent nutzt Steward
    .advice = Öffne unter Einstellungen, Sprachassistenten einen Assistenten, und wähle Steward als Konversationsagenten.
check-first = Steward hört jeden Satz zuerst
    .advice = Schalte in diesem Assistenten „Bevorzuge die lokale Verarbeitung von Befehlen“ aus.
check-exposed = Geräte sind für Assist verfügbar
    .advice = Füge unter Einstellungen, Sprachassistenten, Verfügbarkeit die Geräte hinzu, die du ansprechen willst.
check-active = Steward ist weder pausiert noch im Probebetrieb
    .advice = Wähle im Panel auf der Seite Einrichtung den Modus Aktiv.
check-loads = Nicht nur Lampen machen mit
    .advice = Die Watt stecken in Heizungen und Ladegeräten. Gib einige im Panel auf der Seite Verbraucher frei.
check-meter = Die Leistung des Hauses ist bekannt
    .advice = Wähle den Zähler im Panel auf der Seite Verbraucher, oder trage die Netzleistung im Energie-Dashboard ein. Limits brauchen sie.
check-presence = Die Räume haben Präsenz- oder Bewegungsmelder
    .advice = Ordne solche Sensoren ihren Bereichen zu. Ein Raum ohne Melder gilt als belegt, also bleibt sein Licht an.
check-strangers = Die Einstellungen nennen nur Entitäten, die es gibt
    .advice = { $strangers }
check-broker = Ein MQTT-Broker zeigt Steward als Gerät
    .advice = { $addon ->
        [true] Installiere das Add-on Mosquitto broker und die MQTT-Integration.
       *[false] Setze `mqtt.url`.
    }
check-broker-away = Der MQTT-Broker antwortet
    .advice = Im Protokoll steht, warum er es nicht tut.
check-safety-net = Das Sicherheitsnetz lässt sich setzen
    .advice = Ohne Sicherheitsnetz bleibt ein Verbraucher aus, wenn Steward stoppt, während er abgeschaltet ist. { $net }.
check-alone = Kein anderer Steward bedient diesen Home Assistant
    .advice = Ein zweiter Steward antwortet auch, und beide führen jede Anfrage aus. Stoppe einen von ihnen.
check-meter-works = Dem Zähler ist zu trauen
    .advice = Sein Wert ist unsinnig oder blieb gleich, während Verbraucher geschaltet wurden. Limits ruhen, bis er wieder funktioniert.
check-feeds = Der Tagesplan hat Preise und Prognosen
check-battery = Der Tagesplan kann den Speicher nutzen
check-planned-loads = Der Tagesplan kennt seine Verbraucher
gap-feed = { $what }
gap-prices = Es gibt keine Preise, also beginnt jeder Lauf sofort. Wähle den Preissensor im Panel auf der Seite Verbraucher oder im Energie-Dashboard.
gap-coming-prices = Die Preisquelle nennt keine kommenden Preise, also werden Läufe nach Schätzungen geplant.
gap-forecast = Die Solaranlage hat keine Prognose. Wähle eine im Energie-Dashboard oder im Panel auf der Seite Verbraucher.
gap-battery-level = Sein Ladestand ist unbekannt: Setze `battery.level` auf einen Sensor, der Prozent zeigt.
gap-battery-kwh = Seine Kapazität ist unbekannt: Setze `battery.kwh`.
gap-battery-power = Seine Leistung ist unbekannt, deshalb kann ihn das Nutzen des Überschusses entladen. Wähle diesen Sensor im Panel auf der Seite Verbraucher.
gap-battery-modes = Er wird eingerechnet, aber nie gesteuert. Setze `battery.modes`, damit er für die teuren Stunden gehalten oder geladen wird.
gap-battery-mode = `battery.modes` nennt „{ $what }“, aber es gibt keine solche Option und kein solches Skript.
gap-watts = Die Watt von { $what } sind nur geraten. Trage sie im Panel auf der Seite Verbraucher ein.
gap-pause-switch = { $what } lässt sich ohne Pausenschalter nicht anhalten. Nenne einen im Panel auf der Seite Verbraucher.
gap-car = Um mit { $what } ein Auto bis zu einem Ladestand zu laden, nenne im Panel auf der Seite Verbraucher seinen Steckersensor, seinen Ladestandsensor und seine kWh.
