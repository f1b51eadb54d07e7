propose = ¿Quieres { $deeds }?
propose-remembered = Como la última vez, ¿quieres { $deeds }?
propose-anew = Las cosas han cambiado desde que pregunté.
already-so = No puedo hacer más al respecto en { $room }.
impossible = No puedo cambiar eso en { $room }. { $count ->
    [0] Ahí no puedo cambiar nada.
   *[other] Puedo cambiar { $properties }.
}
gave-back = Había cambiado { $what } por el consumo, y lo he dejado como estaba.
forgot-plan = He olvidado ese plan.
no-reason = No he hecho ningún plan que pueda explicar.
prefers = Lo recordaré: { $values }, en { $room }.
whole-home = toda la casa
from-to = { $least } a { $most }
preference-range = Una temperatura agradable va de { $least } a { $most }, y el brillo del 1 al 100 por ciento.

property-brightness = la luz
property-temperature = la temperatura
property-humidity = la humedad
property-air_movement = el movimiento del aire
property-glare = los reflejos

reason-daylight = La luz natural va antes que las lámparas.
reason-lamps = Solo las lámparas pueden dar más luz.
reason-keep-the-sun-out = El sol recalentaría la habitación, así que las persianas se quedan como están.
reason-less-light = Lo más fácil es bajar las lámparas.
reason-shade = Las persianas tapan el sol.
reason-sunshine = El sol puede calentar la habitación.
reason-thermostat = Así la habitación se acerca a una temperatura agradable.
reason-fan = Eso cambia cuánto se mueve el aire.
reason-moisture = Eso cambia la humedad del aire.
reason-remembered = Ya lo aceptaste en la misma situación.
reason-other-room = Funcionó en otra habitación.
reason-community = Funcionó en una casa parecida.
reason-model = Lo propuso el modelo de lenguaje.
reason-chosen = Lo elegiste tú.

fact-daylight = { $count ->
    [0] No hay luz natural.
   *[other] Hay luz natural.
}
fact-lamps = { $count ->
    [0] No hay ninguna lámpara encendida.
    [one] Hay una lámpara encendida.
   *[other] Hay { $count } lámparas encendidas.
}
fact-thermostats = { $count ->
    [0] No hay ningún termostato encendido.
   *[other] Hay un termostato encendido.
}
fact-fans = { $count ->
    [0] No hay ningún ventilador encendido.
   *[other] Hay un ventilador encendido.
}
fact-temperature = Hay { $degrees }.
fact-illuminance = La habitación tiene { $value } lux.
fact-humidity = La humedad es del { $value } por ciento.
