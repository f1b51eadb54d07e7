## Commands for later. `$deeds` is a command's `ask` form.

later-at = um { $clock }
later-in = in { $count ->
    [one] { $unit ->
        [seconds] einer Sekunde
       *[minutes] einer Minute
    }
   *[other] { $count } { $unit ->
        [seconds] Sekunden
       *[minutes] Minuten
    }
}
later-once = sobald { $condition }
later-is = { $what } { $state } ist
later-above = über { $value }
later-below = unter { $value }
later-deeds = { $when } { $deeds }
later-deeds-once = { $deeds }, { $when }
later-for = für { $duration } { $deeds }
later-until = { $deeds } und das zurücknehmen, { $when }
later-will = Ich werde { $deeds }.
later-cancelled = Gut, ich werde nicht { $deeds }.
later-none = Es ist nichts geplant.
later-none-for = Für { $what } ist nichts geplant.

later-unclear = Ich weiß nicht, wann du meinst, und habe „{ $text }“ nicht ausgeführt. Sag zum Beispiel „um sieben“ oder „in zehn Minuten“.
later-unknown = Ich kann nur auf den Zustand eines Geräts oder einen Messwert warten, nicht auf „{ $text }“. Ich habe nichts geplant.
later-already = Ich habe nichts geplant, weil schon jetzt { $condition }.
later-past = Diese Zeit ist schon vorbei. Ich habe nichts geplant.
later-far = Ich kann höchstens eine Woche im Voraus planen.
later-repeats = Befehle wiederhole ich nicht, deshalb habe ich das nicht geplant. Eine Automation kann das. Täglich geht nur ein Lauf mit Frist.
later-no-sun = Ich weiß nicht, wann hier die Sonne auf- und untergeht.
later-opens = { $what } öffne ich nie zu einem späteren Zeitpunkt. Ich habe das nicht geplant.
later-no-end = Das kann ich danach nicht zurücknehmen, deshalb habe ich es nicht gemacht.
later-not-for-that = Das kann ich nur sofort tun, deshalb habe ich es nicht geplant.
later-full = Es ist schon zu viel geplant. Bitte streich zuerst etwas.

later-late = Steward war nicht da, als es dies tun sollte, und hat es verworfen: { $deeds }.
later-expired = Steward hat einen Tag gewartet und dies verworfen: { $deeds }.
later-failed = Steward konnte nicht { $deeds }.

## Runs, prices and savings

ask-duration = Wie lange?
run-ask = { $what } so planen, dass es bis { $by } fertig ist
run-no-car = Ich kenne hier kein Auto. Nenne im Panel unter Verbraucher den Ladestand-Sensor und die kWh seiner Wallbox.
run-which-car = Bitte nenne die Wallbox: { $choices }.
cheapest = Strom ist von { $start } bis { $end } am günstigsten, für { $price } pro Kilowattstunde.
cheapest-unknown = Für diese Zeit habe ich keine Preise.
saved-month = Diesen Monat haben geplante Läufe { $money } gespart, verglichen mit sofortigem Start.
saved-only-month = Ich merke mir nur die Ersparnis dieses Monats und die Summe von { $total }.

## The past

past-at = { $days ->
    [0] um { $time } Uhr
    [1] gestern um { $time } Uhr
   *[other] vor { $days } Tagen um { $time } Uhr
}
past-when = { $what } wurde zuletzt { $when } { $state ->
    [open] geöffnet
    [closed] geschlossen
    [locked] abgeschlossen
    [unlocked] aufgeschlossen
    [on] eingeschaltet
    [off] ausgeschaltet
   *[other] geändert
}.
past-since = { $what } ist schon { $duration } { $word }.
past-since-long = { $what } ist schon mindestens { $duration } { $word }. Weiter reicht mein Blick nicht zurück.
past-never = Ich habe { $duration } zurückgeschaut und finde bei { $what } keine solche Änderung.
past-who = { $by ->
    [resident] Das war ich, { $when }, weil ich darum gebeten wurde.
    [later] Das war ich, { $when }, wie geplant.
    [energy] Das war ich, { $when }, um den Verbrauch zu steuern.
    [person] Das war { $name }, { $when }.
    [automation] Das war die Automation oder das Skript { $name }, { $when }.
   *[other] Das war { $when }, am Gerät selbst oder in seiner App.
}
past-used = In dieser Zeit kamen { $kwh } aus dem Netz.
past-no-recorder = Home Assistant zeichnet hier keinen Verlauf auf, deshalb weiß ich das nicht.
past-no-energy = Das Energie-Dashboard hat für diese Zeit keine Werte.
past-which-days = Das weiß ich für heute, gestern und diese oder letzte Woche oder diesen oder letzten Monat.
word-paused = pausiert
