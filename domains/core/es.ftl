## Agreement. A message with `$what` knows its `$gender` and `$plurality`.

named = { $gender ->
    [f] la{ plural }
   *[m] { $plurality ->
        [plural] los
       *[singular] el
    }
} { $name }
plural = { $plurality ->
    [plural] s
   *[singular] {""}
}
ending = { $gender ->
    [f] a
   *[m] o
}{ plural }
verb-ending = { $plurality ->
    [plural] n
   *[singular] {""}
}
esta = está{ verb-ending }

## Pieces

list-and = { $most } y { $last }
list-or = { $most } o { $last }
others = { $count } más
in-room = { $what } de { $room }
about = unos { $value }
devices = { $count } { $domain ->
    [light] luces
    [climate] termostatos
    [cover] persianas
    [fan] ventiladores
    [lock] cerraduras
   *[other] dispositivos
}
percent = { $value } por ciento
degrees = { $value } { $count ->
    [one] grado
   *[other] grados
}
watts = { $value } { $count ->
    [one] vatio
   *[other] vatios
}
seconds = { $count ->
    [one] un segundo
   *[other] { $value } segundos
}
minutes = { $count ->
    [one] un minuto
   *[other] { $value } minutos
}
hours = { $count ->
    [one] una hora
   *[other] { $value } horas
}
days = { $count ->
    [one] un día
   *[other] { $value } días
}

## Questions back

ask-room = ¿En qué habitación?
ask-device = ¿Qué dispositivo?
ask-which = ¿Cuál: { $choices }?
ask-confirm = ¿Quieres { $deeds }?
ask-again = Perdona, eso no me sirve. { $question }
ask-power = ¿Encender o apagar?
ask-direction = ¿Subir o bajar?
ask-percent = ¿A qué porcentaje?
ask-level = ¿Bajo, medio o alto?
ask-number = ¿A qué valor?

## What was done. The `ask` form goes into "¿Quieres …?"

do-on = He encendido { $what }.
    .ask = encender { $what }
do-off = He apagado { $what }.
    .ask = apagar { $what }
do-start = He activado { $what }.
    .ask = activar { $what }
do-set = He puesto { $what } en { $value }.
    .ask = poner { $what } en { $value }
do-undo = He dejado { $what } como antes.
    .ask = dejar { $what } como antes
do-it = Hecho.
    .ask = hacer eso
changed = He cambiado { $what }.

## What was not done

not-understood = Perdona, no lo he entendido.
part-not-understood = No he entendido «{ $text }».
too-long = Es demasiado largo para mí. Dilo con una frase más corta, por favor.
unknown = No conozco «{ $text }».
unknown-exception = No conozco «{ $text }», así que no he cambiado nada.
none-there = No encuentro «{ $text }».
nothing-left = Entonces no queda nada que cambiar.
left-as-is = De acuerdo, lo dejo como está.
only-now = Solo puedo hacer las cosas en el momento, así que no he hecho «{ $text }». Una automatización sí puede.
nothing-asked = No he cambiado nada. Dime si quieres que lo haga.
already-done = Ya está hecho. Di «deshazlo» para volver atrás.
welcome = De nada.
nothing-to-undo = No hay nada que deshacer.
cannot = { $what } no puede{ verb-ending } hacer eso.
is-off = { $what } { esta } apagad{ ending }.
is-on = { $what } ya { esta } encendid{ ending }.
at-end = { $what } no da{ verb-ending } más de sí.
stopped-at-end = Hasta ahí llega.
range = Puedo poner { $what } entre { $least } y { $most }.
choices = Puedo poner { $what } en { $most }.
unavailable = { $what } no { esta } disponible{ plural }.
no-response = { $what } no ha{ verb-ending } respondido.
unconfirmed = { $what } todavía no lo ha{ verb-ending } confirmado.
jammed = { $what } { esta } atascad{ ending }.
too-much = Serían demasiadas órdenes a la vez, así que no he cambiado nada.
action-failed = No ha funcionado.
not-connected = Steward no está conectado a Home Assistant en este momento.
busy = Steward tiene demasiadas peticiones ahora. Vuelve a intentarlo en un momento.

## How things stand

yes = Sí.
no = No.
none = No hay.
all-are = Sin excepción.
count = { $count }.
and-more = Y { $count } más.
is = { $what } { esta } { $value }.
reads = { $what } { esta } en { $value }.
is-set-to = { $what } { esta } en { $value }.
are = { $what } { esta } { $state }.
so-many-are = Hay { $count } { $state }: { $what }.
state-at = { $state }, al { $value }
reading-age = Esa lectura es de hace { $age }.
with-unit = { $value } { $key ->
    [percent] por ciento
    [lx] lux
    [bpm] pulsaciones por minuto
   *[other] { $unit }
}
word-unknown = en un estado desconocido
word-on = encendid{ ending }
word-off = apagad{ ending }
word-open = abiert{ ending }
word-closed = cerrad{ ending }
word-locked = cerrad{ ending } con llave
word-unlocked = sin llave
word-jammed = atascad{ ending }
word-playing = sonando
word-paused = en pausa
word-idle = en reposo
word-low = bajo
word-medium = medio
word-high = alto
word-slow = lento
word-auto = automático

demo-invitation =
    Ahora habla tú. Prueba con «restablece todo», «reduce el consumo 200 vatios» o
    «¿qué luces están encendidas?». Las habitaciones de esta casa tienen nombres en inglés.
