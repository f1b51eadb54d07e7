configuration:
  log:
    name: Protokollstufe
    description: Wie viel Steward in sein Protokoll schreibt.
  history_days:
    name: Tage im Verlauf
    description: Wie lange Sätze, Befehle und Ereignisse gespeichert bleiben. Bei 0 wird nichts gespeichert.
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
