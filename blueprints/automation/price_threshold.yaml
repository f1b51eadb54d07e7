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

mode: restart
trigger_variables: {price: !input price, threshold: !input threshold}
variables:
  steady: !input steady
  watts: !input watts
  dear: "{{ states(price) | float(threshold) > threshold }}"
triggers:
  # A price that is unavailable has neither risen nor fallen.
  - trigger: template
    value_template: "{{ states(price) | float(threshold) > threshold }}"
    for: !input steady
    id: crossed
  - trigger: template
    value_template: "{{ states(price) | float(threshold + 1) <= threshold }}"
    for: !input steady
    id: crossed
  - {trigger: homeassistant, event: start}
  - {trigger: event, event_type: automation_reloaded, id: reloaded}
conditions:
  # Saving any automation fires the reload event. It counts only if this one has not run since it was loaded.
  - >-
    {{ trigger.id != 'reloaded' or as_timestamp(this.attributes.last_triggered, 0) < as_timestamp(this.last_changed) }}
actions:
  - condition: "{{ states(price) | is_number }}"
  - if: "{{ trigger.id | default('') != 'crossed' }}"
    then:
      - alias: Wait for what is left of the steady time. If the price crosses, the triggers take over.
        wait_template: "{{ not states(price) | is_number or (states(price) | float > threshold) != dear }}"
        timeout: >-
          {% set span = timedelta(**steady) if steady is mapping else as_timedelta(steady | string) %}
          {{ [(states[price].last_changed + span - now()).total_seconds(), 0] | max }}
      - if: "{{ wait.completed }}"
        then:
          - stop: The price was not steady
  - alias: Wait for Steward, for about a day at most
    repeat:
      sequence:
        - event: steward_request
          event_data: {id: "{{ this.entity_id }}", action: ping}
        - wait_for_trigger:
            - {trigger: event, event_type: steward_response, event_data: {id: "{{ this.entity_id }}"}}
          timeout: "{{ [repeat.index, 30] | min }}"
      until: "{{ wait.completed or repeat.index >= 3000 }}"
  - if: "{{ dear }}"
    then:
      - action: script.steward_status
        response_variable: steward
      - alias: A restart or a wobble does not prolong the event
        condition: template
        value_template: >-
          {{ steward.events | default([]) | selectattr('tag', 'eq', this.entity_id)
             | selectattr('requested_watts', 'eq', watts | float) | list == [] }}
      - action: script.steward_reduce_consumption
        data: {watts: !input watts, duration: !input duration, tag: "{{ this.entity_id }}"}
    else:
      - action: script.steward_cancel
        data: {tag: "{{ this.entity_id }}"}
