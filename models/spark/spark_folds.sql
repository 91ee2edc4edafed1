{{ config(enabled=_settings().is_spark and _settings().folds != []) }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{%- set panel, rows, parameters, folds = _panel(), ref('panelscale', 'base_panel'), _parameters(), [] %}
{%- for fold in panel.folds %}
{%- set known = _fold_rows(panel, fold, rows) %}
{%- set added = {'_copy': _text(fold.fold), '_role': known.role} %}
{%- do folds.append(_spark_scaled_rows(panel, known.rows, parameters, known.fold, added)) %}
{%- endfor %}
select * from {{ _bracketed(_union(folds)) }}
where _role is not null
