version: 2

models:
  - name: em_filled
    config:
      enabled: >-
        {{ (project_name == 'panelscale' or var('panel_path', none) is not none or var('panel_relation', none) is not none)
        and ("'fill_em'" in var('panel_recipes', '') | string or 'imputation_error' in var('panel_reports', '') | string) }}
      materialized: table
