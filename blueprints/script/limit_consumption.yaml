blueprint:
  name: "Steward: limit consumption"
  description: Steward installs and updates this blueprint, and makes its script from it.
  domain: script
  author: Steward

alias: "Steward: limit consumption"
description: Keeps the meter at or below this many watts as other loads come and go. It is no fuse protection.
icon: mdi:speedometer
mode: parallel
max: 100
fields:
  watts:
    name: Watts
    description: The most that the home should draw.
    required: true
    example: 4000
    selector:
      number: {min: 0, max: 1000000, step: 1, mode: box, unit_of_measurement: W}
  window:
    name: Window
    description: Hold the average of each quarter or whole hour, as capacity tariffs bill it, instead of every moment.
    selector:
      select:
        options:
          - {label: 15 minutes, value: "15"}
          - {label: 60 minutes, value: "60"}
  follow_peak:
    name: Follow the peak
    description: Let the limit rise to this month's highest average, which is paid for anyway. It needs a window.
    selector:
      boolean: {}
  duration:
    name: Duration
    description: How long the limit stands. Until it is lifted if left out.
    selector:
      duration: {}
  preview:
    name: Preview
    description: Work out what would be shed now, and change nothing.
    selector:
      boolean: {}
  spare:
    name: Spare
    description: Areas, devices or entities to leave alone.
    selector:
      target: {}
  tag:
    name: Tag
    description: Who is asking. This limit replaces only the one with the same tag, and the tightest of all counts.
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
      action: limit_consumption
      fields:
        watts: "{{ watts | default(none) }}"
        window: "{{ window | default(none) }}"
        follow_peak: "{{ follow_peak | default(none) }}"
        duration: "{{ duration | default(none) }}"
        preview: "{{ preview | default(none) }}"
        spare: "{{ spare | default(none) }}"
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
