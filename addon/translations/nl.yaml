configuration:
  log:
    name: Logniveau
    description: Hoeveel Steward in het logboek schrijft.
  history_days:
    name: Dagen geschiedenis
    description: Hoelang zinnen, opdrachten en gebeurtenissen bewaard blijven. Bij 0 wordt niets bewaard.
  sensors:
    name: Prijzen en zonneprognose
    description: Optioneel. Wat je leeg laat, komt uit het paneel van Steward en anders uit het energiedashboard.
    fields:
      price: {name: Afnameprijs, description: "Een entiteits-ID, of meerdere met komma’s ertussen."}
      export_price: {name: Terugleververgoeding, description: "Entiteits-ID’s, of een vaste prijs per kWh, zoals 0.08."}
      solar_forecast: {name: Zonneprognose, description: "De entiteits-ID van elke dag en elk dakvlak, met komma’s ertussen."}
  battery:
    name: Thuisbatterij
    description: Optioneel. Zonder de drie modi houdt het dagplan wel rekening met de batterij, maar stuurt het die nooit aan.
    fields:
      level: {name: Laadniveau, description: "De sensor met het percentage. Standaard die van het energiedashboard."}
      kwh: {name: Capaciteit, description: "In kWh. Standaard die van het energiedashboard."}
      watts: {name: Vermogen, description: "Het hoogste laad- of ontlaadvermogen, in watt."}
      reserve: {name: Reserve, description: Het plan komt nooit onder dit percentage. Standaard 10.}
      efficiency: {name: Rendement, description: "In procenten, voor laden en ontladen samen. Standaard 90."}
      mode: {name: Modusentiteit, description: De keuzelijst die de modus instelt. Laat dit leeg om scripts te gebruiken.}
      modes:
        name: Modi
        description: Per modus de optie uit de keuzelijst of de entiteits-ID van een script.
        fields:
          normal: {name: Normaal, description: De batterij dekt het verbruik van het huis en slaat het overschot op.}
          hold: {name: Vasthouden, description: De batterij levert niets.}
          charge: {name: Laden, description: De batterij laadt op vanaf het net.}
  comfort:
    name: Comfort
    description: Temperaturen in °C waar een ruimte ook bij het besparen altijd binnen blijft.
    fields:
      frost: {name: Koudegrens, description: De verwarming gaat weer aan voordat een ruimte zo koud is.}
      heat: {name: Hittegrens, description: De koeling gaat weer aan voordat een ruimte zo warm is.}
      lowest_setpoint: {name: Laagste insteltemperatuur, description: Geen thermostaat wordt lager gezet.}
      highest_setpoint: {name: Hoogste insteltemperatuur, description: Geen thermostaat wordt hoger gezet.}
  events:
    name: Gebeurtenissen
    description: Hoe een verlaging of verhoging van het verbruik wordt volgehouden.
    fields:
      safety_net: {name: Vangnet, description: Een automatisering klaarzetten die de verwarming herstelt als Steward dat niet kan.}
  model:
    name: Taalmodel
    description: Optioneel. Het krijgt alleen wensen voorgelegd die Steward niet begrijpt, en doet alleen voorstellen.
    fields:
      url: {name: Adres, description: "Van een OpenAI-compatibele server, eindigend op /v1."}
      name: {name: Model, description: De naam van het model op die server.}
      token: {name: Sleutel, description: Als de server erom vraagt.}
  communities:
    name: Gemeenschappen
    description: Optioneel. Ruimtes en woningen op dezelfde MQTT-broker leren plannen van elkaar.
    fields:
      join: {name: Deelnemen, description: "De namen van gemeenschappen, of * voor elke die past."}
      share_signifiers: {name: Losse stappen delen, description: Ze bevatten geen namen of entiteits-ID’s.}
      share_plans: {name: Hele plannen delen, description: Ze bevatten geen namen of entiteits-ID’s.}
      from_rooms: {name: Gemeenschappen oprichten, description: Eén voor de apparaten van elke ruimte.}
