blueprint:
  name: "Steward: solar surplus"
  description: >-
    Every five minutes, uses what the home exports on the loads that may absorb it. It gives way to a reduction.
  domain: automation
  author: Steward
  input:
    reserve:
      name: Reserve
      description: How much to go on exporting, so that a cloud causes no import.
      default: 100
      selector:
        number: {min: 0, max: 100000, mode: box, unit_of_measurement: W}

variables: {reserve: !input reserve}
triggers:
  - {trigger: time_pattern, minutes: /5}
actions:
  - action: script.steward_status
    response_variable: steward
  - condition: "{{ steward.meter_watts | default(none) is not none and steward.state not in ['reducing', 'paused', 'trial'] }}"
  # A request is measured from before the event, so what is absorbed already counts as surplus.
  - variables:
      surplus: "{{ (steward.event.planned_watts if steward.event else 0) - steward.meter_watts - reserve }}"
  - if: "{{ surplus >= 1 and steward.can_increase_watts > 0 }}"
    then:
      - action: script.steward_increase_consumption
        data: {watts: "{{ surplus }}", duration: {minutes: 12}, tag: "{{ this.entity_id }}"}
    else:
      - action: script.steward_cancel
        data: {tag: "{{ this.entity_id }}"}
