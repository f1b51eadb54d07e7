blueprint:
  name: "Steward: ready by"
  description: >-
    Has the car at a level by the same time each day, charged in the cheapest periods and on sunshine.
    If you turn this automation off or delete it, the day's run is the last.
  domain: automation
  author: Steward
  input:
    load:
      name: Charger
      description: Its current or its switch. On Steward's Loads page, opt it in and name the car's level and kWh.
      selector:
        entity:
          filter: {domain: [number, input_number, switch, input_boolean]}
    level:
      name: Level
      default: 80
      selector:
        number: {min: 1, max: 100, unit_of_measurement: "%"}
    by:
      name: Ready by
      default: "07:00:00"
      selector:
        time: {}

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
      level: !input level
      by: !input by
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
