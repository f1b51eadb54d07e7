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
none = Geen enkele.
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
word-playing = aan het afspelen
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

## The checklist

check-running = Steward draait
    .advice = Er antwoordt niets op { $address }. Start de add-on, of `steward run`.
check-connected = Verbonden met Home Assistant
    .advice = Steward wacht als Home Assistant niet draait, en stopt als zijn token wordt geweigerd. { $fault }
check-actions = De acties zijn geïnstalleerd
    .advice = Steward installeert ze bij het starten, tenzij hij is voorbereid op verwijdering. { $fault }
check-agent = Home Assistant kent de gespreksagent
    .advice = Ga naar Instellingen, Apparaten & diensten, en { $addon ->
        [true] voeg de ontdekte Steward toe.
       *[false] voeg de integratie Wyoming Protocol toe, met de host van Steward en poort { $port }.
    }
check-pipeline = Een spraakassistent gebruikt Steward
    .advice = Open een assistent onder Instellingen, Spraakassistenten, en kies Steward als gespreksagent.
check-first = Steward hoort elke zin als eerste
    .advice = Zet bij die assistent de voorkeur voor het lokaal afhandelen van opdrachten uit.
check-exposed = Er zijn apparaten ontsloten voor Assist
    .advice = Voeg onder Instellingen, Spraakassistenten, Ontsluiten de apparaten toe die je wilt bedienen.
check-active = Steward staat niet op pauze en draait niet op proef
    .advice = Kies Actief op de pagina Instellen van het paneel.
check-loads = Er doen niet alleen lampen mee
    .advice = Verwarming en laders verbruiken het meest. Meld er een paar aan op de pagina Verbruikers van het paneel.
check-meter = Het vermogen van het huis is bekend
    .advice = Kies de meter op de pagina Verbruikers van het paneel, of stel het netvermogen in op het energiedashboard. Limieten hebben het nodig.
check-presence = Kamers hebben aanwezigheids- of bewegingssensoren
    .advice = Wijs zulke sensoren toe aan hun ruimte. Een kamer zonder sensor telt als bezet, dus daar blijft het licht aan.
check-strangers = De instellingen noemen alleen entiteiten die bestaan
    .advice = { $strangers }
check-broker = Een MQTT-broker toont Steward als apparaat
    .advice = { $addon ->
        [true] Installeer de add-on Mosquitto broker en de MQTT-integratie.
       *[false] Stel `mqtt.url` in.
    } Al het andere werkt ook zonder.
check-broker-away = De MQTT-broker antwoordt
    .advice = In het logboek staat waarom hij dat niet doet.
check-safety-net = Het vangnet kan worden ingesteld
    .advice = Er is geen vangnet, dus een afgeschakelde verbruiker blijft uit als Steward stopt. { $net }.
check-alone = Geen andere Steward bedient deze Home Assistant
    .advice = Er antwoordt nog een Steward, en beide voeren elk verzoek uit. Stop een van de twee.
check-meter-works = De meterstand is geloofwaardig
    .advice = De stand kan niet kloppen, of bleef gelijk terwijl er verbruikers schakelden. Limieten wachten tot de meter weer werkt.
check-feeds = Het dagplan heeft zijn prijzen en verwachtingen
check-battery = Het dagplan kan de thuisbatterij gebruiken
check-planned-loads = Het dagplan kent zijn verbruikers
gap-feed = { $what }
gap-prices = Er zijn geen prijzen, dus elke beurt begint meteen. Kies de prijssensor op de pagina Verbruikers van het paneel, of in het energiedashboard.
gap-coming-prices = De prijsbron heeft geen komende prijzen, dus beurten worden op schattingen gepland.
gap-forecast = De zonnepanelen hebben geen opbrengstverwachting. Kies er een in het energiedashboard, of op de pagina Verbruikers van het paneel.
gap-battery-level = Het laadniveau is niet bekend: stel `battery.level` in op een sensor die procenten toont.
gap-battery-kwh = De capaciteit is niet bekend: stel `battery.kwh` in.
gap-battery-power = Het vermogen is niet bekend, dus het overschot volgen kan de batterij leegtrekken. Kies die sensor op de pagina Verbruikers van het paneel.
gap-battery-modes = De batterij telt mee, maar wordt nooit aangestuurd. Stel `battery.modes` in om haar te sparen of te laden voor de dure uren.
gap-battery-mode = `battery.modes` noemt ‘{ $what }’, en zo'n optie of script bestaat niet.
gap-watts = Het vermogen van { $what } is maar een schatting. Geef het op bij de pagina Verbruikers van het paneel.
gap-pause-switch = { $what } kan niet stoppen zonder pauzeschakelaar. Kies er een op de pagina Verbruikers van het paneel.
gap-car = Om met { $what } een auto tot een niveau te laden, geef je de stekkersensor, de niveausensor en de kWh van de auto op bij de pagina Verbruikers van het paneel.
