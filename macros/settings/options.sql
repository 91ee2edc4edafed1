{# Checks a step's options against rules of the form {kind, default, between, one_of}, and returns them.
   Numbers and columns also become placeholders for the step's templates. #}
{% macro _options(step, rules) %}
    {% for name, rule in rules.items() %}
        {% set given = step.given.get(name) %}
        {% set value = rule.get('default') if given is none else panelscale._option_value(step, name, given, rule) %}
        {% if value is not none and rule.kind == 'number' %}
            {% set value = value | float %}
            {% do step.placeholders.update({name: panelscale._double(value)}) %}
        {% elif value is not none and rule.kind == 'integer' %}
            {% do step.placeholders.update({name: value}) %}
        {% elif value and rule.kind in ['group', 'column'] %}
            {% do step.placeholders.update({name: panelscale._quote(value)}) %}
            {% do (step.groups if rule.kind == 'group' else step.numbers).append(value) %}
        {% elif value and rule.kind == 'columns' %}
            {% for column in value %}
                {% do step.placeholders.update({name ~ loop.index: panelscale._quote(column)}) %}
            {% endfor %}
            {% do step.numbers.extend(value) %}
        {% endif %}
        {% do step.options.update({name: value}) %}
    {% endfor %}
    {{ return(step.options) }}
{% endmacro %}


{% macro _option_value(step, name, given, rule) %}
    {% set problem = step.where ~ ': ' ~ name ~ ' is ' ~ given ~ ', but must be ' %}
    {% if rule.one_of %}
        {% if given not in rule.one_of %}
            {% do panelscale._refuse(problem ~ rule.one_of | join(' or ') ~ '.') %}
        {% endif %}
        {{ return(rule.one_of[rule.one_of.index(given)]) }}
    {% elif rule.kind == 'boolean' %}
        {% if given is not boolean %}
            {% do panelscale._refuse(problem ~ 'true or false.') %}
        {% endif %}
        {{ return(given) }}
    {% elif rule.kind in ['number', 'integer'] %}
        {# YAML reads 1e-4 as text. #}
        {% set number = given | float(none) %}
        {% set low, high = rule.between or [-1e150, 1e150] %}
        {% if number is none or given is boolean or not low <= number <= high or rule.kind == 'integer'
            and number % 1 %}
            {% do panelscale._refuse(
                problem ~ ('a whole number' if rule.kind == 'integer' else 'a number')
                ~ (' from ' ~ low ~ ' to ' ~ high if rule.between else '') ~ '.'
            ) %}
        {% endif %}
        {{ return(number | int if rule.kind == 'integer' else number) }}
    {% endif %}

    {% set is_list = given is sequence and given is not string %}
    {% if given is mapping or is_list and rule.kind != 'columns' %}
        {% do panelscale._refuse(problem ~ ('a list of columns.' if rule.kind == 'columns' else 'one column.')) %}
    {% endif %}
    {% set found = [] %}
    {% for column in (given if is_list else [given]) | map('string') %}
        {% do found.append(
            panelscale._find_column(column, step.columns, step.where ~ ': ' ~ name) if step.columns else column
        ) %}
    {% endfor %}
    {{ return(found if rule.kind == 'columns' else found[0]) }}
{% endmacro %}
