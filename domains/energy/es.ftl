ask-set_brightness-percent = ¿Con qué brillo, en porcentaje?
ask-glow = ¿Más luz o menos?
ask-degrees = ¿A qué temperatura?
ask-warmth = ¿Más calor o más fresco?
ask-mode = ¿Qué modo: frío, calor, automático, seco o ventilación?
ask-set_fan_speed-level = ¿Qué velocidad: baja, media, alta o automática?
ask-watts = ¿Cuántos vatios?

do-fan-speed = He puesto el ventilador de { $what } en { $value }.
    .ask = poner el ventilador de { $what } en { $value }
do-set-while-off = He puesto { $what } en { $value }, pero { esta } apagad{ ending }.
    .ask = poner { $what } en { $value }

temperature-is = Hay { $value } en { $room }.
humidity-is = La humedad en { $room } es del { $value }.
word-cool = modo frío
word-heat = modo calor
word-heat_cool = modo frío y calor
word-fan_only = modo ventilación
word-dry = modo seco

options = Puedo controlar luces, calefacción y aire acondicionado, ventiladores, persianas, cerraduras y reproductores, leer sensores de las habitaciones y de salud, y reducir o aumentar el consumo. Puedes pedir varias cosas a la vez.
rooms = { $count ->
    [0] No conozco ninguna habitación con dispositivos expuestos.
   *[other] Conozco { $rooms }.
}

## Demand response

reduced = He reducido el consumo en { $watts } durante { $duration }, con { $what }.
    .ask = reducir el consumo en { $watts }
increased = He aumentado el consumo en { $watts } durante { $duration }, con { $what }.
    .ask = aumentar el consumo en { $watts }
would-reduce = Reduciría el consumo en { $watts }, con { $what }.
would-increase = Aumentaría el consumo en { $watts }, con { $what }.
nearest = Es lo más que puedo acercarme a { $asked }.
nothing-to-reduce = Nada de lo que puedo bajar se acerca ahora a { $asked }.
nothing-to-increase = Nada de lo que puedo subir cabe ahora en { $asked }.
already-within-band = El consumo ya está dentro de la tolerancia, así que no hay que cambiar nada.
no-band = No hay lectura del contador, así que no se ha usado la tolerancia.
unproven = La casa es demasiado grande para demostrar que este plan es el que menos molesta.
restored = He dejado { $what } como antes.
    .ask = terminar el evento y dejarlo todo como antes
nothing-to-restore = No hay nada que restablecer.
runs-ended = Con eso termina el plan en curso para { $what }.
not-back-yet = Seguiré intentando restablecer { $what }.
by-how-much = Dime cuántos vatios de diferencia, no el total.
cannot-spare = No puedo dejar fuera «{ $text }»: no hay ninguna zona, dispositivo, etiqueta ni entidad con ese nombre.
watts-range = Los vatios deben ser más de 0 y como mucho 1.000.000.
duration-range = La duración debe ser mayor que cero y como mucho de 24 horas.
tolerance-range = La tolerancia debe ir del 0 al 100 por ciento.
start-range = El inicio debe caer en los próximos 31 días, y el evento no puede haber terminado ya.
window-range = El intervalo debe ser de 15 o 60 minutos.
too-many-scheduled = Ya hay 100 eventos programados.
replaces = Eso sustituye a la petición de { $watts }.
will-reduce = Dentro de { $wait } reduciré el consumo en { $asked } durante { $duration }.
will-increase = Dentro de { $wait } aumentaré el consumo en { $asked } durante { $duration }.
cancelled = { $count ->
    [0] Ese evento no existe.
    [one] He cancelado el evento.
   *[other] He cancelado { $count } eventos.
}
back-soon = Restableceré { $what } en cuanto sea seguro.
lasting = { $words } durante { $duration }
sparing = { $words }, sin tocar { $what }

ask-limit_consumption-watts = ¿Hasta cuántos vatios?
limited = Mantendré el consumo por debajo de { $asked }.
    .ask = mantener el consumo por debajo de { $watts }
limit-ends = Termina a las { $clock }.
limit-holds = De momento he bajado { $what }.
limit-out-of-reach = Ahora no consigo bajar de { $asked }.
would-not-limit = El consumo ya está por debajo de { $asked }.
limit-binds = Una automatización ha puesto un límite de { $watts }, y no puedo relajarlo por voz.
lifted = He quitado el límite.
    .ask = quitar el límite
lifted-to = He quitado ese límite. Sigue en pie otro de { $watts }.
no-limit = No hay ningún límite.
no-meter = Para eso hace falta el contador de la casa, y Steward no recibe su lectura.
too-many-claims = Ya hay 100 peticiones así. Termina alguna, o vuelve a usar la misma etiqueta.
within-reduction = Ya hay una reducción de { $watts } en curso. Mantendré al menos { $asked } durante { $duration }.
within-increase = Ya hay un aumento de { $watts } en curso. Mantendré al menos { $asked } durante { $duration }.
after-reduction = Hay una reducción de { $watts } en curso. El aumento de { $asked } espera a que termine.
gets-only = De momento solo consigo { $watts }.
tighter-limit = De momento manda un límite de { $watts }.
meter-absurd = La lectura del contador no puede ser correcta, así que espero a que tenga sentido.
meter-frozen = La lectura del contador no se mueve, así que espero a que cambie.
meter-away = El contador no está disponible, así que espero a que vuelva.

