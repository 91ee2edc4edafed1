version: 2

models:
  - name: forecasts
    config:
      enabled: "{{ 'forecast_comparison' in var('panel_reports', '') | string }}"
      materialized: table
