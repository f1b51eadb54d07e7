ask-set_brightness-percent = Wie hell, in Prozent?
ask-glow = Heller oder dunkler?
ask-degrees = Auf wie viel Grad?
ask-warmth = Wärmer oder kälter?
ask-mode = Welcher Modus: Kühlen, Heizen, Automatik, Entfeuchten oder Lüften?
ask-set_fan_speed-level = Welche Stufe: niedrig, mittel, hoch oder Automatik?
ask-watts = Um wie viel Watt?

do-fan-speed = Lüfter von { $what } auf { $value } gestellt.
    .ask = den Lüfter von { $what } auf { $value } stellen
do-set-while-off = { $what } auf { $value } gestellt, aber ausgeschaltet gelassen.
    .ask = { $what } auf { $value } stellen

temperature-is = { $room }: { $value }.
humidity-is = { $room }: { $value } Luftfeuchtigkeit.
word-cool = Kühlen
word-heat = Heizen
word-heat_cool = Heizen und Kühlen
word-dry = Entfeuchten
word-fan_only = Lüften

options = Ich kann Licht, Heizung und Klima, Ventilatoren, Rollos, Schlösser und Player steuern, Raum- und Gesundheitswerte vorlesen und den Stromverbrauch senken oder erhöhen. Du kannst mehreres auf einmal sagen.
rooms = { $count ->
    [0] Ich kenne keine Räume mit freigegebenen Geräten.
   *[other] Die Räume sind { $rooms }.
}

## Demand response

reduced = Verbrauch für { $duration } um { $watts } gesenkt: { $what }.
    .ask = den Verbrauch um { $watts } senken
increased = Verbrauch für { $duration } um { $watts } erhöht: { $what }.
    .ask = den Verbrauch um { $watts } erhöhen
would-reduce = Ich würde den Verbrauch um { $watts } senken: { $what }.
would-increase = Ich würde den Verbrauch um { $watts } erhöhen: { $what }.
nearest = Näher komme ich an { $asked } nicht heran.
nothing-to-reduce = Nichts, was ich drosseln darf, kommt gerade in die Nähe von { $asked }.
nothing-to-increase = Nichts, was ich einschalten darf, passt gerade in { $asked }.
already-within-band = Der Verbrauch liegt schon in der Toleranz, es muss sich nichts ändern.
no-band = Es gibt keinen Zählerwert, deshalb wurde die Toleranz nicht verwendet.
unproven = Das Haus ist zu groß, um zu beweisen, dass dieser Plan am wenigsten stört.
restored = { $what } zurückgestellt.
    .ask = das Ereignis beenden und alles zurückstellen
nothing-to-restore = Es gibt nichts zurückzustellen.
not-back-yet = Ich versuche weiter, { $what } zurückzustellen.
by-how-much = Bitte sag mir, um wie viel Watt, nicht den Gesamtwert.
cannot-spare = „{ $text }“ kann ich nicht aussparen: Diesen Bereich oder diese Entität gibt es nicht.
watts-range = Die Wattzahl (watts) muss über 0 und darf höchstens 1.000.000 sein.
duration-range = Die Dauer (duration) muss über null und darf höchstens 24 Stunden sein.
tolerance-range = Die Toleranz (tolerance) muss zwischen 0 und 100 Prozent liegen.
cannot-store = Steward kann nicht in seine Datenbank schreiben und ändert nichts, was es nicht zurückstellen könnte.
