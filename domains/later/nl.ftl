## Commands for later. `$deeds` is a command's `ask` form.

later-at = om { $clock }
later-in = over { $count ->
    [one] { $unit ->
        [seconds] een seconde
       *[minutes] een minuut
    }
   *[other] { $count } { $unit ->
        [seconds] seconden
       *[minutes] minuten
    }
}
later-once = zodra { $condition }
later-is = { $what } { $state } { is-zijn }
later-above = boven { $value }
later-below = onder { $value }
later-deeds = { $when } { $deeds }
later-deeds-once = { $deeds } { $when }
later-for = { $duration } lang { $deeds }
later-until = { $deeds }, en dat { $when } terugdraaien
later-will = Ik zal { $deeds }.
later-cancelled = Goed, dit gaat niet door: { $deeds }.
later-none = Er staat niets gepland.
later-none-for = Voor { $what } staat niets gepland.

later-unclear = Ik weet niet wanneer je bedoelt, dus ‘{ $text }’ heb ik niet gedaan. Noem een tijd, zoals ‘om zeven uur’ of ‘over tien minuten’.
later-unknown = Ik kan alleen wachten op de toestand van een apparaat of op een meting, niet op ‘{ $text }’. Ik heb dus niets gepland.
later-already = Ik zie dat { $condition }, dus ik heb niets gepland.
later-past = Dat tijdstip is al voorbij, dus ik heb niets gepland.
later-far = Ik kan tot een week vooruit plannen, niet verder.
later-repeats = Ik herhaal geen opdrachten, dus dat heb ik niet gepland. Een automatisering kan dat wel. Alleen een beurt met een eindtijd kan dagelijks.
later-no-sun = Ik weet niet wanneer de zon hier opkomt en ondergaat.
later-opens = Ik open of ontgrendel { $what } nooit op een later moment, dus dat heb ik niet gepland.
later-no-end = Dat kan ik achteraf niet terugdraaien, dus ik heb het niet gedaan.
later-not-for-that = Dat kan ik alleen meteen doen, dus ik heb het niet gepland.
later-full = Er staat al te veel gepland. Annuleer eerst iets.

later-late = Steward was er niet toen hij { $deeds } moest, en heeft dat laten vallen.
later-expired = Steward heeft een dag gewacht en laat dit vallen: { $deeds }.
later-failed = Dit is Steward niet gelukt: { $deeds }.

## Runs, prices and savings

ask-duration = Hoe lang?
run-ask = { $what } zo inplannen dat het om { $by } klaar is
run-no-car = Ik ken hier geen auto. Geef de niveausensor en de kWh van de lader op bij Verbruikers in het paneel.
run-which-car = Welke lader bedoel je: { $choices }?
cheapest = Stroom is het goedkoopst van { $start } tot { $end }, voor { $price } per kilowattuur.
cheapest-unknown = Voor die tijd heb ik geen prijzen.
saved-month = Deze maand hebben geplande beurten { $money } bespaard, vergeleken met meteen beginnen.
saved-only-month = Ik bewaar alleen de besparing van deze maand, en het totaal van { $total }.

## The past

past-at = { $days ->
    [0] om { $time }
    [1] gisteren om { $time }
   *[other] { $days } dagen geleden om { $time }
}
past-when = { $what } { is-zijn } { $when } voor het laatst { $state ->
    [open] opengegaan
    [closed] dichtgegaan
    [locked] op slot gegaan
    [unlocked] van het slot gegaan
    [on] aangegaan
    [off] uitgegaan
   *[other] veranderd
}.
past-since = { $what } { is-zijn } al { $duration } { $word }.
past-since-long = { $what } { is-zijn } al minstens { $duration } { $word }; verder kan ik niet terugkijken.
past-never = Ik vind zo'n verandering van { $what } niet in de afgelopen { $duration }.
past-who = { $by ->
    [resident] Dat was ik, { $when }, omdat het me gevraagd werd.
    [later] Dat was ik, { $when }, zoals gepland.
    [energy] Dat was ik, { $when }, om het verbruik te sturen.
    [person] Dat was { $name }, { $when }.
    [automation] Dat was de automatisering of het script { $name }, { $when }.
   *[other] Dat gebeurde { $when }, op het apparaat zelf of in de eigen app.
}
past-used = In die tijd kwam er { $kwh } van het net.
past-no-recorder = Home Assistant geeft me geen geschiedenis, dus dat kan ik niet zeggen.
past-no-energy = Het energiedashboard heeft geen cijfers over die tijd.
past-which-days = Dat kan ik zeggen over vandaag, gisteren, en deze of vorige week of maand.
