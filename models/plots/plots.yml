version: 2

models:
  - name: plot_points
    description: One row per bar or point of the plots.

  - name: plots
    description: One row per picture written to the plots folder.
    config:
      enabled: >-
        {% set reports = var('panel_reports', none) or [] -%}
        {{ 'plots' in (reports.split() if reports is string else reports)
        and not (reports is mapping and reports.plots is false) }}
