ask-set_brightness-percent = À quelle luminosité, en pour cent ?
ask-glow = Plus clair ou plus sombre ?
ask-degrees = À quelle température ?
ask-warmth = Plus chaud ou plus frais ?
ask-mode = Quel mode : froid, chaud, auto, déshumidification ou ventilation ?
ask-set_fan_speed-level = Quelle vitesse : faible, moyenne, forte ou auto ?
ask-watts = De combien de watts ?

do-fan-speed = J'ai réglé la ventilation de { $what } sur { $value }.
    .ask = régler la ventilation de { $what } sur { $value }
do-set-while-off = J'ai réglé { $what } sur { $value }, mais { $gender ->
    [f] elle
   *[m] il
}{ plural } { est } éteint{ ending }.
    .ask = régler { $what } sur { $value }

temperature-is = Il fait { $value } dans { $room }.
humidity-is = L'humidité est de { $value } dans { $room }.
word-cool = froid
word-heat = chauffage
word-heat_cool = chaud et froid
word-fan_only = ventilation
word-dry = déshumidification

options = Je commande les lumières, le chauffage, la climatisation, les ventilateurs, les volets, les serrures et les lecteurs, je lis les capteurs des pièces et de santé, et je réduis ou j'augmente la consommation. Vous pouvez demander plusieurs choses à la fois.
rooms = { $count ->
    [0] Je ne connais aucune pièce avec des appareils exposés.
   *[other] Il y a { $rooms }.
}

## Demand response

reduced = J'ai réduit la consommation de { $watts } pour { $duration }, avec { $what }.
    .ask = réduire la consommation de { $watts }
increased = J'ai augmenté la consommation de { $watts } pour { $duration }, avec { $what }.
    .ask = augmenter la consommation de { $watts }
would-reduce = Je réduirais la consommation de { $watts }, avec { $what }.
would-increase = J'augmenterais la consommation de { $watts }, avec { $what }.
nearest = Je ne peux pas m'approcher davantage de { $asked }.
nothing-to-reduce = Rien de ce que je peux baisser n'approche { $asked } en ce moment.
nothing-to-increase = Rien de ce que je peux monter ne tient dans { $asked } en ce moment.
already-within-band = La consommation est déjà dans la tolérance, il n'y a rien à changer.
no-band = Faute de mesure du compteur, la tolérance n'a pas servi.
unproven = Le logement est trop grand pour prouver que ce plan gêne le moins.
restored = J'ai remis { $what } comme avant.
    .ask = terminer l'événement et tout remettre comme avant
nothing-to-restore = Il n'y a rien à rétablir.
runs-ended = Cela met fin au plan en cours pour { $what }.
not-back-yet = Je continue d'essayer de rétablir { $what }.
by-how-much = Dites-moi de combien de watts, et non le total.
cannot-spare = Je ne peux pas épargner « { $text } » : aucune pièce, aucun appareil, aucune étiquette ni entité ne s'appelle ainsi.
watts-range = Les watts doivent être supérieurs à 0, et au plus 1 000 000.
duration-range = La durée doit être supérieure à zéro, et au plus 24 heures.
tolerance-range = La tolérance va de 0 à 100 pour cent.
start-range = Le début doit être dans les 31 jours, et l'événement ne doit pas être déjà passé.
window-range = La fenêtre doit être de 15 ou 60 minutes.
too-many-scheduled = Il y a déjà 100 événements programmés.
replaces = Cela remplace la demande de { $watts }.
will-reduce = Dans { $wait }, je réduirai la consommation de { $asked } pendant { $duration }.
will-increase = Dans { $wait }, j'augmenterai la consommation de { $asked } pendant { $duration }.
cancelled = { $count ->
    [0] Cet événement n'existe pas.
    [one] J'ai annulé l'événement.
   *[other] J'ai annulé { $count } événements.
}
back-soon = Je rétablirai { $what } dès que ce sera sans risque.
lasting = { $words } pendant { $duration }
sparing = { $words }, sans toucher à { $what }

