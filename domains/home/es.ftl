ask-pace = ¿Más rápido o más lento?
ask-loudness = ¿Más alto o más bajo?
ask-colour = ¿De qué color?
ask-kelvin = ¿A cuántos kelvin?
ask-tone = ¿Cálida o fría?
ask-option = ¿A qué lo cambio?
ask-opening = ¿Abrir o cerrar?
ask-bolt = ¿Echar la llave o quitarla?
ask-playback = ¿Reproducir o pausar?
ask-mute = ¿Quitar el sonido o ponerlo?

do-open = Abriendo { $what }.
    .ask = abrir { $what }
do-close = Cerrando { $what }.
    .ask = cerrar { $what }
list-added = He añadido «{ $item }» a { $what }.
    .ask = añadir «{ $item }» a { $what }
do-lock = Cerrando { $what } con llave.
    .ask = cerrar { $what } con llave
do-unlock = Desbloqueando { $what }.
    .ask = desbloquear { $what }
do-play = He reanudado { $what }.
    .ask = reanudar { $what }
do-pause = He pausado { $what }.
    .ask = pausar { $what }
do-mute = He silenciado { $what }.
    .ask = silenciar { $what }
do-unmute = He devuelto el sonido a { $what }.
    .ask = devolver el sonido a { $what }
do-volume = He puesto el volumen de { $what } al { $value }.
    .ask = poner el volumen de { $what } al { $value }
next_track = Siguiente canción en { $what }.
    .ask = pasar a la siguiente canción en { $what }
previous_track = Canción anterior en { $what }.
    .ask = volver a la canción anterior en { $what }
start_vacuum = He puesto en marcha { $what }.
    .ask = poner en marcha { $what }
dock_vacuum = He mandado { $what } a su base.
    .ask = mandar { $what } a su base
end_cleaning = { dock_vacuum }
    .ask = { dock_vacuum.ask }
resume_vacuum = { $what } sigue limpiando.
    .ask = reanudar { $what }
stop_vacuum = He parado { $what }.
    .ask = parar { $what }
pause_vacuum = { do-pause }
    .ask = { do-pause.ask }
clean = { start_vacuum }
    .ask = { start_vacuum.ask }
clean_rooms = He mandado { $what } a { $rooms }.
    .ask = mandar { $what } a { $rooms }
stop_cover = { stop_vacuum }
    .ask = { stop_vacuum.ask }
do-tilt = He inclinado { $what } al { $value }.
    .ask = inclinar { $what } al { $value }
arm = Activando { $what }.
    .ask = activar { $what }
alarm_on = { arm }
    .ask = { arm.ask }
arm_home = Activando { $what } en modo casa.
    .ask = activar { $what } en modo casa
arm_night = Activando { $what } en modo noche.
    .ask = activar { $what } en modo noche
disarm = Nunca desactivo una alarma. Usa su teclado o su aplicación, por favor.

kelvin = { $value } kelvin
room-light = { $count ->
    [one] la luz
   *[other] las luces
} de { $room }
room-blind = { $count ->
    [one] la persiana
   *[other] las persianas
} de { $room }
room-shade = { room-blind }
room-shutter = { room-blind }
room-tv = { $count ->
    [one] la tele
   *[other] las teles
} de { $room }
word-armed_away = activad{ ending }
word-armed_home = activad{ ending } en modo casa
word-armed_night = activad{ ending } en modo noche
word-disarmed = desactivad{ ending }
word-cleaning = limpiando
word-docked = en su base
word-returning = volviendo a su base
