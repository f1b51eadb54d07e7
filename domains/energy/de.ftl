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
runs-ended = Damit endet der laufende Plan für { $what }.
not-back-yet = Ich versuche weiter, { $what } zurückzustellen.
by-how-much = Bitte sag mir, um wie viel Watt, nicht den Gesamtwert.
cannot-spare = „{ $text }“ kann ich nicht aussparen: Es gibt keinen Bereich, kein Gerät, kein Label und keine Entität mit diesem Namen.
watts-range = Die Wattzahl (watts) muss über 0 und darf höchstens 1.000.000 sein.
duration-range = Die Dauer (duration) muss über null und darf höchstens 24 Stunden sein.
tolerance-range = Die Toleranz (tolerance) muss zwischen 0 und 100 Prozent liegen.
start-range = Der Beginn (start) muss in den nächsten 31 Tagen liegen, und das Ereignis darf nicht schon vorbei sein.
window-range = Das Zeitfenster (window) muss 15 oder 60 Minuten lang sein.
too-many-scheduled = Es sind schon 100 Ereignisse geplant.
replaces = Das ersetzt die Anforderung von { $watts }.
will-reduce = Ich senke den Verbrauch für { $duration } um { $asked }. Bis dahin dauert es noch { $wait }.
will-increase = Ich erhöhe den Verbrauch für { $duration } um { $asked }. Bis dahin dauert es noch { $wait }.
cancelled = { $count ->
    [0] So ein Ereignis gibt es nicht.
    [one] Das Ereignis ist abgesagt.
   *[other] { $count } Ereignisse sind abgesagt.
}
back-soon = Ich stelle { $what } zurück, sobald das sicher ist.
lasting = für { $duration } { $words }
sparing = { $words } und { $what } aussparen

ask-limit_consumption-watts = Auf wie viel Watt?
limited = Ich halte den Verbrauch unter { $asked }.
    .ask = den Verbrauch unter { $watts } halten
limit-ends = Das endet um { $clock }.
limit-holds = Vorerst gedrosselt: { $what }.
limit-out-of-reach = Unter { $asked } komme ich gerade nicht.
would-not-limit = Der Verbrauch liegt schon unter { $asked }.
limit-binds = Eine Automation hat ein Limit von { $watts } gesetzt, und das kann ich per Sprache nicht lockern.
lifted = Das Limit ist aufgehoben.
    .ask = das Limit aufheben
lifted-to = Das Limit ist aufgehoben. Ein anderes Limit von { $watts } gilt weiter.
no-limit = Es gibt kein Limit.
no-meter = Das braucht den Stromzähler des Hauses, und Steward hat keinen Wert von einem.
too-many-claims = Es gibt schon 100 solche Anforderungen. Beende einige, oder verwende dasselbe Tag noch einmal.
within-reduction = Es läuft schon eine Senkung um { $watts }. Davon halte ich für { $duration } mindestens { $asked }.
within-increase = Es läuft schon eine Erhöhung um { $watts }. Davon halte ich für { $duration } mindestens { $asked }.
after-reduction = Es läuft eine Senkung um { $watts }. Die Erhöhung um { $asked } wartet, bis sie vorbei ist.
gets-only = Im Moment erreiche ich nur { $watts }.
tighter-limit = Vorerst gilt ein Limit von { $watts }.
meter-absurd = Der Zählerwert kann nicht stimmen, deshalb ändere ich nichts, bis er wieder plausibel ist.
meter-frozen = Der Zählerwert bewegt sich nicht mehr, deshalb ändere ich nichts, bis er es wieder tut.
meter-away = Der Zähler ist nicht erreichbar, deshalb ändere ich nichts, bis er wieder da ist.

paused = Steward pausiert und ändert keine Verbraucher.
in-trial = Steward ist im Probebetrieb und ändert nichts.
would-do = Ich würde { $deeds }.
resumed = Steward nimmt wieder Anforderungen an.
is-paused = Steward pausiert und hat nichts geändert.
idle = Es läuft kein Ereignis, und es gibt kein Limit.
forgot-overrides = Eingriffe bei { $count } { $count ->
    [one] Verbraucher
   *[other] Verbrauchern
} vergessen.
can-reduce = Ich könnte bis zu { $watts } einsparen.
can-increase = Ich könnte bis zu { $watts } mehr verbrauchen.
drawing = Das Haus verbraucht gerade { $watts }.
exporting = Das Haus speist gerade { $watts } ein.
no-meter-reading = Ich habe keinen Wert von einem Zähler, der für Assist freigegeben ist.
why-reduce = Ich habe { $what } gedrosselt, um { $watts } zu sparen. Das dauert noch { $duration }, oder bis du „wiederherstellen“ sagst.
why-increase = Ich habe { $what } hochgestellt, um { $watts } mehr zu verbrauchen. Das dauert noch { $duration }, oder bis du „wiederherstellen“ sagst.
why-limit = Ich habe { $what } gedrosselt, um unter dem Limit von { $watts } zu bleiben, bis wieder Platz ist.
why-not-me = Das hat nichts mit Stromsparen zu tun: Ich halte { $what } nicht fest.
cannot-store = Steward kann nicht in seine Datenbank schreiben und ändert nichts, was es nicht zurückstellen könnte.

## The day plan

