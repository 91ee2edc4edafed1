version: 2

models:
  - name: evidence_plan
    description: "One row: the columns and labels to judge, and the SQL that judges a batch of them."

  - name: labelled_dates
    description: One row per date and label, with the count of rows in the universe that have the label.

  - name: factor_dates
    description: >-
      One row per date, label and raw or scaled column: its ICs, its rank autocorrelation, and the count, return and
      turnover of its two legs and five quantiles.
    config:
      enabled: &has_label >-
        {% set label = var('panel_label', none) -%}
        {{ target.type == 'duckdb' and (project_name == 'panelscale' or var('panel_path', none) is not none or
        var('panel_relation', none) is not none) and
        ((var('panel_returns', none) is not none) if (label is none) else label != []) }}

  - name: factor_industry_sums
    description: One row per label, raw or scaled column, industry and batch of dates, with the sums of its ICs.
    config: {enabled: *has_label}

  - name: factor_shared_rows
    description: >-
      One row per date, label, column and other recipe of its feature that lacks some of its rows: the ICs on the rest.
    config: {enabled: *has_label}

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
      One row per label and raw or scaled column: mean ICs, ICIR, a t-statistic with its p- and q-value, the mean
      spread, Sharpe ratios and coverage.

  - name: factor_quantiles
    description: >-
      One row per label, raw or scaled column and quantile from 1 to 5: the mean over dates of each date's mean label,
      and the turnover.

  - name: factor_turnover
    description: >-
      One row per label and raw or scaled column: over one horizon, the rank autocorrelation and each leg's turnover,
      and the trading cost at which the spread breaks even.

  - name: factor_ic_by_horizon
    description: One row per raw or scaled column and label, with the mean ICs beside the horizon.

  - name: factor_ic_by_year
    description: One row per label, raw or scaled column and calendar year, with the mean ICs.

  - name: factor_ic_by_industry
    description: One row per label, raw or scaled column and industry, with the mean of the daily ICs within it.

  - name: factor_recipe_tests
    description: >-
      One row per feature, label, pair of recipes and kind of IC: their difference over the same rows and dates, and
      whether that is more than noise.

  - name: factor_pages
    description: One row per label and raw or scaled column, with all that its page of the report shows.

  - name: factor_report
    description: One row per file of the factor report.
    config:
      enabled: >-
        {% set reports = var('panel_reports', none) or [] -%}
        {{ 'factors' in (reports.split() if reports is string else reports)
        and not (reports is mapping and reports.factors is false) }}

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
