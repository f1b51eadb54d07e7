blueprint:
  name: "Steward: day plan"
  description: Steward installs and updates this blueprint, and makes its script from it.
  domain: script
  author: Steward

alias: "Steward: day plan"
description: Answers with the coming prices, sunshine, runs and battery flows, period by period. It changes nothing.
icon: mdi:chart-timeline-variant
mode: parallel
max: 100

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
      action: day_plan
  - wait_for_trigger: *answer
    timeout: 60
  - if: "{{ not wait.trigger }}"
    then:
      - action: "{{ 'Steward took the request but did not answer in time.' }}"
  - variables:
      response: "{{ wait.trigger.event.data.response }}"
  - stop: Steward answered
    response_variable: response
