ask-pace = Sneller of langzamer?
ask-loudness = Harder of zachter?
ask-colour = Welke kleur?
ask-kelvin = Hoeveel kelvin?
ask-tone = Warm of koel?
ask-option = Waarop?
ask-opening = Open of dicht?
ask-bolt = Op slot of van het slot?
ask-playback = Afspelen of pauzeren?
ask-mute = Geluid uit of aan?

do-open = Ik doe { $what } open.
    .ask = { $what } opendoen
do-close = Ik doe { $what } dicht.
    .ask = { $what } dichtdoen
list-added = Ik heb ‘{ $item }’ op { $what } gezet.
    .ask = ‘{ $item }’ op { $what } zetten
do-lock = Ik doe { $what } op slot.
    .ask = { $what } op slot doen
do-unlock = Ik haal { $what } van het slot.
    .ask = { $what } van het slot halen
do-play = Ik heb { $what } hervat.
    .ask = { $what } hervatten
do-pause = Ik heb { $what } gepauzeerd.
    .ask = { $what } pauzeren
do-mute = Ik heb het geluid van { $what } uitgezet.
    .ask = het geluid van { $what } uitzetten
do-unmute = Ik heb het geluid van { $what } weer aangezet.
    .ask = het geluid van { $what } weer aanzetten
do-volume = Ik heb het volume van { $what } op { $value } gezet.
    .ask = het volume van { $what } op { $value } zetten
next_track = Volgend nummer op { $what }.
    .ask = op { $what } naar het volgende nummer gaan
previous_track = Vorig nummer op { $what }.
    .ask = op { $what } een nummer teruggaan
start_vacuum = { do-start }
    .ask = { do-start.ask }
dock_vacuum = Ik heb { $what } naar het laadstation gestuurd.
    .ask = { $what } naar het laadstation sturen
end_cleaning = { dock_vacuum }
    .ask = { dock_vacuum.ask }
resume_vacuum = { $what } gaat weer verder.
    .ask = { $what } verder laten gaan
stop_vacuum = Ik heb { $what } gestopt.
    .ask = { $what } stoppen
pause_vacuum = { do-pause }
    .ask = { do-pause.ask }
clean = { do-start }
    .ask = { do-start.ask }
clean_rooms = Ik heb { $what } naar { $rooms } gestuurd.
    .ask = { $what } naar { $rooms } sturen
stop_cover = { stop_vacuum }
    .ask = { stop_vacuum.ask }
do-tilt = Ik heb { $what } naar { $value } gekanteld.
    .ask = { $what } naar { $value } kantelen
arm = Ik schakel { $what } in.
    .ask = { $what } inschakelen
alarm_on = { arm }
    .ask = { arm.ask }
arm_home = Ik schakel { $what } in voor thuis.
    .ask = { $what } voor thuis inschakelen
arm_night = Ik schakel { $what } in voor de nacht.
    .ask = { $what } voor de nacht inschakelen
disarm = Ik schakel nooit een alarm uit. Gebruik het bedieningspaneel of de app.

kelvin = { $value } kelvin
room-light = { $count ->
    [one] het licht
   *[other] de lampen
} in { $room }
room-blind = { $count ->
    [one] het rolgordijn
   *[other] de rolgordijnen
} in { $room }
room-shade = { room-blind }
room-shutter = { $count ->
    [one] het rolluik
   *[other] de rolluiken
} in { $room }
room-tv = { $count ->
    [one] de tv
   *[other] de tv's
} in { $room }
word-armed_away = ingeschakeld
word-armed_home = ingeschakeld voor thuis
word-armed_night = ingeschakeld voor de nacht
word-disarmed = uitgeschakeld
word-cleaning = aan het stofzuigen
word-docked = op het laadstation
word-returning = op weg naar het laadstation
