propose = Dois-je { $deeds } ?
propose-remembered = Comme la dernière fois, dois-je { $deeds } ?
propose-anew = La situation a changé depuis ma question.
already-so = Je ne peux pas en faire plus dans { $room }.
impossible = Je ne peux pas changer cela dans { $room }. { $count ->
    [0] Je n'y peux rien changer.
   *[other] Je peux y changer { $properties }.
}
gave-back = J'avais modifié { $what } pour la consommation, et j'ai tout remis comme avant.
forgot-plan = J'ai oublié ce plan.
no-reason = Je n'ai fait aucun plan à expliquer.
prefers = Je retiens : { $values }, dans { $room }.
whole-home = toute la maison
from-to = { $least } à { $most }
preference-range = Une température confortable va de { $least } à { $most }, et une luminosité de 1 à 100 pour cent.

property-brightness = la luminosité
property-temperature = la température
property-humidity = l'humidité
property-air_movement = la circulation de l'air
property-glare = l'éblouissement

reason-daylight = La lumière du jour passe avant les lampes.
reason-lamps = Seules les lampes peuvent éclairer davantage.
reason-keep-the-sun-out = Le soleil surchaufferait la pièce, alors les stores ne bougent pas.
reason-less-light = Le plus simple est de baisser les lampes.
reason-shade = Les stores protègent du soleil.
reason-sunshine = Le soleil peut réchauffer la pièce.
reason-thermostat = Cela rapproche la pièce d'une température agréable.
reason-fan = Cela change la circulation de l'air.
reason-moisture = Cela change l'humidité de l'air.
reason-remembered = Vous l'avez déjà accepté dans la même situation.
reason-other-room = Cela a marché dans une autre pièce.
reason-community = Cela a marché dans un logement semblable.
reason-model = Le modèle de langage l'a proposé.
reason-chosen = C'est votre choix.

fact-daylight = { $count ->
    [0] Il ne fait pas jour.
   *[other] Il fait jour.
}
fact-lamps = { $count ->
    [0] Aucune lampe n'est allumée.
    [one] Une lampe est allumée.
   *[other] { $count } lampes sont allumées.
}
fact-thermostats = { $count ->
    [0] Aucun thermostat n'est en marche.
   *[other] Un thermostat est en marche.
}
fact-fans = { $count ->
    [0] Aucun ventilateur ne tourne.
   *[other] Un ventilateur tourne.
}
fact-temperature = Il fait { $degrees }.
fact-illuminance = La pièce reçoit { $value } lux.
fact-humidity = L'humidité est de { $value } pour cent.
