blueprint:
  name: "Steward: solar surplus"
  description: >-
    Uses what the home exports on the loads that may absorb it, and gives back when a cloud comes. It never drains
    the battery, and gives way to a reduction.
  domain: automation
  author: Steward
  input:
    reserve:
      name: Reserve
      description: How much to go on exporting, so that a small cloud causes no import.
      default: 100
      selector:
        number: {min: 0, max: 100000, mode: box, unit_of_measurement: W}

mode: restart
triggers:
  - {trigger: time_pattern, minutes: /5}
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
  - condition: "{{ steward.state not in ['paused', 'trial'] }}"
  # Each request prolongs the one before, so it runs out once this automation is turned off.
  - action: script.steward_follow_surplus
    data: {leave: !input reserve, duration: {minutes: 12}, tag: "{{ this.entity_id }}"}
