{# A window is {fold, start, end}, and gets one set of parameters. That of panel_train has the fold ''. #}
{% macro _parse_train(given) %}
    {% if given is none %}
        {{ return(none) }}
    {% endif %}
    {% do panelscale._refuse_unknown(given, ['start', 'end'], 'panel_train has the unknown key') %}
    {{ return(panelscale._window('', given.get('start'), given.get('end'), 'panel_train')) }}
{% endmacro %}


{# A fold is a window with `roles`: the windows train, perhaps valid, and test, in that order. #}
{% macro _parse_folds(given) %}
    {% set keys = ['name', 'train_start', 'train_end', 'valid_start', 'valid_end', 'test_start', 'test_end'] %}
    {% if given is none %}
        {{ return([]) }}
    {% elif given is not sequence or not given or given | reject('mapping') | list %}
        {% do panelscale._refuse(
            'panel_folds must be a list of {name, train_start, train_end, test_start, test_end}.'
        ) %}
    {% endif %}

    {% set folds = [] %}
    {% for entry in given %}
        {% set name, roles = entry.get('name', '') | string, [] %}
        {% set where = 'Fold "' ~ name ~ '"' %}
        {% do panelscale._refuse_unknown(entry, keys, where ~ ' has the unknown key') %}
        {% if not name or name in folds | map(attribute='fold') %}
            {% do panelscale._refuse(where ~ ': each fold needs a name of its own.') %}
        {% endif %}
        {% for role in ['train', 'valid', 'test'] if role != 'valid' or entry.valid_start or entry.valid_end %}
            {% set window = panelscale._window(
                name, entry.get(role ~ '_start'), entry.get(role ~ '_end'), where ~ ', ' ~ role
            ) %}
            {% if roles and (not window.start or window.start.first <= roles[-1].end.last) %}
                {% do panelscale._refuse(
                    where ~ ': ' ~ role ~ '_start must be after ' ~ roles[-1].role ~ '_end (' ~ roles[-1].end.text
                    ~ '), or a model would be judged on rows that shaped it.'
                ) %}
            {% endif %}
            {% do roles.append(dict(window, role=role)) %}
        {% endfor %}
        {% do folds.append({'fold': name, 'start': roles[0].start, 'end': roles[0].end, 'roles': roles}) %}
    {% endfor %}
    {{ return(folds) }}
{% endmacro %}


{% macro _window(fold, start, end, where) %}
    {% set window = {
        'fold': fold,
        'start': none if start is none else panelscale._bound(start, where ~ ' start'),
        'end': panelscale._bound(end, where ~ ' end'),
    } %}
    {% if window.start and window.start.first > window.end.last %}
        {% do panelscale._refuse(where ~ ' starts (' ~ start ~ ') after it ends (' ~ end ~ ').') %}
    {% endif %}
    {{ return(window) }}
{% endmacro %}


{# A day, or a moment, as {text, first, last}. A day lasts until midnight, so it holds all its minute bars. #}
{% macro _bound(value, where) %}
    {% set problem = where ~ ' is "' ~ value
        ~ '", but must be a day such as 2025-03-31, or a time such as 2025-03-31 14:30.' %}
    {% set parts = modules.re.fullmatch(
        '(\\d{4})(?:[-/](\\d\\d?)[-/](\\d\\d?)|(\\d\\d)(\\d\\d))(?:[ T](\\d\\d?):(\\d\\d)(?::(\\d\\d))?)?',
            value | string
    ) %}
    {% if not parts %}
        {% do panelscale._refuse(problem) %}
    {% endif %}
    {% set moment = try_or_compiler_error(
        problem, modules.datetime.datetime, *(parts.groups() | select | map('int'))
    ) %}
    {% set first = moment | string %}
    {{ return({
        'text': first if parts[6] else first[:10],
        'first': first,
        'last': first if parts[6] else first[:10] ~ ' 23:59:59.999999',
    }) }}
{% endmacro %}
