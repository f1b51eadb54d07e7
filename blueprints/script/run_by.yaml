blueprint:
  name: "Steward: run by"
  description: Steward installs and updates this blueprint, and makes its script from it.
  domain: script
  author: Steward

alias: "Steward: run by"
description: >-
  Runs a load in its cheapest periods before a deadline, and keeps it off in the others.
  Give one of duration, energy and level.
icon: mdi:clock-check-outline
mode: parallel
max: 100
fields:
  load:
    name: Load
    description: A load that Steward may turn down or up.
    required: true
    selector:
      entity:
        filter: {domain: [switch, input_boolean, number, input_number, water_heater, climate, humidifier, fan, light]}
  by:
    name: By
    description: The deadline. A time of day means its next occurrence. In YAML, a date and time works too.
    required: true
    example: "07:00"
    selector:
      time: {}
  duration:
    name: Duration
    description: How long the load has to run.
    selector:
      duration: {}
  kwh:
    name: Energy
    description: How much the load has to draw.
    selector:
      number: {min: 0.1, max: 1000, step: 0.1, mode: box, unit_of_measurement: kWh}
  level:
    name: Level
    description: How full the car has to be. The load needs its level sensor and its kWh in Steward's settings.
    selector:
      number: {min: 1, max: 100, step: 1, unit_of_measurement: "%"}
  after:
    name: After
    description: The earliest start. A time of day means its last occurrence before the deadline.
    selector:
      time: {}
  unbroken:
    name: Unbroken
    description: Run in one stretch, as a dishwasher must.
    selector:
      boolean: {}
  daily:
    name: Daily
    description: Do the same every day, until it is cancelled.
    selector:
      boolean: {}
  preview:
    name: Preview
    description: Work out the plan and change nothing.
    selector:
      boolean: {}
  tag:
    name: Tag
    description: Who is asking. This run replaces only the one with the same load and tag, and cancelling with the tag ends it.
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
      action: run_by
      fields:
        load: "{{ load | default(none) }}"
        by: "{{ by | default(none) }}"
        duration: "{{ duration | default(none) }}"
        kwh: "{{ kwh | default(none) }}"
        level: "{{ level | default(none) }}"
        after: "{{ after | default(none) }}"
        unbroken: "{{ unbroken | default(none) }}"
        daily: "{{ daily | default(none) }}"
        preview: "{{ preview | default(none) }}"
        tag: "{{ tag | default(none) }}"
  - wait_for_trigger: *answer
    timeout: 60
  - if: "{{ not wait.trigger }}"
    then:
      - action: "{{ 'Steward took the request but did not answer in time.' }}"
  - variables:
      response: "{{ wait.trigger.event.data.response }}"
  - stop: Steward answered
    response_variable: response
