{{ config(enabled=_is_on('duckdb')) }}

-- depends_on: {{ ref('scaling_report') }}, {{ ref('cli_macros') }}, {{ _recipe_dependencies() }}
{%- set panel = _panel() %}
{%- set copies = {
    'scaling_report.csv': [_report_for_spreadsheets(ref('scaling_report')), 'format csv'],
    'panelscale.sql': [
        'select definition from ' ~ ref('cli_macros') ~ ' order by position',
        "format csv, header false, quote '', escape ''",
    ],
} if execute else {} %}
{%- if _learns_parameters() %}
{%- do copies.update({'scaler_parameters.parquet': [
    'select * from ' ~ ref('scaler_parameters') ~ ' order by fold nulls first, recipe, position, feature, group_value, statistic, knot',
    'format parquet',
]}) %}
{%- endif %}
{%- set months = ref('month_plan') if _is_monthly() %}
{%- set plan = {
    'copies': copies,
    'inputs': panel.source.files + (panel.side.files if panel.side else []),
    'obsolete': _obsolete_files(months) if months else none,
    'draft': _draft_dir(),
    'is_dry_run': flags.EMPTY == true,
} if execute else {} %}
select {{ _text(tojson(plan)) }} as instructions
