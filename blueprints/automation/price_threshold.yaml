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
  - {trigger: numeric_state, entity_id: !input price, above: !input threshold, id: dear}
  # A price that is unavailable has not fallen.
  - {trigger: template, value_template: "{{ states(price) | float(threshold + 1) <= threshold }}", id: cheap}
actions:
  - if: {condition: trigger, id: dear}
    then:
      - action: script.steward_reduce_consumption
        data: {watts: !input watts, duration: !input duration}
    else:
      - condition: "{{ trigger.from_state is not none and trigger.from_state.state | is_number }}"
      - action: script.steward_restore
