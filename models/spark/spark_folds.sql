{{ config(enabled=_settings().is_spark and _settings().folds != []) }}

-- depends_on: {{ ref('panelscale', 'panel_dates') }}
{%- set panel, rows, parameters, folds = _panel(), _whole_panel(), _parameters(), [] %}
{%- for fold in panel.folds %}
{%- set known = _fold_rows(panel, fold) %}
{%- set added = {'_copy': _text(fold.fold), '_role': known.role} %}
{%- do folds.append(_spark_scaled_rows(panel, _rows_where(rows, known.is_read), parameters, known.fold, added)) %}
{%- endfor %}
select * from {{ _bracketed(_union(folds)) }}
where _role is not null
