ask-set_brightness-percent = Hoe fel, in procent?
ask-glow = Feller of zachter?
ask-degrees = Op hoeveel graden?
ask-warmth = Warmer of koeler?
ask-mode = Welke stand: koelen, verwarmen, automatisch, drogen of ventileren?
ask-set_fan_speed-level = Welke snelheid: laag, midden, hoog of automatisch?
ask-watts = Met hoeveel watt?

do-fan-speed = Ik heb de ventilator van { $what } op { $value } gezet.
    .ask = de ventilator van { $what } op { $value } zetten
do-set-while-off = Ik heb { $what } op { $value } gezet, maar die { staat } uit.
    .ask = { $what } op { $value } zetten

temperature-is = Het is { $value } in { $room }.
humidity-is = De luchtvochtigheid in { $room } is { $value }.
word-away = afwezig
word-home = thuis
word-sleep = slaapstand
word-cool = koelen
word-heat = verwarmen
word-heat_cool = verwarmen en koelen
word-fan_only = ventileren
word-dry = drogen

options = Ik bedien lampen, verwarming en koeling, ventilatoren, gordijnen, sloten en spelers, lees kamer- en gezondheidssensoren voor, en verlaag of verhoog het stroomverbruik. Je mag meerdere dingen tegelijk vragen.
rooms = { $count ->
    [0] Ik ken geen kamers met ontsloten apparaten.
   *[other] Ik ken { $rooms }.
}

## Demand response

reduced = Ik heb het verbruik voor { $duration } met { $watts } verlaagd, met { $what }.
    .ask = het verbruik met { $watts } verlagen
increased = Ik heb het verbruik voor { $duration } met { $watts } verhoogd, met { $what }.
    .ask = het verbruik met { $watts } verhogen
would-reduce = Ik zou het verbruik met { $watts } verlagen, met { $what }.
would-increase = Ik zou het verbruik met { $watts } verhogen, met { $what }.
nearest = Dichter bij { $asked } kom ik niet.
nothing-to-reduce = Niets van wat ik lager mag zetten komt nu in de buurt van { $asked }.
nothing-to-increase = Niets van wat ik hoger mag zetten past nu in { $asked }.
already-within-band = Het verbruik valt al binnen de marge, dus er hoeft niets te veranderen.
no-band = Er is geen meterstand, dus de marge is niet gebruikt.
unproven = Het huis is te groot om te bewijzen dat dit plan het minst stoort.
restored = Ik heb { $what } teruggezet.
    .ask = de actie beëindigen en alles terugzetten
nothing-to-restore = Er is niets om terug te zetten.
runs-ended = Daarmee stopt het lopende plan voor { $what }.
not-back-yet = Ik blijf proberen { $what } terug te zetten.
by-how-much = Zeg met hoeveel watt, niet het totaal.
cannot-spare = Ik kan ‘{ $text }’ niet ontzien: er is geen ruimte, apparaat, label of entiteit met die naam.
watts-range = Het aantal watt moet boven 0 liggen, en hoogstens 1.000.000 zijn.
duration-range = De duur moet boven nul liggen, en hoogstens 24 uur zijn.
tolerance-range = De marge moet tussen 0 en 100 procent liggen.
start-range = Het begin moet binnen 31 dagen vallen, en de actie mag niet al voorbij zijn.
window-range = Het venster moet 15 of 60 minuten zijn.
too-many-scheduled = Er staan al 100 acties gepland.
replaces = Dat vervangt het verzoek om { $watts }.
will-reduce = Over { $wait } verlaag ik het verbruik voor { $duration } met { $asked }.
will-increase = Over { $wait } verhoog ik het verbruik voor { $duration } met { $asked }.
cancelled = { $count ->
    [0] Die actie bestaat niet.
    [one] Ik heb de actie geannuleerd.
   *[other] Ik heb { $count } acties geannuleerd.
}
back-soon = Ik zet { $what } terug zodra dat veilig kan.
lasting = { $duration } lang { $words }
sparing = { $words }, zonder aan { $what } te komen

