panelscale:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: panelscale.duckdb
      threads: 1
      config_options:
        memory_limit: "{{ env_var('PANELSCALE_MEMORY_LIMIT', '80%') }}"
        # The operating system caches the input already.
        enable_external_file_cache: false
      settings:
        TimeZone: UTC
