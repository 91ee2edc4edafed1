{# Which rows a step's statistics are taken over: {form, partition, over, rank}.
   The form says how they reach each row: window, grouped, rolling or fitted. #}
{% macro _scope(step, by, context) %}
    {% if step.scope == 'window' %}
        {% set order = '_date_number range' if step.counts_dates else context.date ~ ' rows' %}
        {{ return({
            'form': 'rolling',
            'partition': context.series,
            'over': ' over (partition by ' ~ context.series | join(', ')
                ~ ' order by ' ~ order ~ ' between ' ~ step.reach ~ ' preceding and current row)',
            'rank': panelscale._dialect().rolling_rank,
        }) }}
    {% endif %}

    {% set groups = [step.placeholders.get('by'), by and step.placeholders[by]] | select | reject('in', context.section)
        | list %}
    {% set partition = (['_fold'] if step.scope == 'fit' else context.section) + groups %}
    {{ return({
        'form': 'fitted' if step.scope == 'fit' else 'grouped' if context.grouped else 'window',
        'partition': partition,
        'over': '' if context.grouped else ' over (partition by ' ~ partition | join(', ') ~ ')',
        'rank': panelscale._dialect().rank,
    }) }}
{% endmacro %}


{# A rolling or fitted scope may hold too few values, so it counts them. #}
{% macro _scope_statistics(step) %}
    {% set is_counted = step.scope == 'fit' or step.options.min_periods %}
    {{ return(dict(step.statistics, n='count({x}){over}') if is_counted else step.statistics) }}
{% endmacro %}


{# The step's formula where its scope has statistics. Elsewhere a fill keeps x, and any other step gives NULL. #}
{% macro _scope_formula(step, context) %}
    {% set conditions = [
        '{n} > 0' if step.scope == 'fit',
        '{n} >= {min_periods}' if step.options.min_periods,
        '{by} is not null' if step.options.by,
        context.universe | replace('{', '{{') | replace('}', '}}') if step.fills and context.universe,
    ] | select | list %}
    {% if not conditions %}
        {{ return(step.formula) }}
    {% endif %}
    {{ return(
        'case\n    when ' ~ conditions | join(' and ') ~ ' then\n        ' ~ step.formula | indent(8)
        ~ ('\n    else {x}' if step.fills else '') ~ '\nend'
    ) }}
{% endmacro %}


{# One step as a single expression over window functions. `x` is any DOUBLE expression. #}
{% macro _inline(step, x, context) %}
    {% if step.prepare or step.across_features or step.scope == 'fit' %}
        {% do panelscale._refuse(step.where ~ ' needs more than one expression. Use panelscale.scale() or a recipe.') %}
    {% endif %}
    {% set scope = panelscale._scope(step, none, context) %}
    {% set names = dict(
        step.placeholders, x=x, over=scope.over, partition=scope.partition | join(', '),
        feature=panelscale._text('the column'), where=panelscale._text(step.name)
    ) %}
    {% for name, template in panelscale._scope_statistics(step).items() %}
        {% set sql = template.replace('{rank}', scope.rank).format(**names) %}
        {% do names.update({name: sql if modules.re.match('[a-z(]', template) else '(' ~ sql ~ ')'}) %}
    {% endfor %}

    {# Terms become lambda arguments, so that each is written once. #}
    {% set terms = [] %}
    {% for layer in step.terms %}
        {% for name, template in layer.items() %}
            {% do terms.append(('_' ~ name, template.format(**names))) %}
            {% do names.update({name: '_' ~ name}) %}
        {% endfor %}
    {% endfor %}
    {% set formula = panelscale._let(terms, step.formula.format(**names)) %}
    {{ return(panelscale._scope_formula(dict(step, formula='{formula}'), context).format(formula=formula, **names)) }}
{% endmacro %}
