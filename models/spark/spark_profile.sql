{{ config(enabled=_settings().is_spark, materialized='table') }}

{{ _spark_profile(_panel(), ref('panelscale', 'spark_rows')) }}
