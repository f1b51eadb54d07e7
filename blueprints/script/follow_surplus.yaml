blueprint:
  name: "Steward: follow the surplus"
  description: Steward installs and updates this blueprint, and makes its script from it.
  domain: script
  author: Steward

alias: "Steward: follow the surplus"
description: Keeps the meter near zero with the loads that may absorb, until it is cancelled. It never drains the battery.
icon: mdi:solar-power-variant-outline
mode: parallel
max: 100
fields:
  leave:
    name: Leave
    description: How much to go on exporting. Below zero, the home may import that much.
    selector:
      number: {min: -1000000, max: 1000000, step: 1, mode: box, unit_of_measurement: W}
  duration:
    name: Duration
    description: How long to follow it. Until it is cancelled if left out.
    selector:
      duration: {}
  preview:
    name: Preview
    description: Work out what would absorb now, and change nothing.
    selector:
      boolean: {}
  tag:
    name: Tag
    description: Who is asking. This request replaces only the one with the same tag, and cancelling with the tag ends it.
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
      action: follow_surplus
      fields:
        leave: "{{ leave | default(none) }}"
        duration: "{{ duration | default(none) }}"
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
