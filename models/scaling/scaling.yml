version: 2

models:
  - name: ml_dataset_scaled
    data_tests:
      - rows_kept:
          name: output_keeps_every_row
          arguments: {input: ref('stg_panel')}
