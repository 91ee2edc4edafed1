{# A fill replaces what is missing, not what an earlier step could not serve. Where a recipe has both, each node from
   that step on has the column <output>_unserved, which is true or NULL, and the next pass reads it as `unserved`. #}

{# What a row needs for the step to serve it, as SQL condition -> its name for people. A fill that can't serve a row
   leaves it to the next. #}
{% macro _needs(step) %}
    {% set needs = dict(step.needs or {}) %}
    {% if step.options.by %}
        {% do needs.update({panelscale._group_of(step) ~ ' is not null': step.options.by | join(' or ')}) %}
    {% endif %}
    {% do needs.update({'n > 0': 'fitted parameters'}) if step.scope == 'fit' %}
    {% if step.options.window %}
        {# A row that lacks only its own value is missing, not short of history. #}
        {% set least = step.options.min_periods %}
        {% do needs.update({'n + cast(x is null as int) >= ' ~ least: least ~ ' values of history'}) %}
    {% endif %}
    {{ return({} if step.fills else needs) }}
{% endmacro %}


{# The place, from 1, of the first step whose unserved rows a later fill must leave alone. None if there is none. #}
{% macro _tracked_from(steps) %}
    {% for step in steps %}
        {% if steps[loop.index:] | selectattr('fills') | rejectattr('options.all') | list and panelscale._needs(step) %}
            {{ return(loop.index) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# A node's columns, given the SQL of its value. #}
{% macro _with_unserved(node, value, has_universe) %}
    {% set step, flags = node.step, ['unserved'] if node.reads_unserved and not node.step.options.all else [] %}
    {% if flags and step.fills %}
        {% set value = 'case\n    when unserved is null then\n        ' ~ panelscale._indent(value, 8) ~ '\nend' %}
    {% endif %}
    {% if not node.tracks_unserved %}
        {{ return({node.output: value}) }}
    {% endif %}
    {% set needs = panelscale._needs(step) %}
    {% set is_unserved = ('in_universe and ' if has_universe) ~ '(' ~ needs | join(' and ') ~ ') is not true' %}
    {% do flags.append('case when ' ~ is_unserved ~ ' then true end') if needs %}
    {% set flag = 'coalesce(' ~ (flags + ['cast(null as boolean)']) | join(', ') ~ ')' %}
    {{ return({node.output: value, node.output ~ '_unserved': flag}) }}
{% endmacro %}


{# In words, what the rows that a recipe's fills leave alone may lack. None if it has no such rows. #}
{% macro _lacks(recipe) %}
    {% set names = [] %}
    {% for step in recipe.steps if panelscale._tracked_from(recipe.steps) %}
        {% do names.clear() if step.options.all %}
        {% do names.extend(panelscale._needs(step).values()) %}
    {% endfor %}
    {{ return(names | unique | join(' or ') or none) }}
{% endmacro %}
