blueprint:
  name: "Steward: ask on the phone first"
  description: >-
    When a calendar has an event or a sensor goes on, asks a resident whether to reduce consumption. Silence is no.
  domain: automation
  author: Steward
  input:
    signal:
      name: Calendar or sensor
      selector:
        entity:
          filter: {domain: [calendar, binary_sensor, input_boolean]}
    notify:
      name: Phone
      description: Its notify action, such as notify.mobile_app_pixel.
      selector:
        text: {}
    watts:
      name: Watts
      description: How much less to draw.
      default: 1000
      selector:
        number: {min: 1, max: 1000000, mode: box, unit_of_measurement: W}
    duration:
      name: Duration
      default: {hours: 1}
      selector:
        duration: {}

mode: restart
variables: {signal: !input signal, watts: !input watts}
triggers:
  - {trigger: state, entity_id: !input signal, from: "off", to: "on", id: began}
  - {trigger: homeassistant, event: start}
  - {trigger: event, event_type: automation_reloaded, id: reloaded}
conditions:
  # Saving any automation fires the reload event. It counts only if this one has not run since it was loaded.
  - >-
    {{ trigger.id != 'reloaded' or as_timestamp(this.attributes.last_triggered, 0) < as_timestamp(this.last_changed) }}
actions:
  - wait_template: "{{ has_value(signal) }}"
  - alias: Wait for Steward, for about a day at most
    repeat:
      sequence:
        - event: steward_request
          event_data: {id: "{{ this.entity_id }}", action: ping}
        - wait_for_trigger:
            - {trigger: event, event_type: steward_response, event_data: {id: "{{ this.entity_id }}"}}
          timeout: "{{ [repeat.index, 30] | min }}"
      until: "{{ wait.completed or repeat.index >= 3000 }}"
  - {condition: state, entity_id: !input signal, state: "on"}
  - action: script.steward_status
    response_variable: steward
  # After a restart, a yes that is still running is not asked for again. Under Steward 0.1.0 it had no tag.
  - condition: >-
      {{ trigger.id | default('') == 'began'
         or steward.events | default([]) | selectattr('tag', 'in', [this.entity_id, none])
            | selectattr('requested_watts', 'eq', watts | float) | list == [] }}
  - action: script.steward_reduce_consumption
    data: {watts: !input watts, duration: !input duration, tag: "{{ this.entity_id }}", preview: true}
    response_variable: plan
  - condition: "{{ plan.steps | count > 0 }}"
  - variables: {accept: "STEWARD_YES_{{ context.id }}", decline: "STEWARD_NO_{{ context.id }}"}
  - action: !input notify
    data:
      title: Save power now?
      message: "{{ plan.message }}"
      data:
        actions:
          - {action: "{{ accept }}", title: "Yes"}
          - {action: "{{ decline }}", title: "No"}
  - wait_for_trigger:
      - {trigger: event, event_type: mobile_app_notification_action, event_data: {action: "{{ accept }}"}, id: accepted}
      - {trigger: event, event_type: mobile_app_notification_action, event_data: {action: "{{ decline }}"}}
      - {trigger: state, entity_id: !input signal, to: "off"}
    timeout: {minutes: 30}
  - condition: "{{ wait.trigger is not none and wait.trigger.id == 'accepted' }}"
  - action: script.steward_reduce_consumption
    data: {watts: !input watts, duration: !input duration, tag: "{{ this.entity_id }}"}
