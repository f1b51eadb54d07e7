## Commands for later. `$deeds` is a command's `ask` form.

later-at = a las { $clock }
later-in = dentro de { $count ->
    [one] { $unit ->
        [seconds] un segundo
       *[minutes] un minuto
    }
   *[other] { $count } { $unit ->
        [seconds] segundos
       *[minutes] minutos
    }
}
later-once = en cuanto vea que { $condition }
later-is = { $what } { esta } { $state }
later-above = por encima de { $value }
later-below = por debajo de { $value }
later-deeds = { $deeds } { $when }
later-deeds-once = { $deeds } { $when }
later-for = { $deeds } durante { $duration }
later-until = { $deeds }, y deshacerlo { $when }
later-will = Voy a { $deeds }.
later-cancelled = De acuerdo, no voy a { $deeds }.
later-none = No hay nada programado.
later-none-for = No hay nada programado para { $what }.

later-unclear = No sé para cuándo lo quieres, así que no he hecho «{ $text }». Di un momento, como «a las siete» o «en diez minutos».
later-unknown = Solo puedo esperar al estado de un dispositivo o a una lectura, y no a «{ $text }». No he programado nada.
later-already = Eso ya es así: { $condition }. No he programado nada.
later-past = Esa hora ya ha pasado, así que no he programado nada.
later-far = Puedo programar hasta con una semana de antelación, no más.
later-repeats = No repito órdenes, así que no lo he programado. Una automatización sí puede. Solo un ciclo con hora límite puede ser diario.
later-no-sun = No sé a qué hora sale y se pone el sol aquí.
later-opens = Nunca abro ni desbloqueo { $what } más tarde, así que no lo he programado.
later-no-end = Después no podría deshacerlo, así que no lo he hecho.
later-not-for-that = Eso solo puedo hacerlo en el momento, así que no lo he programado.
later-full = Ya hay demasiadas cosas programadas. Cancela alguna primero.

later-late = Steward no estaba cuando tenía que { $deeds }, y lo ha descartado.
later-expired = Steward ha esperado un día para { $deeds }, y lo ha descartado.
later-failed = Steward no ha podido { $deeds }.

## Runs, prices and savings

ask-duration = ¿Durante cuánto tiempo?
run-ask = planificar { $what } para las { $by }
run-no-car = No conozco ningún coche aquí. Indica el sensor de nivel y los kWh de su cargador en la página Cargas del panel.
run-which-car = Dime qué cargador: { $choices }.
cheapest = La luz es más barata de { $start } a { $end }, a { $price } el kilovatio hora.
cheapest-unknown = No tengo precios para ese momento.
saved-month = Este mes, los ciclos planificados han ahorrado { $money } frente a empezar cada uno de inmediato.
saved-only-month = Solo guardo el ahorro de este mes, y el total de { $total }.

## The past

past-at = { $days ->
    [0] a las { $time }
    [1] ayer a las { $time }
   *[other] hace { $days } días a las { $time }
}
past-when = { $what } { $state ->
    [open] se abrió
    [closed] se cerró
    [locked] se cerró con llave
    [unlocked] se desbloqueó
    [on] se encendió
    [off] se apagó
   *[other] cambió
} por última vez { $when }.
past-since = { $what } lleva{ verb-ending } { $duration } { $word }.
past-since-long = { $what } lleva{ verb-ending } al menos { $duration } { $word }; no veo más atrás.
past-never = No encuentro ningún cambio así de { $what } desde hace { $duration }.
past-who = { $by ->
    [resident] Fui yo, { $when }, porque me lo pidieron.
    [later] Fui yo, { $when }, como estaba programado.
    [energy] Fui yo, { $when }, para gestionar el consumo.
    [person] Fue { $name }, { $when }.
    [automation] Fue la automatización o el script { $name }, { $when }.
   *[other] Fue { $when }, en el propio dispositivo o en su aplicación.
}
past-used = En ese tiempo se tomaron { $kwh } de la red.
past-no-recorder = Home Assistant no me da el historial, así que no puedo saberlo.
past-no-energy = El panel de energía no tiene cifras de ese periodo.
past-which-days = Puedo decirlo de hoy, de ayer, y de la semana o el mes actual o pasado.
