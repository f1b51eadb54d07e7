## Agreement. A message with `$what` knows its `$gender` and `$plurality`.

named = { $plurality ->
    [plural] les { $name }
   *[singular] { $initial ->
        [a] l'{ $name }
        [e] l'{ $name }
        [i] l'{ $name }
        [o] l'{ $name }
        [u] l'{ $name }
       *[other] { $gender ->
            [f] la { $name }
           *[m] le { $name }
        }
    }
}
plural = { $plurality ->
    [plural] s
   *[singular] {""}
}
ending = { $gender ->
    [f] e
   *[m] {""}
}{ plural }
est = { $plurality ->
    [plural] sont
   *[singular] est
}
a = { $plurality ->
    [plural] ont
   *[singular] a
}

## Pieces

list-and = { $most } et { $last }
list-or = { $most } ou { $last }
others = { $count ->
    [one] un autre
   *[other] { $count } autres
}
in-room = { $what } de { $room }
about = environ { $value }
devices = { $count } { $domain ->
    [light] lumières
    [climate] thermostats
    [cover] volets
    [fan] ventilateurs
    [lock] serrures
   *[other] appareils
}
percent = { $value } pour cent
degrees = { $value } { $count ->
    [one] degré
   *[other] degrés
}
watts = { $value } { $count ->
    [one] watt
   *[other] watts
}
seconds = { $count ->
    [1] une seconde
   *[other] { $value } secondes
}
minutes = { $count ->
    [1] une minute
   *[other] { $value } minutes
}
hours = { $count ->
    [1] une heure
   *[other] { $value } heures
}
days = { $count ->
    [1] un jour
   *[other] { $value } jours
}

## Questions back

ask-room = Dans quelle pièce ?
ask-device = Quel appareil ?
ask-which = Vous voulez dire { $choices } ?
ask-confirm = Dois-je { $deeds } ?
ask-again = Désolé, je n'ai pas saisi. { $question }
ask-power = Allumer ou éteindre ?
ask-direction = Monter ou baisser ?
ask-percent = À quel pourcentage ?
ask-level = Faible, moyen ou fort ?
ask-number = À quelle valeur ?

## What was done. The `ask` form goes into "Dois-je … ?"

do-on = J'ai allumé { $what }.
    .ask = allumer { $what }
do-off = J'ai éteint { $what }.
    .ask = éteindre { $what }
do-start = J'ai lancé { $what }.
    .ask = lancer { $what }
do-set = J'ai réglé { $what } sur { $value }.
    .ask = régler { $what } sur { $value }
do-undo = J'ai remis { $what } comme avant.
    .ask = remettre { $what } comme avant
do-it = C'est fait.
    .ask = faire cela
changed = J'ai modifié { $what }.

## What was not done

not-understood = Désolé, je n'ai pas compris.
part-not-understood = Je n'ai pas compris « { $text } ».
too-long = C'est trop long pour moi. Pouvez-vous le dire plus brièvement ?
unknown = Je ne connais pas « { $text } ».
unknown-exception = Je ne connais pas « { $text } », alors je n'ai rien changé.
none-there = Je ne trouve pas « { $text } ».
nothing-left = Il ne reste alors rien à changer.
left-as-is = D'accord, je n'y touche pas.
only-now = Je n'agis que sur le moment, alors je n'ai pas fait « { $text } ». Une automatisation peut le faire.
nothing-asked = Je n'ai rien changé. Dites-moi si je dois le faire.
already-done = C'est déjà fait. Dites « annule » pour revenir en arrière.
welcome = Avec plaisir.
nothing-to-undo = Il n'y a rien à annuler.
cannot = Ce n'est pas possible avec { $what }.
is-off = { $what } { est } éteint{ ending }.
is-on = { $what } { est } déjà allumé{ ending }.
at-end = Je ne peux pas aller plus loin avec { $what }.
stopped-at-end = Impossible d'aller plus loin.
range = Je peux régler { $what } de { $least } à { $most }.
choices = Je peux régler { $what } sur { $most }.
unavailable = { $what } { est } indisponible{ plural }.
no-response = { $what } n'{ a } pas répondu.
unconfirmed = { $what } n'{ a } pas encore confirmé.
jammed = { $what } { est } bloqué{ ending }.
too-much = Cela ferait trop de commandes à la fois, alors je n'ai rien changé.
action-failed = Cela n'a pas marché.
not-connected = Steward n'est pas connecté à Home Assistant pour le moment.
busy = Steward a trop de demandes en ce moment. Réessayez dans un instant.

## How things stand

yes = Oui.
no = Non.
none = Il n'y en a pas.
all-are = Sans exception.
count = { $count }.
and-more = Et { $count } de plus.
is = { $what } { est } { $value }.
reads = { $what } { est } à { $value }.
is-set-to = { $what } { est } réglé{ ending } sur { $value }.
are = { $what } { est } { $state }.
so-many-are = { $count } { est } { $state } : { $what }.
state-at = { $state }, à { $value }
reading-age = Cette mesure remonte à { $age }.
with-unit = { $value } { $key ->
    [percent] pour cent
    [lx] lux
    [bpm] battements par minute
   *[other] { $unit }
}
word-unknown = dans un état inconnu
word-on = allumé{ ending }
word-off = éteint{ ending }
word-open = ouvert{ ending }
word-closed = fermé{ ending }
word-locked = verrouillé{ ending }
word-unlocked = déverrouillé{ ending }
word-jammed = bloqué{ ending }
word-playing = en lecture
word-paused = en pause
word-idle = au repos
word-low = faible
word-medium = moyen
word-high = fort
word-slow = lent
word-auto = automatique

