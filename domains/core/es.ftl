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


check-running = Steward está en marcha
    .advice = Nada responde en { $address }. Inicia el complemento, o ejecuta `steward run`.
check-connected = Conectado a Home Assistant
    .advice = Steward espera si Home Assistant está caído, y se detiene si rechaza su token. { $fault }
check-actions = Las acciones están instaladas
    .advice = Steward las instala al arrancar, salvo que se haya preparado para desinstalarlo. { $fault }
check-agent = Home Assistant conoce el agente de conversación
    .advice = En Ajustes, Dispositivos y servicios, { $addon ->
        [true] añade el Steward descubierto.
       *[false] añade la integración Wyoming Protocol con el host de Steward y el puerto { $port }.
    }
check-pipeline = Un asistente de voz usa Steward
    .advice = En Ajustes, Asistentes de voz, abre un asistente y elige Steward como agente de conversación.
check-first = Steward es el primero en oír cada frase
    .advice = En ese asistente, desactiva «Preferir manejar los comandos localmente».
check-exposed = Hay dispositivos expuestos a Assist
    .advice = En Ajustes, Asistentes de voz, Exponer, añade los dispositivos que quieras manejar con la voz.
check-active = Steward no está en pausa ni en modo de prueba
    .advice = Elige Activo en la página Ajustes del panel.
check-loads = No solo participan las luces
    .advice = Los vatios están en los calefactores y los cargadores. Incluye alguno en la página Cargas del panel.
check-meter = Se conoce la potencia de la casa
    .advice = Elige el contador en la página Cargas del panel, o indica la potencia de la red en el panel de energía. Los límites la necesitan.
check-presence = Las habitaciones tienen sensores de presencia o de movimiento
    .advice = Asigna esos sensores a sus áreas. Una habitación sin sensor cuenta como ocupada, así que sus luces siguen encendidas.
check-strangers = Los ajustes solo nombran entidades que existen
    .advice = { $strangers }
check-broker = Un bróker MQTT muestra Steward como dispositivo
    .advice = { $addon ->
        [true] Instala el complemento Mosquitto broker y la integración MQTT.
       *[false] Configura `mqtt.url`.
    } Todo lo demás funciona sin él.
check-broker-away = El bróker MQTT responde
    .advice = El registro dice por qué no responde.
check-safety-net = Se puede activar la red de seguridad
    .advice = No hay red de seguridad, así que una carga se queda apagada si Steward se detiene mientras la tiene cortada. { $net }.
check-alone = Ningún otro Steward atiende a este Home Assistant
    .advice = Responde también un segundo Steward, y los dos actuarán con cada petición. Detén uno.
check-meter-works = La lectura del contador es fiable
    .advice = Es absurda, o no ha cambiado al encender y apagar cargas. Los límites no actúan hasta que vuelva a funcionar.
check-feeds = El plan del día tiene sus precios y previsiones
check-battery = El plan del día puede usar la batería
check-planned-loads = El plan del día conoce sus cargas
gap-feed = { $what }
gap-prices = No hay precios, así que todos los ciclos empiezan de inmediato. Elige el sensor de precios en la página Cargas del panel, o en el panel de energía.
gap-coming-prices = La fuente de precios no da los de las próximas horas, así que los ciclos se planifican con estimaciones.
gap-forecast = Los paneles solares no tienen previsión. Elige una en el panel de energía, o en la página Cargas del panel.
gap-battery-level = No se conoce su nivel: indica en `battery.level` un sensor que dé un porcentaje.
gap-battery-kwh = No se conoce su capacidad: configura `battery.kwh`.
gap-battery-power = No se conoce su potencia, así que aprovechar el excedente podría descargarla. Elige ese sensor en la página Cargas del panel.
gap-battery-modes = Se tiene en cuenta, pero no recibe órdenes. Para reservarla o cargarla de cara a las horas caras, configura `battery.modes`.
gap-battery-mode = `battery.modes` nombra «{ $what }», y no existe esa opción ni ese script.
gap-watts = Los vatios de { $what } son solo una estimación. Indícalos en la página Cargas del panel.
gap-pause-switch = No se puede parar { $what } sin un interruptor de pausa. Indica uno en la página Cargas del panel.
gap-car = Para cargar un coche hasta un nivel con { $what }, indica el sensor de enchufe, el sensor de nivel y los kWh del coche en la página Cargas del panel.

demo-invitation =
    Ahora habla tú. Prueba con «restablece todo», «reduce el consumo 200 vatios» o
    «¿qué luces están encendidas?». Las habitaciones de esta casa tienen nombres en inglés.