paused = Steward está en pausa y no cambia ninguna carga.
in-trial = Steward está en modo de prueba y no cambia nada.
would-do = Lo que haría es { $deeds }.
resumed = Steward vuelve a aceptar peticiones.
is-paused = Steward está en pausa, así que no ha cambiado nada.
idle = No hay ningún evento en curso ni ningún límite.
forgot-overrides = He olvidado los cambios manuales de { $count } { $count ->
    [one] carga
   *[other] cargas
}.
can-reduce = Podría ahorrar hasta { $watts }.
can-increase = Podría añadir hasta { $watts }.
drawing = La casa está consumiendo { $watts }.
exporting = La casa está vertiendo { $watts } a la red.
no-meter-reading = No tengo lectura de ningún contador expuesto a Assist.
why-reduce = He bajado { $what } para ahorrar { $watts }. Termina dentro de { $duration }, o cuando digas «restablece todo».
why-increase = He subido { $what } para consumir { $watts } más. Termina dentro de { $duration }, o cuando digas «restablece todo».
why-limit = He bajado { $what } para no pasar del límite de { $watts }, hasta que vuelva a haber margen.
why-not-me = No es para ahorrar: no estoy reteniendo { $what }.
cannot-store = Steward no puede escribir en su base de datos, así que no cambia nada que luego no pueda restablecer.

## The day plan

clock = { $days ->
    [0] { $time }
    [1] { $time } de mañana
   *[other] { $time } de dentro de { $days } días
}
money = { $value } { $currency ->
    [EUR] euros
    [GBP] libras
    [USD] dólares
    [MXN] pesos
    [ARS] pesos
    [COP] pesos
    [CLP] pesos
   *[other] { $currency }
}
kwh = { $value } { $count ->
    [one] kilovatio hora
   *[other] kilovatios hora
}
run-now = { $what } funciona desde ahora hasta las { $end }{ $count ->
    [one] {""}
   *[other] , en { $count } tramos
}.
run-later = { $what } empezará a las { $start } y terminará a las { $end }.
run-would = { $what } empezaría a las { $start } y terminaría a las { $end }.
run-shared = { $what } recibe lo que necesita antes de las { $by } con otro de sus ciclos.
run-too-late = { $what } no puede terminar antes de las { $by }: necesita { $needed } y puede recibir { $kwh }. Funciona siempre que puede.
run-costs = Esos { $kwh } cuestan { $money }.
run-saves = Son { $saving } menos que empezando ya.
run-away = { $what } está desenchufad{ ending } o sin conexión, así que su ciclo espera.
run-no-level = El sensor `level` del coche no da un porcentaje, así que mientras tanto lo considero vacío.
run-done = { $what } tiene todo lo que necesita para las { $by }.
run-taken = Alguien ha accionado { $what }, así que no intervengo hasta las { $by }.
run-suspended = Este ciclo no mueve nada hasta que Steward vuelva a estar activo.
run-ended = El ciclo de { $what } ha terminado.
run-ended-short = El ciclo de { $what } ha terminado, y han faltado { $needed }.
run-saved = Ha ahorrado { $saving } frente a empezar de inmediato.
prices-missing = Faltan precios para parte de ese tiempo, así que el plan se basa en estimaciones.
day-costs = Hasta las { $end }, el plan cuesta { $money }.
following = Usaré el excedente en las cargas que pueden absorberlo.
would-follow = Usaría el excedente en las cargas que pueden absorberlo.
following-leaves = La casa sigue vertiendo { $asked }.
following-imports = Para ello la casa puede tomar de la red hasta { $asked }.
absorbing = De momento van { $watts } a { $what }.
would-absorb = De momento irían { $watts } a { $what }.
nothing-absorbs = Todavía no puede absorber ninguna carga: ponle a una la etiqueta steward_absorbs, o marca «Puede subir» en el panel.
why-surplus = He subido { $what } para aprovechar el excedente mientras dure.
why-running = Mantengo { $what } en marcha hasta las { $end }, para que acabe antes de las { $by }.
why-waiting = { $what } espera a que la luz sea más barata, y empieza a las { $start } para acabar antes de las { $by }.
why-no-room = { $what } tiene un ciclo hasta las { $by }, pero un límite o una reducción no le deja margen.
why-done = { $what } ya tiene todo lo que necesita, así que sigue en pausa.
why-price = El kilovatio hora cuesta ahora { $price }.
why-price-then = Entonces costará { $then }.
deadline-past = La hora límite (`by`) ya ha pasado.
deadline-far = La hora límite (`by`) debe caer en los próximos 7 días.
after-range = El inicio más temprano (`after`) debe ir antes de la hora límite (`by`).
run-duration-range = La duración (`duration`) de un ciclo debe ir de un segundo a 7 días.
kwh-range = Los `kwh` de un ciclo deben ser más de 0 y como mucho 1.000.
level-range = El nivel (`level`) de un ciclo debe ir del 1 al 100 por ciento.
leave-range = Los vatios que se dejan (`leave`) deben ir de -1.000.000 a 1.000.000.
peak-needs-window = Seguir el pico (`follow_peak`) requiere un intervalo (`window`) de 15 o 60 minutos.
plan-outdated = La casa ha cambiado desde la vista previa, así que no he hecho nada.
too-many-runs = Ya hay 32 ciclos. Termina alguno, o vuelve a usar la misma carga y la misma etiqueta.
unfit-unknown = La casa no tiene la entidad { $what }.
unfit-no-load = No puedo planificar { $what }. Los grupos, los selectores, las consignas con signo y los ajustes de una batería no son cargas.
unfit-not-opted-in = No tengo permiso para manejar { $what }. Marca «Puede bajar» o «Puede subir» en el panel, y quita la protección.
unfit-always-on = No puedo apagar { $what }. Dale un `setpoint_offset` para que un ciclo pueda hacer pausas.
unfit-no-level = Para cargar { $what } hasta un nivel, indica antes su sensor `level` y sus `kwh`.
unfit-no-watts = No sé cuánto consume { $what }. Indica sus `watts`, o pide una duración.
