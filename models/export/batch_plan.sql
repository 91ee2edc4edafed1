{{ config(enabled=_is_on('duckdb')) }}

-- depends_on: {{ ref('base_panel') }}, {{ ref('scaled_batch') }}
{%- set panel = _panel() %}
{%- set folds = ref('fold_rows') | string if _is_set('panel_folds') else none %}
{%- set months = ref('month_plan') | string if _is_monthly() else none %}
{%- set plan = {
    'rows': ref('base_panel') | string,
    'scale': ref('scaled_batch').render(),
    'profile': _panel_profile('batch'),
    'symbol': panel.source.symbol,
    'date': panel.source.date,
    'saved': _saved_columns(),
    'scaled': panel.scaled | map(attribute='name') | list,
    'history': _history_plan(ref('base_panel')),
    'is_slow_to_plan': panel.steps | selectattr('statistics.lambda') | list != [],
    'is_file': not _is_set('panel_relation'),
    'is_joined': panel.side is not none,
    'files': panel.source.files,
    'folds': folds,
    'months': months,
    'draft': _draft_dir(),
    'name': _dataset_name(),
} if execute else {} %}
select {{ _text(tojson(plan)) }} as instructions