demo-invitation =
    À vous de parler. Essayez « rétablis tout », « réduis la consommation de 200 watts » ou
    « quelles lumières sont allumées ? ». Les pièces de cette maison ont des noms anglais.

## Setup checks

check-running = Steward est en marche
    .advice = Rien ne répond à l'adresse { $address }. Démarrez le module complémentaire, ou lancez `steward run`.
check-connected = Connecté à Home Assistant
    .advice = Steward attend si Home Assistant est arrêté, et s'arrête si son jeton est refusé. { $fault }
check-actions = Les actions sont installées
    .advice = Steward les installe au démarrage, sauf s'il a été préparé pour la désinstallation. { $fault }
check-agent = Home Assistant connaît l'agent de conversation
    .advice = Dans Paramètres, Appareils et services, { $addon ->
        [true] ajoutez le Steward qui a été découvert.
       *[false] ajoutez l'intégration Wyoming Protocol avec l'hôte de Steward et le port { $port }.
    }
check-pipeline = Un assistant vocal utilise Steward
    .advice = Dans Paramètres, Assistants vocaux, ouvrez un assistant et choisissez Steward comme agent de conversation.
check-first = Steward entend chaque phrase en premier
    .advice = Dans cet assistant, désactivez « Préférer le traitement local des commandes ».
check-exposed = Des appareils sont exposés à Assist
    .advice = Dans Paramètres, Assistants vocaux, Exposer, ajoutez les appareils que vous voulez commander à la voix.
check-active = Steward n'est ni en pause ni en mode essai
    .advice = Choisissez Actif à la page Réglages du panneau.
check-loads = Les lumières ne sont pas seules à participer
    .advice = Ce sont les chauffages et les chargeurs qui consomment. Autorisez-en quelques-uns à la page Appareils du panneau.
check-meter = La puissance du logement est connue
    .advice = Choisissez le compteur à la page Appareils du panneau, ou indiquez la puissance du réseau dans le tableau de bord Énergie. Les limites en ont besoin.
check-presence = Les pièces ont des capteurs de présence ou de mouvement
    .advice = Rattachez ces capteurs à leur pièce. Une pièce sans capteur est considérée comme occupée, et ses lumières restent allumées.
check-strangers = Les réglages ne citent que des entités qui existent
    .advice = { $strangers }
check-broker = Un broker MQTT présente Steward comme un appareil
    .advice = { $addon ->
        [true] Installez le module complémentaire Mosquitto broker et l'intégration MQTT.
       *[false] Renseignez `mqtt.url`.
    } Tout le reste fonctionne sans broker.
check-broker-away = Le broker MQTT répond
    .advice = Le journal indique pourquoi il ne répond pas.
check-safety-net = Le filet de sécurité peut être mis en place
    .advice = Sans filet de sécurité, un appareil délesté reste éteint si Steward s'arrête. { $net }.
check-alone = Aucun autre Steward ne sert ce Home Assistant
    .advice = Un deuxième Steward répond aussi, et tous deux exécuteront chaque demande. Arrêtez l'un des deux.
check-meter-works = La mesure du compteur est fiable
    .advice = Elle est aberrante, ou n'a pas bougé alors que des appareils ont été commandés. Les limites restent figées jusqu'à ce qu'elle redevienne fiable.
check-feeds = Le plan de la journée a ses prix et ses prévisions
check-battery = Le plan de la journée peut utiliser la batterie
check-planned-loads = Le plan de la journée connaît ses appareils
gap-feed = { $what }
gap-prices = Faute de prix, chaque cycle démarre tout de suite. Choisissez le capteur de prix à la page Appareils du panneau, ou dans le tableau de bord Énergie.
gap-coming-prices = La source de prix ne donne pas les prix à venir, alors les cycles sont planifiés sur des estimations.
gap-forecast = Les panneaux solaires n'ont pas de prévision. Choisissez-en une dans le tableau de bord Énergie, ou à la page Appareils du panneau.
gap-battery-level = Son niveau est inconnu : indiquez dans `battery.level` un capteur en pourcentage.
gap-battery-kwh = Sa capacité est inconnue : renseignez `battery.kwh`.
gap-battery-power = Sa puissance est inconnue, et suivre le surplus risque donc de la vider. Choisissez ce capteur à la page Appareils du panneau.
gap-battery-modes = Elle est prise en compte, mais jamais commandée. Pour la réserver ou la charger en vue des heures chères, renseignez `battery.modes`.
gap-battery-mode = `battery.modes` cite « { $what } », mais aucune option ni aucun script ne porte ce nom.
gap-watts = Pour { $what }, la puissance n'est qu'une estimation. Indiquez-la à la page Appareils du panneau.
gap-pause-switch = Impossible d'arrêter { $what } sans interrupteur de pause. Indiquez-en un à la page Appareils du panneau.
gap-car = Pour charger une voiture jusqu'à un niveau donné avec { $what }, indiquez son capteur de branchement, son capteur de niveau et ses kWh à la page Appareils du panneau.
