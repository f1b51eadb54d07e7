ask-pace = Plus vite ou moins vite ?
ask-loudness = Plus fort ou moins fort ?
ask-colour = De quelle couleur ?
ask-kelvin = À combien de kelvins ?
ask-tone = Chaude ou froide ?
ask-option = Sur quoi ?
ask-opening = Ouvrir ou fermer ?
ask-bolt = Verrouiller ou déverrouiller ?
ask-playback = Lecture ou pause ?
ask-mute = Couper le son ou le remettre ?

do-open = J'ouvre { $what }.
    .ask = ouvrir { $what }
do-close = Je ferme { $what }.
    .ask = fermer { $what }
list-added = J'ai ajouté « { $item } » à { $what }.
    .ask = ajouter « { $item } » à { $what }
do-lock = Je verrouille { $what }.
    .ask = verrouiller { $what }
do-unlock = Je déverrouille { $what }.
    .ask = déverrouiller { $what }
do-play = J'ai relancé { $what }.
    .ask = relancer { $what }
do-pause = J'ai mis { $what } en pause.
    .ask = mettre { $what } en pause
do-mute = J'ai coupé le son sur { $what }.
    .ask = couper le son sur { $what }
do-unmute = J'ai remis le son sur { $what }.
    .ask = remettre le son sur { $what }
do-volume = J'ai mis le volume à { $value } sur { $what }.
    .ask = mettre le volume à { $value } sur { $what }
next_track = Morceau suivant sur { $what }.
    .ask = passer au morceau suivant sur { $what }
previous_track = Morceau précédent sur { $what }.
    .ask = revenir au morceau précédent sur { $what }
start_vacuum = J'ai lancé { $what }.
    .ask = lancer { $what }
dock_vacuum = J'ai renvoyé { $what } à sa base.
    .ask = renvoyer { $what } à sa base
end_cleaning = { dock_vacuum }
    .ask = { dock_vacuum.ask }
resume_vacuum = { do-play }
    .ask = { do-play.ask }
stop_vacuum = J'ai arrêté { $what }.
    .ask = arrêter { $what }
pause_vacuum = { do-pause }
    .ask = { do-pause.ask }
clean = { start_vacuum }
    .ask = { start_vacuum.ask }
clean_rooms = J'ai envoyé { $what } dans { $rooms }.
    .ask = envoyer { $what } dans { $rooms }
stop_cover = { stop_vacuum }
    .ask = { stop_vacuum.ask }
do-tilt = J'ai incliné { $what } à { $value }.
    .ask = incliner { $what } à { $value }
arm = J'active { $what }.
    .ask = activer { $what }
alarm_on = { arm }
    .ask = { arm.ask }
arm_home = J'active { $what } en mode présence.
    .ask = activer { $what } en mode présence
arm_night = J'active { $what } pour la nuit.
    .ask = activer { $what } pour la nuit
disarm = Je ne désactive jamais une alarme. Utilisez son clavier ou son application.

kelvin = { $value } kelvins
room-light = { $count ->
    [one] la lumière
   *[other] les lumières
} de { $room }
room-blind = { $count ->
    [one] le store
   *[other] les stores
} de { $room }
room-shade = { room-blind }
room-shutter = { $count ->
    [one] le volet
   *[other] les volets
} de { $room }
room-tv = { $count ->
    [one] la télé
   *[other] les télés
} de { $room }
word-armed_away = activé{ ending }
word-armed_home = activé{ ending } en mode présence
word-armed_night = activé{ ending } pour la nuit
word-disarmed = désactivé{ ending }
word-cleaning = en train de nettoyer
word-docked = sur sa base
word-returning = en route vers sa base
recall_vacuum = { dock_vacuum }
    .ask = { dock_vacuum.ask }
