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
    follow_peak:
      name: Follow the peak
      description: Let the limit rise to this month's highest average, which is paid for anyway. It needs a window.
      default: false
      selector:
        boolean: {}

mode: restart
triggers:
  - {trigger: state, entity_id: !input signal, from: "on", to: "off", id: ended}
  - {trigger: state, entity_id: !input signal, not_from: ["off", "on"], to: "off"}
  - {trigger: state, entity_id: !input signal, to: "on"}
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
  # A signal that is unavailable is neither on nor off.
  - choose:
      - conditions: {condition: state, entity_id: !input signal, state: "on"}
        sequence:
          - action: script.steward_limit_consumption
            data: {watts: !input watts, window: !input window, follow_peak: !input follow_peak, tag: "{{ this.entity_id }}"}
      - conditions:
          - {condition: state, entity_id: !input signal, state: "off"}
          # Lifting also ends an untagged limit from Steward 0.1.0, which may be the household's own.
          - >-
            {{ trigger.id | default('') == 'ended'
               or this.entity_id in steward.limits | default([]) | map(attribute='tag') | list }}
        sequence:
          - action: script.steward_lift_limit
            data: {tag: "{{ this.entity_id }}"}
