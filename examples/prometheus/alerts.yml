# Three alerts for Sluice. Add this file to rule_files, and scrape each "sluice hub --metrics" under the job name sluice.
groups:
  - name: sluice
    rules:
      - alert: SluiceDown
        expr: up{job="sluice"} == 0 or sluice_hub_up == 0 or sluice_hub_store_full == 1 or sluice_bus_connected == 0
        for: 1m
        annotations:
          summary: "{{ $labels.instance }} cannot pass events on"
      - alert: SluiceFallingBehind
        expr: sluice_hub_backlog_age_seconds > 60 or sluice_hub_groups_stalled > 0
        for: 2m
        annotations:
          summary: "A subscriber or group of {{ $labels.instance }} is behind; sluice status names it"
      - alert: SluiceLosingEvents
        expr: >-
          increase(sluice_bus_gaps_total[5m]) > 0
          or sum without (outcome) (increase(sluice_bus_published_total{outcome!="accepted"}[5m])) > 0
          or delta(sluice_hub_lost[5m]) > 0
          or delta(sluice_hub_groups_lost[5m]) > 0
          or delta(sluice_hub_groups_dead_letters[5m]) > 0
        annotations:
          summary: "Events were lost, refused or given up at {{ $labels.instance }}"
