version: 2

models:
  - name: plot_points
    description: One row per bar or point of the plots.

  - name: plots
    description: One row per picture written to the plots folder.
    config:
      materialized: table
      enabled: >-
        {{ 'plots' in var('panel_reports', '') | string }}
