ask-pace = Schneller oder langsamer?
ask-loudness = Lauter oder leiser?
ask-colour = Welche Farbe?
ask-kelvin = Wie viel Kelvin?
ask-tone = Warm oder kalt?
ask-option = Worauf?
ask-opening = Auf oder zu?
ask-bolt = Abschließen oder aufschließen?
ask-playback = Fortsetzen oder pausieren?
ask-mute = Stummschalten oder die Stummschaltung aufheben?

do-open = Ich öffne { $what }.
    .ask = { $what } öffnen
do-close = Ich schließe { $what }.
    .ask = { $what } schließen
list-added = „{ $item }“ steht jetzt auf { $what }.
    .ask = „{ $item }“ auf { $what } setzen
do-lock = Ich schließe { $what } ab.
    .ask = { $what } abschließen
do-unlock = Ich schließe { $what } auf.
    .ask = { $what } aufschließen
do-play = { $what } spielt weiter.
    .ask = { $what } weiterspielen lassen
do-pause = { $what } pausiert.
    .ask = { $what } pausieren
do-mute = { $what } stummgeschaltet.
    .ask = { $what } stummschalten
do-unmute = Ton von { $what } eingeschaltet.
    .ask = den Ton von { $what } einschalten
do-volume = Lautstärke von { $what } auf { $value } gestellt.
    .ask = die Lautstärke von { $what } auf { $value } stellen
next_track = Nächster Titel auf { $what }.
    .ask = auf { $what } zum nächsten Titel springen
previous_track = Vorheriger Titel auf { $what }.
    .ask = auf { $what } zum vorherigen Titel springen
start_vacuum = { $what } gestartet.
    .ask = { $what } starten
dock_vacuum = { $what } fährt zur Station.
    .ask = { $what } zur Station schicken
end_cleaning = { dock_vacuum }
    .ask = { dock_vacuum.ask }
resume_vacuum = { $what } saugt weiter.
    .ask = { $what } weitersaugen lassen
stop_vacuum = { $what } gestoppt.
    .ask = { $what } stoppen
pause_vacuum = { $what } pausiert.
    .ask = { $what } pausieren
clean = { $what } gestartet.
    .ask = { $what } starten
clean_rooms = { $what } saugt jetzt: { $rooms }.
    .ask = { $rooms } saugen lassen
stop_cover = { $what } angehalten.
    .ask = { $what } anhalten
do-tilt = Lamellen von { $what } auf { $value } gestellt.
    .ask = die Lamellen von { $what } auf { $value } stellen
arm = Ich schalte { $what } scharf.
    .ask = { $what } scharf schalten
alarm_on = { arm }
    .ask = { arm.ask }
arm_home = Ich schalte { $what } für zu Hause scharf.
    .ask = { $what } für zu Hause scharf schalten
arm_night = Ich schalte { $what } für die Nacht scharf.
    .ask = { $what } für die Nacht scharf schalten
disarm = Eine Alarmanlage schalte ich nie unscharf. Bitte nimm ihr Tastenfeld oder ihre App.

kelvin = { $value } Kelvin
room-light = { $count ->
    [one] Licht
   *[other] Lichter
} ({ $room })
room-blind = { $count ->
    [one] Jalousie
   *[other] Jalousien
} ({ $room })
room-shade = { $count ->
    [one] Rollo
   *[other] Rollos
} ({ $room })
room-shutter = { $count ->
    [one] Rollladen
   *[other] Rollläden
} ({ $room })
room-tv = Fernseher ({ $room })

word-armed_away = scharf
word-armed_home = für zu Hause scharf
word-armed_night = für die Nacht scharf
word-disarmed = unscharf
word-cleaning = am Saugen
word-docked = in der Station
word-returning = auf dem Weg zur Station
word-open = offen
word-closed = geschlossen
word-locked = abgeschlossen
word-unlocked = aufgeschlossen
word-playing = am Abspielen