ask-limit_consumption-watts = Jusqu'à combien de watts ?
limited = Je maintiens la consommation sous { $asked }.
    .ask = maintenir la consommation sous { $watts }
limit-ends = Cela prend fin à { $clock }.
limit-holds = Pour l'instant, j'ai baissé { $what }.
limit-out-of-reach = Je n'arrive pas à passer sous { $asked } en ce moment.
would-not-limit = La consommation est déjà sous { $asked }.
limit-binds = Une automatisation a fixé une limite de { $watts }, que je ne peux pas assouplir à la voix.
lifted = J'ai levé la limite.
    .ask = lever la limite
lifted-to = J'ai levé cette limite. Il en reste une autre, de { $watts }.
no-limit = Il n'y a pas de limite.
no-meter = Il faut pour cela le compteur du logement, et Steward n'en reçoit aucune mesure.
too-many-claims = Il y a déjà 100 demandes de ce genre. Terminez-en, ou reprenez la même étiquette.
within-reduction = Une réduction de { $watts } est déjà en cours. J'en garde au moins { $asked } pendant { $duration }.
within-increase = Une hausse de { $watts } est déjà en cours. J'en garde au moins { $asked } pendant { $duration }.
after-reduction = Une réduction de { $watts } est en cours. La hausse de { $asked } attend qu'elle se termine.
gets-only = Pour l'instant, je n'obtiens que { $watts }.
tighter-limit = Pour l'instant, c'est une limite de { $watts } qui compte.
meter-absurd = La mesure du compteur est impossible. J'attends qu'elle redevienne plausible.
meter-frozen = La mesure du compteur ne bouge plus. J'attends qu'elle reparte.
meter-away = Le compteur est indisponible. J'attends son retour.

paused = Steward est en pause et ne touche à aucun appareil.
in-trial = Steward est en mode essai et ne change rien.
would-do = Voici ce que je ferais : { $deeds }.
resumed = Steward accepte de nouveau les demandes.
is-paused = Steward est en pause, il n'a donc rien changé.
idle = Aucun événement n'est en cours, et il n'y a pas de limite.
forgot-overrides = J'ai oublié les interventions sur { $count } { $count ->
    [one] appareil
   *[other] appareils
}.
can-reduce = Je pourrais économiser jusqu'à { $watts }.
can-increase = Je pourrais ajouter jusqu'à { $watts }.
drawing = Le logement consomme { $watts }.
exporting = Le logement injecte { $watts }.
no-meter-reading = Je n'ai aucune mesure d'un compteur exposé à Assist.
why-reduce = J'ai baissé { $what } pour économiser { $watts }. Cela prend fin dans { $duration }, ou quand vous dites « rétablis tout ».
why-increase = J'ai monté { $what } pour consommer { $watts } de plus. Cela prend fin dans { $duration }, ou quand vous dites « rétablis tout ».
why-limit = J'ai baissé { $what } pour rester sous la limite de { $watts }, jusqu'à ce qu'il y ait de la marge.
why-not-me = Ce n'est pas pour économiser : je ne retiens pas { $what }.
cannot-store = Steward ne peut pas écrire dans sa base de données. Il ne change donc rien qu'il ne saurait rétablir.

## The day plan

