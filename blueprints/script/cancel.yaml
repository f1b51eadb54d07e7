blueprint:
  name: "Steward: cancel"
  description: Steward installs and updates this blueprint, and makes its script from it.
  domain: script
  author: Steward

alias: "Steward: cancel"
description: >-
  Ends a tag's events, runs and following of the surplus, or the one request with an id.
  Without either, it cancels scheduled events.
  Unlike a restore, it keeps to each load's waiting times.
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
    description: End all that this tag has asked for, apart from its limit.
    selector:
      text: {}
  id:
    name: Id
    description: End only this request. The id is in its response, and in the status.
    selector:
      number: {min: 1, step: 1, mode: box}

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
        id: "{{ id | default(none) }}"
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
