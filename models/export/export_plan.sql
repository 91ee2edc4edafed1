{{ config(enabled=_is_on()) }}

-- depends_on: {{ ref('scaling_report') }}
{%- set panel = _panel() %}
{%- set copies = {
    'scaling_report.csv': [_report_for_spreadsheets(ref('scaling_report')), 'format csv'],
} if execute else {} %}
{%- set plan = {
    'copies': copies,
    'inputs': panel.source.files + (panel.side.files if panel.side else []),
    'draft': _draft_dir(),
    'is_dry_run': flags.EMPTY == true,
} if execute else {} %}
select {{ _text(tojson(plan)) }} as instructions