clock = { $days ->
    [0] { $time }
    [1] { $time } demain
   *[other] { $time } dans { $days } jours
}
money = { $value } { $currency ->
    [EUR] euros
    [GBP] livres
    [USD] dollars
    [CAD] dollars
    [CHF] francs
   *[other] { $currency }
}
kwh = { $value } { $count ->
    [one] kilowattheure
   *[other] kilowattheures
}
run-now = { $what } fonctionne dès maintenant et jusqu'à { $end }{ $count ->
    [one] {""}
   *[other] , en { $count } périodes
}.
run-later = { $what } démarrera à { $start } et aura fini à { $end }.
run-would = { $what } démarrerait à { $start } et aurait fini à { $end }.
run-shared = { $what } reçoit ce qu'il lui faut avant { $by } grâce à un autre de ses cycles.
run-too-late = { $what } ne peut pas finir avant { $by } : il lui faut { $needed }, et seuls { $kwh } sont possibles. Le cycle tourne dès qu'il le peut.
run-costs = Ces { $kwh } coûtent { $money }.
run-saves = C'est { $saving } de moins qu'en démarrant tout de suite.
run-away = { $what } est débranché{ ending } ou indisponible, alors son cycle attend.
run-no-level = Le capteur `level` de la voiture n'indique aucun pourcentage. En attendant, je la considère comme vide.
run-done = { $what } a tout ce qu'il lui faut pour { $by }.
run-taken = Quelqu'un a commandé { $what }, alors je n'y touche plus jusqu'à { $by }.
run-suspended = Ce cycle ne commande rien tant que Steward n'est pas de nouveau actif.
run-ended = Le cycle est terminé pour { $what }.
run-ended-short = Le cycle est terminé pour { $what }, et il manque { $needed }.
run-saved = Il a fait économiser { $saving } par rapport à un démarrage immédiat.
prices-missing = Il manque des prix pour une partie de cette période : le plan repose sur des estimations.
day-costs = Jusqu'à { $end }, le plan coûte { $money }.
following = J'utilise le surplus pour les appareils qui peuvent l'absorber.
would-follow = J'utiliserais le surplus pour les appareils qui peuvent l'absorber.
following-leaves = Le logement continue d'injecter { $asked }.
following-imports = Le logement peut soutirer jusqu'à { $asked } pour cela.
absorbing = Pour l'instant, { $watts } vont à { $what }.
would-absorb = Pour l'instant, { $watts } iraient à { $what }.
nothing-absorbs = Aucun appareil ne peut encore absorber : donnez à l'un d'eux l'étiquette steward_absorbs, ou cochez « Peut monter » dans le panneau.
why-surplus = J'ai monté { $what } pour utiliser le surplus, tant qu'il dure.
why-running = Je fais tourner { $what } jusqu'à { $end }, pour que tout soit prêt à { $by }.
why-waiting = { $what } attend un courant moins cher, et démarre à { $start } pour finir avant { $by }.
why-no-room = { $what } a un cycle à finir avant { $by }, mais une limite ou une réduction ne lui laisse pas de place.
why-done = { $what } a tout ce qu'il lui faut, alors je maintiens la pause.
why-price = Le kilowattheure coûte { $price } en ce moment.
why-price-then = Il coûtera alors { $then }.
deadline-past = L'échéance (`by`) est passée.
deadline-far = L'échéance (`by`) doit être dans les 7 jours.
after-range = Le début au plus tôt (`after`) doit précéder l'échéance (`by`).
run-duration-range = La durée (`duration`) d'un cycle va d'une seconde à 7 jours.
kwh-range = Les `kwh` d'un cycle doivent être supérieurs à 0, et au plus 1 000.
level-range = Le niveau (`level`) d'un cycle va de 1 à 100 pour cent.
leave-range = Les watts à laisser (`leave`) vont de -1 000 000 à 1 000 000.
peak-needs-window = Suivre la pointe (`follow_peak`) demande une fenêtre (`window`) de 15 ou 60 minutes.
plan-outdated = La maison a changé depuis l'aperçu, je n'ai donc rien fait.
too-many-runs = Il y a déjà 32 cycles. Terminez-en, ou reprenez le même appareil et la même étiquette.
unfit-unknown = Le logement n'a pas d'entité { $what }.
unfit-no-load = Je ne peux pas planifier { $what }. Les groupes, les sélecteurs, les consignes signées et les réglages d'une batterie ne sont pas des charges.
unfit-not-opted-in = Je n'ai pas le droit de commander { $what }. Cochez « Peut baisser » ou « Peut monter » dans le panneau, et ôtez la protection.
unfit-always-on = Je ne peux pas éteindre { $what }. Donnez-lui un `setpoint_offset`, pour qu'un cycle puisse faire une pause.
unfit-no-level = Pour charger { $what } jusqu'à un niveau, indiquez d'abord son capteur `level` et ses `kwh`.
unfit-no-watts = Je ne sais pas ce que consomme { $what }. Indiquez ses `watts`, ou demandez une durée.
