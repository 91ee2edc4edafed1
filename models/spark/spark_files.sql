{{ config(
    enabled=_is_on('spark'),
    post_hook="{{ panelscale._spark_write(
        ref('spark_rows'),
        ref('scaling_report'),
        panelscale._has_training() and ref('scaler_parameters'),
        panelscale._is_set('panel_folds') and ref('fold_rows')
    ) }}"
) }}

select {{ _text(_panel().output_dir) }} as path
