{# The recipes applied to one copy of the panel per fold. The column _copy names the fold. #}
{% macro _apply_to_folds(recipes, keep=[]) %}
    {% set panel = panelscale._panel() %}
    {% set copies = [] %}
    {% for fold in panel.folds %}
        {% set name = panelscale._text(fold.fold) %}
        {% set is_rolling = 'window' in panel.steps | map(attribute='scope') %}
        {% do copies.append(panelscale._select([
            '*',
            name ~ ' as _copy',
            'case when ' ~ panelscale._from_start(panel.date, fold) ~ ' then ' ~ name ~ ' end as _fold',
            'case\n    when ' ~ panelscale._within(panel.date, fold) ~ " then 'train'"
                ~ '\n    when ' ~ panelscale._within(panel.date, fold.test) ~ " then 'test'\nend as _role",
        ], ref('panelscale', 'base_panel') ~ '\nwhere ' ~ panelscale._until_end(panel.date, fold.test)
            ~ ('' if is_rolling else ' and ' ~ panelscale._from_start(panel.date, fold)))) %}
    {% endfor %}
    {% set applied = panelscale._apply_recipes(
        recipes, 'copies', keep=keep + ['_copy', '_role'], fold='_fold', by_fold=true
    ) %}
    {{ return(dict(applied, queries=[('copies', copies | join('\nunion all\n'))] + applied.queries)) }}
{% endmacro %}
