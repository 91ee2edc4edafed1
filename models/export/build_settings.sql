{{ config(enabled=_settings().is_duckdb) }}

{#- A Python model can't call a macro, nor ref a model that may be off. #}
{%- set parameters = _parameters() %}
{%- set months = ref('panelscale', 'month_plan') if _settings().is_monthly else none %}
{%- set joined = ref('panelscale', 'joined_panel') if _settings().has_joins else none %}
{%- set panel, dates = _purged_panel(), ref('panelscale', 'panel_dates') %}
{%- set settings = {
    'panel': panel,
    'project': _project().project_root,
    'build_id': invocation_id,
    'version': _project().version,
    'vars_yaml': toyaml(_settings().given),
    'draft': _draft_dir(),
    'dataset': _dataset_name(),
    'is_dry_run': flags.EMPTY == true,
    'is_full_refresh': flags.FULL_REFRESH == true,
    'dates_table': dates.render(),
    'joined_table': joined and joined.render(),
    'parameters_table': parameters and parameters.render(),
    'months_table': months and months.render(),
    'em_table': _em_runs(),
} if _is_open() else {} %}
select {{ _text(tojson(settings)) }} as settings_json
