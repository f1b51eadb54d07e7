blueprint:
  name: "Steward: lift limit"
  description: Steward installs and updates this blueprint, and makes its script from it.
  domain: script
  author: Steward

alias: "Steward: lift limit"
description: Ends one limit or all of them, and puts back what they held.
icon: mdi:speedometer-slow
mode: parallel
max: 100
fields:
  tag:
    name: Tag
    description: Lift only the limit with this tag. Without a tag or an id, all limits are lifted.
    selector:
      text: {}
  id:
    name: Id
    description: Lift only this limit. The id is in its response, and in the status.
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
      action: lift_limit
      fields:
        tag: "{{ tag | default(none) }}"
        id: "{{ id | default(none) }}"
  - wait_for_trigger: *answer
    timeout: 60
  - if: "{{ not wait.trigger }}"
    then:
      - action: "{{ 'Steward took the request but did not answer in time.' }}"
  - variables:
      response: "{{ wait.trigger.event.data.response }}"
  - stop: Steward answered
    response_variable: response
