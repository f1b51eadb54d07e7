## Commands for later. `$deeds` is a command's `ask` form.

later-at = à { $clock }
later-in = dans { $count ->
    [1] { $unit ->
        [seconds] une seconde
       *[minutes] une minute
    }
   *[other] { $count } { $unit ->
        [seconds] secondes
       *[minutes] minutes
    }
}
later-once = dès que { $condition }
later-is = { $what } { est } { $state }
later-above = au-dessus de { $value }
later-below = en dessous de { $value }
later-deeds = { $deeds } { $when }
later-deeds-once = { $deeds } { $when }
later-for = { $deeds } pendant { $duration }
later-until = { $deeds }, puis revenir en arrière { $when }
later-will = Je vais { $deeds }.
later-cancelled = D'accord, je ne vais pas { $deeds }.
later-none = Rien n'est prévu.
later-none-for = Rien n'est prévu pour { $what }.

later-unclear = Je ne sais pas pour quand, alors je n'ai pas fait « { $text } ». Donnez un moment, comme « à sept heures » ou « dans dix minutes ».
later-unknown = Je ne peux attendre que l'état d'un appareil ou une mesure, et pas « { $text } ». Je n'ai donc rien prévu.
later-already = C'est déjà le cas : { $condition }. Je n'ai donc rien prévu.
later-past = Ce moment est passé, alors je n'ai rien prévu.
later-far = Je planifie jusqu'à une semaine à l'avance, pas au-delà.
later-repeats = Je ne répète pas les commandes, alors je n'ai rien prévu. Une automatisation peut le faire. Seul un cycle avec échéance peut être quotidien.
later-no-sun = Je ne connais pas les heures du soleil ici.
later-opens = Je ne déverrouille et n'ouvre jamais { $what } plus tard, alors je n'ai rien prévu.
later-no-end = Je ne pourrais pas revenir en arrière ensuite, alors je ne l'ai pas fait.
later-not-for-that = Je ne peux faire cela que tout de suite, alors je n'ai rien prévu.
later-full = Trop de choses sont déjà prévues. Annulez-en une d'abord.

later-late = Steward était absent quand il devait { $deeds }, et y a renoncé.
later-expired = Steward a attendu un jour pour { $deeds }, et y a renoncé.
later-failed = Steward n'a pas pu { $deeds }.

## Runs, prices and savings

ask-duration = Pendant combien de temps ?
run-ask = planifier { $what } pour { $by }
run-no-car = Je ne connais pas de voiture ici. Indiquez le capteur de niveau et les kWh de sa borne à la page Appareils du panneau.
run-which-car = Précisez la borne : { $choices }.
cheapest = Le courant est le moins cher de { $start } à { $end }, à { $price } le kilowattheure.
cheapest-unknown = Je n'ai pas de prix pour cette période.
saved-month = Ce mois-ci, les cycles planifiés ont fait économiser { $money } par rapport à des démarrages immédiats.
saved-only-month = Je ne garde que les économies de ce mois, et le total de { $total }.

## The past

past-at = { $days ->
    [0] à { $time }
    [1] hier à { $time }
   *[other] il y a { $days } jours à { $time }
}
past-when = { $what } { a } { $state ->
    [open] été ouvert{ ending }
    [closed] été fermé{ ending }
    [locked] été verrouillé{ ending }
    [unlocked] été déverrouillé{ ending }
    [on] été allumé{ ending }
    [off] été éteint{ ending }
   *[other] changé
} pour la dernière fois { $when }.
past-since = { $what } { est } { $word } depuis { $duration }.
past-since-long = { $what } { est } { $word } depuis au moins { $duration } ; je ne vois pas plus loin.
past-never = Je ne trouve aucun changement de ce genre pour { $what } depuis { $duration }.
past-who = { $by ->
    [resident] C'est moi, { $when }, parce qu'on me l'a demandé.
    [later] C'est moi, { $when }, comme prévu.
    [energy] C'est moi, { $when }, pour gérer la consommation.
    [person] C'est { $name }, { $when }.
    [automation] C'est l'automatisation ou le script { $name }, { $when }.
   *[other] C'était { $when }, sur l'appareil même ou dans son application.
}
past-used = Le réseau a fourni { $kwh } sur cette période.
past-no-recorder = Home Assistant ne me donne pas d'historique, alors je ne peux pas le dire.
past-no-energy = Le tableau de bord Énergie n'a pas de chiffres pour cette période.
past-which-days = Je peux le dire pour aujourd'hui, hier, cette semaine ou la précédente, ce mois ou le précédent.
