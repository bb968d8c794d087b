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
        expr: sluice_hub_backlog_age_seconds > 60
        for: 2m
        annotations:
          summary: "A subscriber of {{ $labels.instance }} is over a minute behind; sluice status names it"
      - alert: SluiceLosingEvents
        expr: >-
          increase(sluice_bus_gaps_total[5m]) > 0
          or sum without (outcome) (increase(sluice_bus_published_total{outcome!="accepted"}[5m])) > 0
          or delta(sluice_hub_lost[5m]) > 0
        annotations:
          summary: "Events were lost or refused at {{ $labels.instance }}"
