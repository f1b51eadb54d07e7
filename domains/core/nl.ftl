## Agreement. A message with `$what` knows its `$gender` and `$plurality`.

named = { $plurality ->
    [plural] de
   *[singular] { $gender }
} { $name }
is-zijn = { $plurality ->
    [plural] zijn
   *[singular] is
}
staat = { $plurality ->
    [plural] staan
   *[singular] staat
}
heeft = { $plurality ->
    [plural] hebben
   *[singular] heeft
}
kan = { $plurality ->
    [plural] kunnen
   *[singular] kan
}

## Pieces

list-and = { $most } en { $last }
list-or = { $most } of { $last }
others = nog { $count }
in-room = { $what } in { $room }
about = ongeveer { $value }
devices = { $count } { $domain ->
    [light] lampen
    [climate] thermostaten
    [cover] gordijnen en rolluiken
    [fan] ventilatoren
    [lock] sloten
   *[other] apparaten
}
percent = { $value } procent
degrees = { $value } { $count ->
    [one] graad
   *[other] graden
}
watts = { $value } watt
seconds = { $count ->
    [one] een seconde
   *[other] { $value } seconden
}
minutes = { $count ->
    [one] een minuut
   *[other] { $value } minuten
}
hours = { $count ->
    [one] een uur
   *[other] { $value } uur
}
days = { $count ->
    [one] een dag
   *[other] { $value } dagen
}

## Questions back

ask-room = In welke kamer?
ask-device = Welk apparaat?
ask-which = Welke bedoel je: { $choices }?
ask-confirm = Zal ik { $deeds }?
ask-again = Sorry, daar kan ik niets mee. { $question }
ask-power = Aan of uit?
ask-direction = Hoger of lager?
ask-percent = Op hoeveel procent?
ask-level = Laag, midden of hoog?
ask-number = Op welke waarde?

## What was done. The `ask` form goes into "Zal ik …?"

do-on = Ik heb { $what } aangezet.
    .ask = { $what } aanzetten
do-off = Ik heb { $what } uitgezet.
    .ask = { $what } uitzetten
do-start = Ik heb { $what } gestart.
    .ask = { $what } starten
do-set = Ik heb { $what } op { $value } gezet.
    .ask = { $what } op { $value } zetten
do-undo = Ik heb { $what } teruggezet.
    .ask = { $what } terugzetten
do-it = Gedaan.
    .ask = dat doen
changed = Ik heb { $what } aangepast.

## What was not done

not-understood = Sorry, dat heb ik niet begrepen.
part-not-understood = ‘{ $text }’ heb ik niet begrepen.
too-long = Dat is me te lang. Wil je het korter zeggen?
unknown = ‘{ $text }’ ken ik niet.
unknown-exception = ‘{ $text }’ ken ik niet, dus ik heb niets veranderd.
none-there = Ik kan ‘{ $text }’ niet vinden.
nothing-left = Dan blijft er niets over om te veranderen.
left-as-is = Goed, ik laat het zo.
only-now = Ik kan dingen alleen meteen doen, dus ‘{ $text }’ heb ik niet gedaan. Een automatisering kan dat wel.
nothing-asked = Ik heb niets veranderd. Zeg het maar als ik iets moet doen.
already-done = Dat is al gebeurd. Zeg ‘maak dat ongedaan’ om het terug te draaien.
welcome = Graag gedaan.
nothing-to-undo = Er is niets om ongedaan te maken.
cannot = { $what } { kan } dat niet.
is-off = { $what } { staat } uit.
is-on = { $what } { staat } al aan.
at-end = { $what } { kan } niet verder.
stopped-at-end = Verder gaat niet.
range = { $what } { kan } van { $least } tot { $most }.
choices = { $what } { kan } op { $most }.
unavailable = { $what } { is-zijn } niet bereikbaar.
no-response = { $what } { heeft } niet gereageerd.
unconfirmed = { $what } { heeft } dat nog niet bevestigd.
jammed = { $what } { is-zijn } vastgelopen.
too-much = Dat zouden te veel opdrachten tegelijk zijn, dus ik heb niets veranderd.
action-failed = Dat is niet gelukt.
not-connected = Steward is nu niet verbonden met Home Assistant.
busy = Steward heeft nu te veel verzoeken. Probeer het zo nog eens.

## How things stand

yes = Ja.
no = Nee.
none = Geen.
all-are = Allemaal.
count = { $count }.
and-more = En nog { $count }.
is = { $what } { is-zijn } { $value }.
is-set-to = { $what } { staat } op { $value }.
are = { $what } { is-zijn } { $state }.
so-many-are = Er { is-zijn } er { $count } { $state }: { $what }.
state-at = { $state }, op { $value }
reading-age = Die meting is { $age } oud.
with-unit = { $value } { $key ->
    [percent] procent
    [lx] lux
    [bpm] slagen per minuut
   *[other] { $unit }
}
word-unknown = onbekend
word-on = aan
word-off = uit
word-open = open
word-closed = dicht
word-locked = op slot
word-unlocked = van het slot
word-jammed = vastgelopen
word-playing = aan het spelen
word-paused = gepauzeerd
word-idle = in rust
word-low = laag
word-medium = midden
word-high = hoog
word-slow = langzaam
word-auto = automatisch

demo-invitation =
    Nu jij. Probeer ‘herstel alles’, ‘verlaag het verbruik met 200 watt’ of ‘welke lampen staan aan?’.
    De kamers van dit huis hebben Engelse namen.
