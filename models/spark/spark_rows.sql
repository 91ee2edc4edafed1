{#- Floats barely compress, and trying is much of the cost of writing them. #}
{{ config(
    enabled=_settings().is_spark,
    materialized='table',
    file_format='parquet',
    options={'parquet.enable.dictionary': 'false', 'compression': 'none'}
) }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{{ _spark_scaled_rows(_panel(), _whole_panel(), _parameters()) }}
