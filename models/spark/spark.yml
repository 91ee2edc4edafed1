version: 2

models:
  - name: spark_rows
    description: One row per input row, with the recipes as window functions. On Spark this is the draft.

  - name: spark_folds
    description: "One row per fold and row of its training or test window, scaled by that fold's parameters."

  - name: spark_profile
    description: One row per date and scaled column of spark_rows, as draft_dataset is on DuckDB.

  - name: spark_files
    description: "One row: the folder that the outputs were written to, once the tests had passed."
