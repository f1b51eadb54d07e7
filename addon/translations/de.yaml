configuration:
  log:
    name: Protokollstufe
    description: Wie viel Steward in sein Protokoll schreibt.
  history_days:
    name: Tage im Verlauf
    description: Wie lange Sätze, Befehle und Ereignisse gespeichert bleiben. Bei 0 wird nichts gespeichert.
  sensors:
    name: Preise und Solarprognose
    description: Optional. Was fehlt, kommt aus Stewards Oberfläche, sonst aus dem Energie-Dashboard.
    fields:
      price: {name: Bezugspreis, description: "Eine Entitäts-ID oder mehrere, durch Kommas getrennt."}
      export_price: {name: Einspeisevergütung, description: "Entitäts-IDs oder ein fester Preis pro kWh, etwa 0,08."}
      solar_forecast: {name: Solarprognose, description: "Die Entitäts-ID für jeden Tag und jedes Dach, durch Kommas getrennt."}
  battery:
    name: Hausspeicher
    description: Optional. Ohne seine drei Modi rechnet der Tagesplan mit ihm, steuert ihn aber nie.
    fields:
      level: {name: Ladestand, description: "Der Sensor mit dem Prozentwert. Sonst der aus dem Energie-Dashboard."}
      kwh: {name: Kapazität, description: "In kWh. Sonst die aus dem Energie-Dashboard."}
      watts: {name: Leistung, description: So viel Watt nimmt oder gibt er höchstens.}
      reserve: {name: Reserve, description: Unter diesen Prozentwert wird nie geplant. Sonst 10.}
      efficiency: {name: Wirkungsgrad, description: "In Prozent, hin und zurück. Sonst 90."}
      mode: {name: Modus-Entität, description: Die Auswahl für seinen Modus. Ohne sie gelten Skripte.}
      modes:
        name: Modi
        description: Jeweils die Option der Auswahl oder die Entitäts-ID eines Skripts.
        fields:
          normal: {name: Normal, description: Er deckt den Verbrauch und speichert den Überschuss.}
          hold: {name: Halten, description: Er gibt nichts ab.}
          charge: {name: Laden, description: Er lädt aus dem Netz.}
  comfort:
    name: Komfort
    description: Temperaturen in °C, über die das Stromsparen keinen Raum hinaustreibt.
    fields:
      frost: {name: Frostgrenze, description: "Die Heizung geht wieder an, bevor ein Raum so kalt ist."}
      heat: {name: Hitzegrenze, description: "Die Kühlung geht wieder an, bevor ein Raum so heiß ist."}
      lowest_setpoint: {name: Niedrigster Sollwert, description: Kein Thermostat wird tiefer gestellt.}
      highest_setpoint: {name: Höchster Sollwert, description: Kein Thermostat wird höher gestellt.}
  events:
    name: Ereignisse
    description: Wie Senkungen und Erhöhungen gehalten werden.
    fields:
      safety_net: {name: Sicherheitsnetz, description: "Eine Automation stellt die Heizung zurück, falls Steward es nicht kann."}
  model:
    name: Sprachmodell
    description: Optional. Es wird nur zu Wünschen befragt, für die Steward keine Worte hat, und schlägt nur vor.
    fields:
      url: {name: Adresse, description: "Ein OpenAI-kompatibler Server, mit /v1 am Ende."}
      name: {name: Modell, description: Der Name des Modells auf diesem Server.}
      token: {name: Schlüssel, description: Falls der Server einen braucht.}
  communities:
    name: Gemeinschaften
    description: Optional. Räume und Häuser an einem MQTT-Broker lernen Pläne voneinander.
    fields:
      join: {name: Beitreten, description: "Die Namen von Gemeinschaften, oder * für jede passende."}
      share_signifiers: {name: Einzelne Schritte teilen, description: Sie enthalten keine Namen und keine Entitäts-IDs.}
      share_plans: {name: Ganze Pläne teilen, description: Sie enthalten keine Namen und keine Entitäts-IDs.}
      from_rooms: {name: Gemeinschaften gründen, description: Eine für die Geräte jedes Raums.}
