panelscale:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: panelscale.duckdb
      threads: 1
      config_options:
        memory_limit: "{{ env_var('PANELSCALE_MEMORY_LIMIT', '4GB') }}"
        # The operating system caches the input already.
        enable_external_file_cache: false
      settings:
        TimeZone: UTC
    spark:
      type: spark
      method: session
      host: unused
      schema: panelscale
      threads: 1
      server_side_parameters:
        spark.master: "{{ env_var('PANELSCALE_SPARK_MASTER', 'local[*]') }}"
        spark.driver.memory: "{{ env_var('PANELSCALE_SPARK_MEMORY', '4g') }}"
        spark.executor.memory: "{{ env_var('PANELSCALE_SPARK_MEMORY', '4g') }}"
        # A long recipe makes a deep plan. A batch job gains nothing from short pauses, which cost throughput.
        spark.driver.extraJavaOptions: -Xss32m -XX:+UseParallelGC
        spark.executor.extraJavaOptions: -Xss32m -XX:+UseParallelGC
        spark.sql.analyzer.maxIterations: "100000"
        # Each small table that is joined takes a page, and each fitted step joins up to three.
        spark.buffer.pageSize: 1m
        # Rows and cells that are both split by date can be joined without another shuffle.
        spark.sql.requireAllClusterKeysForCoPartition: "false"
        # With one task a core, a last small one would run alone.
        spark.sql.adaptive.coalescePartitions.minPartitionNum: "8"
        # Java interprets a method of over 8000 bytes, which makes wide rows three times as slow.
        spark.sql.codegen.hugeMethodLimit: "8000"
        spark.sql.codegen.maxFields: "1000"
        # Each build has a folder for its tables, and deletes it at the end.
        spark.sql.warehouse.dir: "{{ env_var('PANELSCALE_SPARK_WAREHOUSE', 'data/spark') }}/{{ invocation_id }}"
        spark.sql.catalogImplementation: in-memory
        # Types that pandas saves: nanosecond timestamps, times of day, and columns that are all None.
        spark.sql.timestampNanosTypes.enabled: "true"
        spark.sql.timeType.enabled: "true"
        spark.sql.parquet.reader.respectUnknownTypeAnnotation.enabled: "true"
        # The numbers depend on these.
        spark.sql.session.timeZone: UTC
        spark.sql.parquet.outputTimestampType: TIMESTAMP_MICROS
        spark.sql.sources.partitionColumnTypeInference.enabled: "false"
        spark.sql.variable.substitute: "false"
        # dbt shows what fails. At ERROR, Spark also prints pages about generated code that it then does without.
        spark.log.level: FATAL
        spark.ui.showConsoleProgress: "false"
