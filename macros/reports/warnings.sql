{# dbt says only how many rows a test warned of. For each of ours, SQL over those rows: what is wrong with which
   `subject`, on what `date`, for how many `rows`. #}
{% macro _warnings() %}
    {{ return({
        'has_spread': {'subject': "concat(scaled_feature, ' has no spread')", 'date': 'trade_date', 'rows': 'count'},
        'features_have_not_drifted': {
            'subject': "concat(feature, ' has drifted from its training window')",
            'date': 'left(cast(month as string), 7)', 'period': 'month', 'rows': 'count',
        },
        'groups_were_seen_in_training': {
            'subject': "concat('training had no group \"', group_value, '\", which leaves NULL in ', scaled_features)",
            'date': 'trade_date', 'rows': 'row_count',
        },
        'fills_reach_every_row': {
            'subject': "concat(scaled_feature, ' stays NULL for lack of ', unserved_rows_lack)",
            'date': 'trade_date', 'rows': 'unserved_count',
        },
        'rows_have_parameters': {
            'subject': "concat('parameters fitted on later rows would be look-ahead, which leaves NULL in ', names)",
            'date': 'trade_date', 'rows': 'row_count',
        },
        'em_converged': {
            'subject': "concat('EM did not converge for ', scaled_features)",
            'date': 'trade_date', 'rows': 'row_count',
        },
    }) }}
{% endmacro %}


{% macro _warning_lines(test) %}
    {% set generic = test.test_metadata | default(none) %}
    {% set warning = panelscale._warnings().get(generic.name if generic else test.name) %}
    {% if not warning or 'panelscale' not in [test.package_name, generic and generic.namespace] %}
        {{ return([]) }}
    {% endif %}
    {% set query %}
        select
            {{ warning.subject }},
            count(distinct {{ warning.date }}),
            cast(min({{ warning.date }}) as string),
            cast(max({{ warning.date }}) as string),
            sum({{ warning.rows }}),
            count(*) over ()
        from ({{ test.compiled_code }}
        ) as found
        group by 1
        order by 2 desc, 1
        limit 10
    {% endset %}
    {% set lines, period = [], warning.period or 'date' %}
    {% for subject, periods, first, last, rows, subjects in run_query(query) %}
        {% set first, last = [first, last] | map('replace', ' 00:00:00', '') %}
        {% do lines.append(
            subject ~ (' in ' if warning.period else ' on ')
            ~ (first if periods == 1 else '{:,} {}s from {} to {}'.format(periods, period, first, last))
            ~ ': {:,} row{}.'.format(rows | int, '' if rows == 1 else 's')
        ) %}
        {% if loop.last and subjects > loop.length %}
            {% do lines.append(test.name ~ ' has ' ~ (subjects - loop.length) ~ ' more such warnings.') %}
        {% endif %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{# SQL text that names a recipe's columns. #}
{% macro _scaled_features_text(recipe) %}
    {% set names = recipe.features[:3] | join('_' ~ recipe.name ~ ', ') ~ '_' ~ recipe.name %}
    {{ return(panelscale._text(
        names ~ (' and ' ~ (recipe.features | length - 3) ~ ' more' if recipe.features[3:] else '')
    )) }}
{% endmacro %}


{# A query of the rows of panel_dates that come before their training window. Only Python warns of these: in a build
   they are the history that the user chose to leave out. #}
{% macro _dates_without_parameters(panel, dates) %}
    {% set recipe = panel.recipes | selectattr('is_fitted') | first %}
    {{ return(
        'select *, ' ~ panelscale._scaled_features_text(recipe) ~ ' as names from ' ~ dates
        ~ ' where ' ~ panelscale._fold_in_force(dict(panel, date='trade_date')) ~ ' is null'
    ) }}
{% endmacro %}
