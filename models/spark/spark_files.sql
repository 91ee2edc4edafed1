{{ config(
    enabled=_settings().is_spark,
    post_hook="{{ panelscale._spark_write(
        ref('spark_rows'),
        ref('scaling_report'),
        panelscale._parameters(),
        panelscale._settings().folds and ref('spark_folds')
    ) }}"
) }}

select {{ _text(_panel().output_dir) }} as path
