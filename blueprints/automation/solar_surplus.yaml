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

mode: restart
variables: {reserve: !input reserve}
triggers:
  - {trigger: time_pattern, minutes: /5, id: due}
  - {trigger: homeassistant, event: start}
  - {trigger: event, event_type: automation_reloaded, id: reloaded}
conditions:
  # Saving any automation fires the reload event. It counts only if this one has not run since it was loaded.
  - >-
    {{ trigger.id != 'reloaded' or as_timestamp(this.attributes.last_triggered, 0) < as_timestamp(this.last_changed) }}
  # The meter needs time to show the run before.
  - "{{ trigger.id != 'due' or as_timestamp(this.attributes.last_triggered, 0) < now().timestamp() - 60 }}"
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
  - condition: "{{ steward.meter_watts | default(none) is not none and steward.state not in ['paused', 'trial'] }}"
  # A request is measured from before any event. So what is absorbed already is surplus, and what is shed is not.
  - variables:
      surplus: >-
        {% set moved = steward.event.planned_watts if steward.event else 0 %}
        {{ (-moved if steward.state == 'reducing' else moved) - steward.meter_watts - reserve }}
  - if: "{{ surplus >= 1 and steward.can_increase_watts > 0 }}"
    then:
      - action: script.steward_increase_consumption
        data: {watts: "{{ surplus }}", duration: {minutes: 12}, tag: "{{ this.entity_id }}"}
    else:
      - action: script.steward_cancel
        data: {tag: "{{ this.entity_id }}"}
