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

mode: restart
variables: {watts: !input watts}
triggers:
  - {trigger: state, entity_id: !input signal, from: "off", to: "on", id: began}
  - {trigger: state, entity_id: !input signal, not_from: ["off", "on"], to: "on"}
  - {trigger: state, entity_id: !input signal, to: "off"}
  - {trigger: homeassistant, event: start}
  - {trigger: event, event_type: automation_reloaded, id: reloaded}
conditions:
  # Saving any automation fires the reload event. It counts only if this one has not run since it was loaded.
  - >-
    {{ trigger.id != 'reloaded' or as_timestamp(this.attributes.last_triggered, 0) < as_timestamp(this.last_changed) }}
actions:
  - alias: Wait for Steward, for about a day at most
    repeat:
      sequence:
        - event: steward_request
          event_data: {id: "{{ this.entity_id }}", action: ping}
        - wait_for_trigger:
            - {trigger: event, event_type: steward_response, event_data: {id: "{{ this.entity_id }}"}}
          timeout: "{{ [repeat.index, 30] | min }}"
      until: "{{ wait.completed or repeat.index >= 3000 }}"
  - action: script.steward_status
    response_variable: steward
  - variables:
      running: >-
        {{ steward.events | default([]) | selectattr('tag', 'eq', this.entity_id)
           | selectattr('requested_watts', 'eq', watts | float) | list != [] }}
  # A signal that is unavailable is neither on nor off.
  - choose:
      - conditions:
          - {condition: state, entity_id: !input signal, state: "on"}
          - alias: A restart or a gap in the signal does not prolong the event
            condition: template
            value_template: "{{ not running or trigger.id | default('') == 'began' }}"
        sequence:
          - action: script.steward_reduce_consumption
            data: {watts: !input watts, duration: !input duration, tag: "{{ this.entity_id }}"}
      - conditions: {condition: state, entity_id: !input signal, state: "off"}
        sequence:
          - action: script.steward_cancel
            data: {tag: "{{ this.entity_id }}"}
