configuration:
  log:
    name: Niveau de journalisation
    description: Le niveau de détail du journal de Steward.
  history_days:
    name: Jours d’historique
    description: Durée de conservation des phrases, des commandes et des événements. Avec 0, rien n’est conservé.
  sensors:
    name: Prix et prévisions solaires
    description: Facultatif. Les champs vides sont repris du panneau de Steward ou, à défaut, du tableau de bord Énergie.
    fields:
      price: {name: Prix d’achat, description: "Un ID d’entité, ou plusieurs séparés par des virgules."}
      export_price: {name: Prix de revente, description: "Des ID d’entité, ou un prix fixe par kWh, par exemple 0.08."}
      solar_forecast: {name: Prévisions solaires, description: "L’ID d’entité de chaque jour et de chaque pan de toit, séparés par des virgules."}
  battery:
    name: Batterie domestique
    description: Facultatif. Sans ses trois modes, le plan de la journée en tient compte, mais ne la pilote jamais.
    fields:
      level: {name: Niveau de charge, description: "Le capteur qui donne son pourcentage. Par défaut, celui du tableau de bord Énergie."}
      kwh: {name: Capacité, description: "En kWh. Par défaut, celle du tableau de bord Énergie."}
      watts: {name: Puissance, description: "Sa puissance maximale de charge ou de décharge, en watts."}
      reserve: {name: Réserve, description: Le plan ne descend jamais sous ce pourcentage. 10 par défaut.}
      efficiency: {name: Rendement, description: "En pourcentage, sur une charge et une décharge. 90 par défaut."}
      mode: {name: Entité de mode, description: La liste de sélection qui règle son mode. Laissez vide pour utiliser des scripts.}
      modes:
        name: Modes
        description: Pour chacun, l’option de la liste ou l’ID d’entité d’un script.
        fields:
          normal: {name: Normal, description: Elle couvre la consommation du logement et stocke le surplus.}
          hold: {name: Maintien, description: Elle ne se décharge pas.}
          charge: {name: Charge, description: Elle se charge sur le réseau.}
  comfort:
    name: Confort
    description: Les températures, en °C, que les économies d’énergie ne font jamais franchir à une pièce.
    fields:
      frost: {name: Seuil de froid, description: Le chauffage reprend avant qu’une pièce ne descende à cette température.}
      heat: {name: Seuil de chaleur, description: La climatisation reprend avant qu’une pièce n’atteigne cette température.}
      lowest_setpoint: {name: Consigne minimale, description: Aucun thermostat n’est réglé plus bas.}
      highest_setpoint: {name: Consigne maximale, description: Aucun thermostat n’est réglé plus haut.}
  events:
    name: Événements
    description: La façon dont les baisses et les hausses de consommation sont maintenues.
    fields:
      safety_net: {name: Filet de sécurité, description: Créer une automatisation qui rétablit le chauffage si Steward ne peut pas le faire.}
  model:
    name: Modèle de langage
    description: Facultatif. Il n’est consulté que pour les souhaits que Steward ne comprend pas, et ne fait que proposer.
    fields:
      url: {name: Adresse, description: "Celle d’un serveur compatible OpenAI, terminée par /v1."}
      name: {name: Modèle, description: Le nom du modèle sur ce serveur.}
      token: {name: Clé, description: Si le serveur en demande une.}
  communities:
    name: Communautés
    description: Facultatif. Les pièces et les logements reliés au même broker MQTT s’échangent les plans qu’ils ont appris.
    fields:
      join: {name: Rejoindre, description: "Les noms des communautés, ou * pour toutes celles qui conviennent."}
      share_signifiers: {name: Partager des étapes isolées, description: Elles ne contiennent ni noms ni ID d’entité.}
      share_plans: {name: Partager des plans entiers, description: Ils ne contiennent ni noms ni ID d’entité.}
      from_rooms: {name: Créer des communautés, description: Une pour l’ensemble des appareils de chaque pièce.}
