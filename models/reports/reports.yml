version: 2

models:
  - name: daily_scaling_checks
    data_tests:
      - finite:
          name: no_nan_or_infinity
      - missing_stays_missing:
          name: missing_stays_missing
          config: {where: not fills_missing}
      - standardized:
          name: zscores_have_mean_0_and_std_1
          arguments: {ddof: ddof, is_grouped: is_grouped}
          config: {where: "promise = 'zscore'"}
      - in_unit_range:
          name: minmax_lies_in_0_to_1
          config: {where: "promise = 'unit_range'"}
      - has_spread:
          name: dates_with_zero_spread
          config: {where: zero_spread}
