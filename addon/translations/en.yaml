configuration:
  log:
    name: Log level
    description: How much Steward writes to its log.
  history_days:
    name: Days of history
    description: How long sentences, commands and events are kept. With 0, none are.
  sensors:
    name: Prices and solar forecast
    description: Optional. What is left out comes from Steward's panel, else from the energy dashboard.
    fields:
      price: {name: Import price, description: "An entity id, or several with commas between them."}
      export_price: {name: Export price, description: "Entity ids, or a fixed price per kWh such as 0.08."}
      solar_forecast: {name: Solar forecast, description: "The entity id for each day and roof, with commas between them."}
  battery:
    name: Home battery
    description: Optional. Without its three modes, the day plan counts it and never commands it.
    fields:
      level: {name: Level, description: "The sensor with its percent. Left out: the energy dashboard's."}
      kwh: {name: Capacity, description: "In kWh. Left out: the energy dashboard's."}
      watts: {name: Power, description: The most watts that it takes or gives.}
      reserve: {name: Reserve, description: It is never planned below this percent. 10 if left out.}
      efficiency: {name: Efficiency, description: "In percent, there and back. 90 if left out."}
      mode: {name: Mode entity, description: The select that sets its mode. Leave it out to use scripts.}
      modes:
        name: Modes
        description: For each, the select's option or a script's entity id.
        fields:
          normal: {name: Normal, description: It covers the home's draw and stores the surplus.}
          hold: {name: Hold, description: It gives nothing.}
          charge: {name: Charge, description: It charges from the grid.}
  comfort:
    name: Comfort
    description: Temperatures in °C that saving power never pushes a room past.
    fields:
      frost: {name: Frost limit, description: Heating comes back before a room is this cold.}
      heat: {name: Heat limit, description: Cooling comes back before a room is this hot.}
      lowest_setpoint: {name: Lowest set point, description: No thermostat is turned down below this.}
      highest_setpoint: {name: Highest set point, description: No thermostat is turned up above this.}
  events:
    name: Events
    description: How reductions and increases are held.
    fields:
      safety_net: {name: Safety net, description: Leave an automation that puts heating back if Steward can't.}
  model:
    name: Language model
    description: Optional. It is asked only about wishes that Steward has no words for, and only proposes.
    fields:
      url: {name: Address, description: "An OpenAI-compatible server, ending in /v1."}
      name: {name: Model, description: The model's name on that server.}
      token: {name: Key, description: If the server needs one.}
  communities:
    name: Communities
    description: Optional. Rooms and homes on one MQTT broker learn plans from one another.
    fields:
      join: {name: Join, description: "The names of communities, or * for any that fits."}
      share_signifiers: {name: Share single steps, description: They hold no names or entity ids.}
      share_plans: {name: Share whole plans, description: They hold no names or entity ids.}
      from_rooms: {name: Found communities, description: One for each room's set of devices.}
