{{ config(enabled=_settings().is_duckdb) }}

{#- A Python model can't call a macro, nor ref a model that may be off. #}
{%- set parameters = _parameters() %}
{%- set months = ref('month_plan') if _settings().is_monthly else none %}
-- depends_on: {{ ref('panel_dates') }}
{%- set settings = {
    'panel': _panel(),
    'project': _project_folder(),
    'draft': _draft_dir(),
    'dataset': _dataset_name(),
    'is_dry_run': flags.EMPTY == true,
    'parameters_table': parameters and parameters.render(),
    'months_table': months and months.render(),
    'em_table': _em_runs().render(),
} if execute else {} %}
select {{ _text(tojson(settings)) }} as settings_json
