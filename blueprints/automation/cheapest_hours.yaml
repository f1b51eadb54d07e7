blueprint:
  name: "Steward: the cheapest hours each day"
  description: >-
    Runs a load, such as a water tank or a pool pump, in the cheapest hours of each day, and keeps it off in the others.
    If you turn this automation off or delete it, the day's run is the last.
  domain: automation
  author: Steward
  input:
    load:
      name: Load
      description: Opt it in on Steward's Loads page first.
      selector:
        entity:
          filter: {domain: [switch, input_boolean, water_heater, climate, humidifier, fan, number, input_number]}
    duration:
      name: How long
      default: {hours: 3}
      selector:
        duration: {}
    after:
      name: Not before
      description: If this is the same as the deadline, it may run at any time of day.
      default: "07:00:00"
      selector:
        time: {}
    by:
      name: Done by
      default: "07:00:00"
      selector:
        time: {}
    unbroken:
      name: In one stretch
      default: false
      selector:
        boolean: {}

mode: restart
triggers:
  - {trigger: time_pattern, hours: /1}
  - {trigger: homeassistant, event: start}
  - {trigger: event, event_type: automation_reloaded, id: reloaded}
conditions:
  # Saving any automation fires the reload event. It counts only if this one has not run since it was loaded.
  - >-
    {{ trigger.id != 'reloaded' or as_timestamp(this.attributes.last_triggered, 0) < as_timestamp(this.last_changed) }}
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
  - condition: "{{ steward.state not in ['paused', 'trial'] }}"
  # Asking for the same daily run again keeps its progress.
  - action: script.steward_run_by
    data:
      load: !input load
      duration: !input duration
      after: !input after
      by: !input by
      unbroken: !input unbroken
      daily: true
      tag: "{{ this.entity_id }}"
    response_variable: run
  - if: "{{ run.status == 'rejected' }}"
    then:
      - action: persistent_notification.create
        data: {title: "{{ this.name }}", message: "{{ run.message }}", notification_id: "{{ this.entity_id }}"}
    else:
      - alias: End the run of a load that this automation had before it was edited
        repeat:
          for_each: >-
            {{ steward.runs | selectattr('tag', 'eq', this.entity_id) | rejectattr('load', 'eq', run.load)
               | map(attribute='id') | list }}
          sequence:
            - action: script.steward_cancel
              data: {id: "{{ repeat.item }}"}
