blueprint:
  name: "Steward: a capacity limit"
  description: >-
    Keeps the meter under a limit while a schedule or a toggle is on. It is no fuse protection.
  domain: automation
  author: Steward
  input:
    signal:
      name: While this is on
      selector:
        entity:
          filter: {domain: [schedule, input_boolean, binary_sensor, calendar]}
    watts:
      name: Watts
      description: The most that the home should draw.
      default: 4000
      selector:
        number: {min: 1, max: 1000000, mode: box, unit_of_measurement: W}
    window:
      name: Window
      description: The period whose average your tariff bills.
      default: "15"
      selector:
        select:
          options:
            - {label: Every moment, value: "0"}
            - {label: 15 minutes, value: "15"}
            - {label: 60 minutes, value: "60"}

mode: queued
triggers:
  - {trigger: state, entity_id: !input signal, to: ["on", "off"]}
actions:
  - if: {condition: state, entity_id: !input signal, state: "on"}
    then:
      - action: script.steward_limit_consumption
        data: {watts: !input watts, window: !input window}
    else:
      - action: script.steward_lift_limit
