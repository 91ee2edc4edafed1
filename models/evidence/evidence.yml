version: 2

models:
  - name: labelled_cells
    description: >-
      One row per symbol, date, label and raw or scaled column that has both values. label_name says which label.

  - name: factor_ic
    description: >-
      One row per date, label and raw or scaled column: its Pearson (ic) and Spearman (rank_ic) correlation with the
      label.

  - name: factor_returns
    description: >-
      One row per date, label and raw or scaled column: the label's mean in the top and bottom leg, equal- and
      cap-weighted, and their difference.

  - name: factor_summary
    description: >-
      One row per label and raw or scaled column: mean ICs, ICIR, a Newey-West t-statistic, the mean spread, Sharpe
      ratios and coverage.

  - name: forecast_inputs
    description: >-
      One row per symbol and date in the universe, with its features, its size group and the date on which its label
      is complete.

  - name: forecast_plan
    description: "One row: the checked options of forecast_comparison."

  - name: forecasts
    description: One row per recipe, forecaster, fit, symbol and out-of-sample date.
    config:
      enabled: >-
        {% set reports = var('panel_reports', none) or [] -%}
        {{ 'forecast_comparison' in (reports.split() if reports is string else reports)
        and not (reports is mapping and reports.forecast_comparison is false) }}

  - name: forecast_comparison
    description: >-
      One row per recipe, forecaster and fit: factor_summary's figures for its out-of-sample forecasts of the first
      label.
