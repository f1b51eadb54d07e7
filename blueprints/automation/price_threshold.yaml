blueprint:
  name: "Steward: a price threshold"
  description: >-
    Reduces consumption when the price rises above a threshold, and restores when it falls back.
  domain: automation
  author: Steward
  input:
    price:
      name: Price
      selector:
        entity:
          filter: {domain: [sensor, input_number]}
    threshold:
      name: Threshold
      description: In the price sensor's own unit.
      selector:
        number: {min: -100000, max: 100000, step: any, mode: box}
    steady:
      name: Steady for
      description: How long the price must stay on one side, so that a wobbling one switches nothing.
      default: {minutes: 2}
      selector:
        duration: {}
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
trigger_variables: {price: !input price, threshold: !input threshold}
triggers:
  - {trigger: numeric_state, entity_id: !input price, above: !input threshold, for: !input steady, id: dear}
  # A price that is unavailable has not fallen.
  - {trigger: template, value_template: "{{ states(price) | float(threshold + 1) <= threshold }}", for: !input steady}
actions:
  - if: {condition: trigger, id: dear}
    then:
      - action: script.steward_reduce_consumption
        data: {watts: !input watts, duration: !input duration, tag: "{{ this.entity_id }}"}
    else:
      - action: script.steward_cancel
        data: {tag: "{{ this.entity_id }}"}