ask-limit_consumption-watts = Tot hoeveel watt?
limited = Ik houd het verbruik onder { $asked }.
    .ask = het verbruik onder { $watts } houden
limit-ends = Dat eindigt om { $clock }.
limit-holds = Voorlopig heb ik { $what } lager gezet.
limit-out-of-reach = Ik kom nu niet onder { $asked }.
would-not-limit = Het verbruik ligt al onder { $asked }.
limit-binds = Een automatisering heeft een limiet van { $watts } ingesteld, en die kan ik met de stem niet versoepelen.
lifted = Ik heb de limiet opgeheven.
    .ask = de limiet opheffen
lifted-to = Die limiet is opgeheven. Er geldt nog een andere, van { $watts }.
no-limit = Er is geen limiet.
no-meter = Daarvoor is de stroommeter van het huis nodig, en daar krijgt Steward geen stand van.
too-many-claims = Er zijn al 100 van zulke verzoeken. Beëindig er een paar, of gebruik dezelfde tag opnieuw.
within-reduction = Er loopt al een verlaging van { $watts }. Daarvan houd ik { $duration } minstens { $asked } vast.
within-increase = Er loopt al een verhoging van { $watts }. Daarvan houd ik { $duration } minstens { $asked } vast.
after-reduction = Er loopt een verlaging van { $watts }. De verhoging van { $asked } wacht tot die voorbij is.
gets-only = Op dit moment haal ik maar { $watts }.
tighter-limit = Voorlopig telt een limiet van { $watts }.
meter-absurd = De meterstand kan niet kloppen, dus ik wacht tot hij weer logisch is.
meter-frozen = De meterstand beweegt niet meer, dus ik wacht tot hij weer verandert.
meter-away = De meter is niet bereikbaar, dus ik wacht tot hij terug is.

paused = Steward staat op pauze en schakelt geen verbruikers.
in-trial = Steward draait op proef en verandert niets.
would-do = Ik zou { $deeds }.
resumed = Steward neemt weer verzoeken aan.
is-paused = Steward staat op pauze en heeft dus niets veranderd.
idle = Er loopt geen actie, en er is geen limiet.
forgot-overrides = Ik ben de ingrepen bij { $count } { $count ->
    [one] verbruiker
   *[other] verbruikers
} vergeten.
can-reduce = Ik zou tot { $watts } kunnen besparen.
can-increase = Ik zou tot { $watts } extra kunnen verbruiken.
drawing = Het huis verbruikt { $watts }.
exporting = Het huis levert { $watts } terug.
no-meter-reading = Ik heb geen stand van een meter die voor Assist is ontsloten.
why-reduce = Ik heb { $what } lager gezet om { $watts } te besparen. Dat eindigt over { $duration }, of als je ‘herstel alles’ zegt.
why-increase = Ik heb { $what } hoger gezet om { $watts } meer te verbruiken. Dat eindigt over { $duration }, of als je ‘herstel alles’ zegt.
why-limit = Ik heb { $what } lager gezet om onder de limiet van { $watts } te blijven, tot er weer ruimte is.
why-not-me = Dat is niet om stroom te besparen: ik houd { $what } niet vast.
cannot-store = Steward kan niet naar zijn database schrijven, en verandert dus niets wat hij niet kan terugzetten.

## The day plan

