blueprint:
  name: "Steward: cancel"
  description: Steward installs and updates this blueprint, and makes its script from it.
  domain: script
  author: Steward

alias: "Steward: cancel"
description: Cancels scheduled events, or ends an event by its tag. Unlike a restore, it keeps to each load's waiting times.
icon: mdi:calendar-remove
mode: parallel
max: 100
fields:
  start:
    name: Start
    description: Cancel only the event that starts at this time.
    selector:
      datetime: {}
  tag:
    name: Tag
    description: Cancel only the events with this tag, a running one too.
    selector:
      text: {}

sequence:
  - variables:
      call: "{{ context.id }}-{{ now().timestamp() }}-{{ range(99999) | random }}"
  - alias: Ask whether Steward is there
    event: steward_request
    event_data: {id: "{{ call }}", action: ping}
  - wait_for_trigger: &answer
      - trigger: event
        event_type: steward_response
        event_data: {id: "{{ call }}"}
    timeout: 3
  # A `stop` with an error would not reach the caller. An action that can't exist does, with its text.
  - if: "{{ not wait.trigger }}"
    then:
      - action: "{{ 'Steward is not running or not connected, so nothing was changed.' }}"
  - event: steward_request
    event_data:
      id: "{{ call }}"
      action: cancel
      fields:
        tag: "{{ tag | default(none) }}"
        start: >-
          {% set time = as_datetime(start, none) if start is defined and start else none %}
          {{ as_local(time).timestamp() if time else start | default(none) }}
  - wait_for_trigger: *answer
    timeout: 60
  - if: "{{ not wait.trigger }}"
    then:
      - action: "{{ 'Steward took the request but did not answer in time.' }}"
  - variables:
      response: "{{ wait.trigger.event.data.response }}"
  - stop: Steward answered
    response_variable: response
