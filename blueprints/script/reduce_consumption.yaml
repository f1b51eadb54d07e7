blueprint:
  name: "Steward: reduce consumption"
  description: Steward installs and updates this blueprint, and makes its script from it.
  domain: script
  author: Steward

alias: "Steward: reduce consumption"
description: Draws at least this many watts less, by the plan that disturbs least, and puts everything back afterwards.
icon: mdi:transmission-tower-export
mode: parallel
max: 100
fields:
  watts:
    name: Watts
    description: How much less the home should draw.
    required: true
    example: 400
    selector:
      number: {min: 0.1, max: 1000000, step: 0.1, mode: box, unit_of_measurement: W}
  duration:
    name: Duration
    description: How long until everything is put back. One hour if left out, 24 hours at most.
    selector:
      duration: {}
  preview:
    name: Preview
    description: Work out the plan and change nothing.
    selector:
      boolean: {}
  tolerance:
    name: Tolerance
    description: Aim for a band of this many percent around the home's target total instead. Needs the meter.
    selector:
      number: {min: 0, max: 100, step: 0.1, mode: box, unit_of_measurement: "%"}
  spare:
    name: Spare
    description: Areas, devices or entities to leave alone.
    selector:
      target: {}
  start:
    name: Start
    description: Schedule the event for this time instead of starting it now.
    selector:
      datetime: {}
  tag:
    name: Tag
    description: Who is asking. This event replaces only the one with the same tag, and cancelling with the tag ends it.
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
      action: reduce_consumption
      fields:
        watts: "{{ watts | default(none) }}"
        duration: "{{ duration | default(none) }}"
        preview: "{{ preview | default(none) }}"
        tolerance: "{{ tolerance | default(none) }}"
        spare: "{{ spare | default(none) }}"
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
