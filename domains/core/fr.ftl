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
ask-again = Désolé, cela ne m'aide pas. { $question }
ask-power = Allumer ou éteindre ?
ask-direction = Monter ou baisser ?
ask-percent = À combien de pour cent ?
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
at-end = { $what } { est } déjà en butée.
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
