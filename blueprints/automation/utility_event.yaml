blueprint:
  name: "Steward: a utility's event"
  description: >-
    Reduces consumption while a calendar has an event or a sensor is on, and restores afterwards.
  domain: automation
  author: Steward
  input:
    signal:
      name: Calendar or sensor
      selector:
        entity:
          filter: {domain: [calendar, binary_sensor, input_boolean]}
    watts:
      name: Watts
      description: How much less to draw.
      default: 1000
      selector:
        number: {min: 1, max: 1000000, mode: box, unit_of_measurement: W}
    duration:
      name: Longest duration
      default: {hours: 4}
      selector:
        duration: {}

mode: queued
triggers:
  - {trigger: state, entity_id: !input signal, to: "on", id: start}
  - {trigger: state, entity_id: !input signal, to: "off", id: end}
actions:
  - if: {condition: trigger, id: start}
    then:
      - action: script.steward_reduce_consumption
        data: {watts: !input watts, duration: !input duration, tag: "{{ this.entity_id }}"}
    else:
      - action: script.steward_cancel
        data: {tag: "{{ this.entity_id }}"}