clock = { $days ->
    [0] { $time }
    [1] { $time } morgen
   *[other] { $time } over { $days } dagen
}
money = { $value } { $currency ->
    [EUR] euro
    [GBP] pond
    [USD] dollar
    [CHF] frank
   *[other] { $currency }
}
kwh = { $value } kilowattuur
run-now = { $what } draait vanaf nu tot { $end }{ $count ->
    [one] {""}
   *[other] , in { $count } blokken
}.
run-later = { $what } begint om { $start } en is om { $end } klaar.
run-would = { $what } zou om { $start } beginnen en om { $end } klaar zijn.
run-shared = { $what } krijgt vóór { $by } al genoeg door een andere beurt.
run-too-late = { $what } kan niet vóór { $by } klaar zijn: er is { $needed } nodig, en { $kwh } haalbaar. De beurt draait wanneer het kan.
run-costs = Die { $kwh } kosten { $money }.
run-saves = Dat is { $saving } minder dan meteen beginnen.
run-away = { $what } is losgekoppeld of niet bereikbaar, dus de beurt wacht.
run-no-level = De `level`-sensor van de auto geeft geen percentage, dus zolang ga ik uit van een lege accu.
run-done = { $what } heeft alles wat vóór { $by } nodig is.
run-taken = Iemand heeft { $what } geschakeld, dus tot { $by } blijf ik eraf.
run-suspended = Deze beurt schakelt niets tot Steward weer actief is.
run-ended = De beurt van { $what } is voorbij.
run-ended-short = De beurt van { $what } is voorbij, met { $needed } tekort.
run-saved = Dat scheelde { $saving } ten opzichte van meteen beginnen.
prices-missing = Voor een deel van die tijd ontbreken prijzen, dus het plan rust op schattingen.
day-costs = Tot { $end } kost het plan { $money }.
following = Ik gebruik het overschot voor de verbruikers die dat mogen opnemen.
would-follow = Ik zou het overschot gebruiken voor de verbruikers die dat mogen opnemen.
following-leaves = Het huis blijft { $asked } terugleveren.
following-imports = Het huis mag daarvoor tot { $asked } van het net halen.
absorbing = Voorlopig gaat { $watts } naar { $what }.
would-absorb = Voorlopig zou { $watts } naar { $what } gaan.
nothing-absorbs = Nog geen verbruiker mag overschot opnemen: geef er een het label steward_absorbs, of vink ‘Mag hoger’ aan in het paneel.
why-surplus = Ik heb { $what } hoger gezet om het overschot te gebruiken, zolang dat er is.
why-running = Ik laat { $what } tot { $end } draaien, om vóór { $by } klaar te zijn.
why-waiting = { $what } wacht op goedkopere stroom, en begint om { $start } om vóór { $by } klaar te zijn.
why-no-room = { $what } heeft een beurt tot { $by }, maar een limiet of verlaging laat daar geen ruimte voor.
why-done = { $what } heeft genoeg gehad, en blijft daarom gepauzeerd.
why-price = Een kilowattuur kost nu { $price }.
why-price-then = Dan kost het { $then }.
deadline-past = De eindtijd (`by`) is al voorbij.
deadline-far = De eindtijd (`by`) moet binnen 7 dagen vallen.
after-range = De vroegste start (`after`) moet vóór de eindtijd (`by`) liggen.
run-duration-range = De duur (`duration`) van een beurt moet tussen een seconde en 7 dagen liggen.
kwh-range = De `kwh` van een beurt moet boven 0 liggen, en hoogstens 1.000 zijn.
level-range = Het niveau (`level`) van een beurt moet tussen 1 en 100 procent liggen.
leave-range = Het aantal watt dat overblijft (`leave`) moet tussen -1.000.000 en 1.000.000 liggen.
peak-needs-window = De piek volgen (`follow_peak`) vraagt een venster (`window`) van 15 of 60 minuten.
plan-outdated = Er is sinds het voorbeeld iets veranderd, dus ik heb niets gedaan.
too-many-runs = Er zijn al 32 beurten. Beëindig er een paar, of gebruik dezelfde verbruiker en tag opnieuw.
unfit-unknown = Het huis heeft geen entiteit { $what }.
unfit-no-load = Ik kan { $what } niet inplannen. Groepen, keuzelijsten, instelwaarden met een teken en de instellingen van een thuisbatterij zijn geen verbruikers.
unfit-not-opted-in = Ik mag { $what } niet schakelen. Vink in het paneel ‘Mag lager’ of ‘Mag hoger’ aan, en haal de bescherming weg.
unfit-always-on = Ik kan { $what } niet uitzetten. Geef een `setpoint_offset` op, zodat een beurt kan pauzeren.
unfit-no-level = Geef eerst de `level`-sensor en de `kwh` op om { $what } tot een niveau te laden.
unfit-no-watts = Ik weet niet wat { $what } verbruikt. Geef de `watts` op, of vraag om een duur.
