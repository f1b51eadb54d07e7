ask-pace = Faster or slower?
ask-loudness = Louder or quieter?
ask-colour = Which colour?
ask-kelvin = How many kelvin?
ask-tone = Warm or cool?
ask-option = To what?
ask-opening = Open or closed?
ask-bolt = Lock or unlock?
ask-playback = Play or pause?
ask-mute = Mute or unmute?

do-open = Opening { $what }.
    .ask = open { $what }
do-close = Closing { $what }.
    .ask = close { $what }
list-added = Added "{ $item }" to { $what }.
    .ask = add "{ $item }" to { $what }
do-lock = Locking { $what }.
    .ask = lock { $what }
do-unlock = Unlocking { $what }.
    .ask = unlock { $what }
do-play = Resumed { $what }.
    .ask = resume { $what }
do-pause = Paused { $what }.
    .ask = pause { $what }
do-mute = Muted { $what }.
    .ask = mute { $what }
do-unmute = Unmuted { $what }.
    .ask = unmute { $what }
do-volume = Set the volume of { $what } to { $value }.
    .ask = set the volume of { $what } to { $value }
next_track = Next track on { $what }.
    .ask = skip to the next track on { $what }
previous_track = Previous track on { $what }.
    .ask = go back a track on { $what }
start_vacuum = Started { $what }.
    .ask = start { $what }
dock_vacuum = Sent { $what } back to base.
    .ask = send { $what } back to base
end_cleaning = { dock_vacuum }
    .ask = { dock_vacuum.ask }
resume_vacuum = { $what } is cleaning again.
    .ask = let { $what } go on
stop_vacuum = Stopped { $what }.
    .ask = stop { $what }
pause_vacuum = Paused { $what }.
    .ask = pause { $what }
clean = Started { $what }.
    .ask = start { $what }
clean_rooms = Sent { $what } to { $rooms }.
    .ask = send { $what } to { $rooms }
stop_cover = Stopped { $what }.
    .ask = stop { $what }
do-tilt = Tilted { $what } to { $value }.
    .ask = tilt { $what } to { $value }
arm = Arming { $what }.
    .ask = arm { $what }
alarm_on = { arm }
    .ask = { arm.ask }
arm_home = Arming { $what } for home.
    .ask = arm { $what } for home
arm_night = Arming { $what } for the night.
    .ask = arm { $what } for the night
disarm = I never disarm an alarm. Please use its keypad or its app.

kelvin = { $value } kelvin
room-light = the { $room } { $count ->
    [one] light
   *[other] lights
}
room-blind = the { $room } { $count ->
    [one] blind
   *[other] blinds
}
room-shade = { room-blind }
room-shutter = the { $room } { $count ->
    [one] shutter
   *[other] shutters
}
room-tv = the { $room } { $count ->
    [one] TV
   *[other] TVs
}
word-armed_away = armed
word-armed_home = armed for home
word-armed_night = armed for the night
