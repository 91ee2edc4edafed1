{{ config(
    enabled=_settings().is_spark,
    post_hook="{{ panelscale._spark_write(
        ref('panelscale', 'spark_rows'),
        ref('panelscale', 'scaling_report'),
        panelscale._parameters(),
        panelscale._settings().folds and ref('panelscale', 'spark_folds')
    ) }}"
) }}

-- depends_on: {{ ref('panelscale', 'checked_build') }}
select {{ _text(_panel().output_dir) }} as path