clock = { $days ->
    [0] { $time } Uhr
    [1] { $time } Uhr morgen
   *[other] { $time } Uhr in { $days } Tagen
}
money = { $value } { $currency ->
    [EUR] Euro
    [GBP] Pfund
    [USD] Dollar
    [AUD] Dollar
    [CHF] Franken
   *[other] { $currency }
}
kwh = { $value } { $count ->
    [one] Kilowattstunde
   *[other] Kilowattstunden
}
run-now = { $what } läuft ab jetzt bis { $end }{ $count ->
    [one] {""}
   *[other] , in { $count } Abschnitten
}.
run-later = { $what } startet um { $start } und ist um { $end } fertig.
run-would = { $what } würde um { $start } starten und wäre um { $end } fertig.
run-shared = { $what } bekommt bis { $by } schon durch einen anderen Lauf genug.
run-too-late = { $what } wird bis { $by } nicht fertig: Nötig sind { $needed }, möglich sind { $kwh }. Das Gerät läuft, wann immer es kann.
run-costs = Die { $kwh } kosten { $money }.
run-saves = Das sind { $saving } weniger als bei sofortigem Start.
run-away = { $what } ist nicht angeschlossen oder nicht erreichbar, deshalb wartet der Lauf.
run-no-level = Der Sensor `level` des Autos zeigt keinen Prozentwert, deshalb gilt es bis dahin als leer.
run-done = { $what } hat alles, was bis { $by } nötig ist.
run-taken = Jemand hat { $what } geschaltet, deshalb lasse ich das Gerät bis { $by } in Ruhe.
run-suspended = Dieser Lauf schaltet nichts, bis Steward wieder aktiv ist.
run-ended = Der Lauf von { $what } ist vorbei.
run-ended-short = Der Lauf von { $what } ist vorbei, und es fehlen { $needed }.
run-saved = Er hat gegenüber einem sofortigen Start { $saving } gespart.
prices-missing = Für einen Teil der Zeit fehlen die Preise, deshalb beruht der Plan auf Schätzungen.
day-costs = Bis { $end } kostet der Plan { $money }.
following = Ich nutze den Überschuss für die Verbraucher, die ihn aufnehmen dürfen.
would-follow = Ich würde den Überschuss für die Verbraucher nutzen, die ihn aufnehmen dürfen.
following-leaves = Das Haus speist weiter { $asked } ein.
following-imports = Das Haus darf dafür bis zu { $asked } beziehen.
absorbing = Vorerst gehen { $watts } an { $what }.
would-absorb = Vorerst gingen { $watts } an { $what }.
nothing-absorbs = Noch darf kein Verbraucher den Überschuss aufnehmen: Gib einem das Label steward_absorbs, oder erlaube es im Panel.
why-surplus = Ich habe { $what } hochgestellt, um den Überschuss zu nutzen, solange es ihn gibt.
why-running = Ich lasse { $what } bis { $end } laufen, damit bis { $by } alles fertig ist.
why-waiting = { $what } wartet auf günstigeren Strom und startet um { $start }, damit bis { $by } alles fertig ist.
why-no-room = { $what } soll bis { $by } laufen, aber ein Limit oder eine Senkung lässt dafür keinen Platz.
why-done = { $what } hat genug bekommen, deshalb bleibt das Gerät pausiert.
why-price = Eine Kilowattstunde kostet jetzt { $price }.
why-price-then = Dann kostet sie { $then }.
deadline-past = Die Frist (`by`) liegt in der Vergangenheit.
deadline-far = Die Frist (`by`) muss in den nächsten 7 Tagen liegen.
after-range = Der früheste Beginn (`after`) muss vor der Frist (`by`) liegen.
run-duration-range = Die Dauer (`duration`) eines Laufs muss zwischen einer Sekunde und 7 Tagen liegen.
kwh-range = Die Menge (`kwh`) eines Laufs muss über 0 und darf höchstens 1.000 sein.
level-range = Der Ladestand (`level`) eines Laufs muss zwischen 1 und 100 Prozent liegen.
leave-range = Die Wattzahl für `leave` muss zwischen -1.000.000 und 1.000.000 liegen.
peak-needs-window = Um der Spitze zu folgen (`follow_peak`), braucht es ein Zeitfenster (`window`) von 15 oder 60 Minuten.
plan-outdated = Seit der Vorschau hat sich etwas geändert, deshalb habe ich nichts getan.
too-many-runs = Es gibt schon 32 Läufe. Beende einige, oder verwende denselben Verbraucher und dasselbe Tag noch einmal.
unfit-unknown = Im Haus gibt es keine Entität { $what }.
unfit-no-load = { $what } ist kein Verbraucher. Gruppen, Auswahllisten, Sollwerte mit Vorzeichen und die Einstellungen eines Speichers können nicht laufen.
unfit-not-opted-in = { $what } ist nicht freigegeben oder ist geschützt. Ein Lauf braucht einen Verbraucher mit `flexible` oder `absorbs`.
unfit-always-on = { $what } lässt sich nicht ausschalten. Mit einem `setpoint_offset` kann ein Lauf das Gerät pausieren.
unfit-no-level = Um { $what } bis zu einem Ladestand laufen zu lassen, stelle zuerst den Sensor `level` und `kwh` ein.
unfit-no-watts = Ich weiß nicht, wie viel { $what } verbraucht. Stelle `watts` ein, oder gib eine Dauer (`duration`) an.
