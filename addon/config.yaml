name: Steward
version: "0.3.0"
slug: steward
description: A voice agent in five languages that also plans the car, the battery and the bill
arch: [amd64, aarch64]
homeassistant: "2026.6.4"
homeassistant_api: true
discovery: [wyoming]
services: ["mqtt:want"]
ingress: true
panel_icon: mdi:home-lightning-bolt
# Steward takes up to 8 s to put loads back.
timeout: 20
# Between these two, Steward only appends to the database's log, so the files can be copied while it runs.
backup_pre: steward backup --hold
backup_post: steward backup --release
# The missing lock file tells Steward that it starts from a backup.
backup_exclude: [steward.lock, steward.db-shm, backup.hold]
options:
  log: info
  history_days: 30
  sensors: {}
  battery: {modes: {}}
  comfort: {frost: 12.0, heat: 30.0, lowest_setpoint: 17.0, highest_setpoint: 27.0}
  events: {safety_net: true}
  model: {name: ""}
  communities: {join: [], share_signifiers: false, share_plans: false, from_rooms: false}
schema:
  log: list(error|warn|info|debug)
  history_days: int(0,3650)
  sensors:
    price: str?
    export_price: str?
    solar_forecast: str?
  battery:
    level: str?
    kwh: float(0,1000)?
    watts: int(50,1000000)?
    reserve: int(0,100)?
    efficiency: int(10,100)?
    mode: str?
    modes:
      normal: str?
      hold: str?
      charge: str?
  comfort:
    frost: float(0,50)
    heat: float(0,50)
    lowest_setpoint: float(0,50)
    highest_setpoint: float(0,50)
  events:
    safety_net: bool
  model:
    url: url?
    name: str
    token: password?
  communities:
    join: [str]
    share_signifiers: bool
    share_plans: bool
    from_rooms: bool
