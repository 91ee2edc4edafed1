{# {windows, folds}. A window is {fold, start, end} and gets one set of parameters; panel_train's fold is ''.
   A fold is a window that also has test_start and test_end. #}
{% macro _training_windows(panel) %}
    {% set folds = panelscale._parse_folds(panel) %}
    {% set windows = folds %}
    {% if panelscale._is_set('panel_parameters') %}
        {% set windows = panelscale._saved_windows(panel, folds) %}
    {% elif panelscale._is_set('panel_train') %}
        {% set given = var('panel_train') %}
        {% do panelscale._refuse_unknown(given, ['start', 'end'], 'panel_train has the unknown key') %}
        {% set windows = [panelscale._window('', given.get('start'), given.get('end'), 'panel_train')] + folds %}
    {% endif %}
    {% for recipe in panel.recipes if recipe.is_fitted and not windows %}
        {% do panelscale._refuse(
            'Recipe "' ~ recipe.name
                ~ '" has fit: true, but nothing says which rows to learn from, and learning from all'
            ~ ' would be look-ahead. Set panel_train: {start: ..., end: ...}, panel_folds or panel_parameters.'
        ) %}
    {% endfor %}
    {{ return({'windows': windows, 'folds': folds}) }}
{% endmacro %}


{% macro _has_training() %}
    {{ return(panelscale._is_on() and (
        panelscale._is_set('panel_train') or panelscale._is_set('panel_folds') or panelscale._is_set('panel_parameters')
    )) }}
{% endmacro %}


{% macro _parse_folds(panel) %}
    {% set given = panelscale._var('panel_folds') %}
    {% set keys = ['name', 'train_start', 'train_end', 'test_start', 'test_end'] %}
    {% if given is none %}
        {{ return([]) }}
    {% elif given is not sequence or not given or given | reject('mapping') | list %}
        {% do panelscale._refuse('panel_folds must be a list of {' ~ keys | join(', ') ~ '}.') %}
    {% endif %}
    {% for name in panel.source.columns if name | lower in ['fold', 'role'] %}
        {% do panelscale._refuse(
            'panel_folds adds the column "' ~ name ~ '", which the input already has. Rename it.'
        ) %}
    {% endfor %}

    {% set folds = [] %}
    {% for entry in given %}
        {% set name = entry.get('name', '') | string %}
        {% set where = 'Fold "' ~ name ~ '"' %}
        {% do panelscale._refuse_unknown(entry, keys, where ~ ' has the unknown key') %}
        {% if not name or name in folds | map(attribute='fold') %}
            {% do panelscale._refuse(where ~ ': each fold needs a name of its own.') %}
        {% endif %}
        {% set fold = panelscale._window(
            name, entry.get('train_start'), entry.get('train_end'), where ~ ', training'
        ) %}
        {% set test = panelscale._window(name, entry.get('test_start'), entry.get('test_end'), where ~ ', test') %}
        {% if not test.start or test.start.first <= fold.end.last %}
            {% do panelscale._refuse(
                where ~ ': test_start must be after train_end (' ~ fold.end.text
                    ~ '), or the test rows would shape their own scaling.'
            ) %}
        {% endif %}
        {% do folds.append(dict(fold, test=test)) %}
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


{% macro _from_start(date, window) %}
    {{ return(date ~ " >= timestamp '" ~ window.start.first ~ "'" if window.start else 'true') }}
{% endmacro %}


{% macro _until_end(date, window) %}
    {{ return(date ~ " <= timestamp '" ~ window.end.last ~ "'") }}
{% endmacro %}


{% macro _within(date, window) %}
    {{ return(panelscale._from_start(date, window) ~ ' and ' ~ panelscale._until_end(date, window)) }}
{% endmacro %}


{# SQL for the fold whose parameters a row of the main output may use. That is panel_train from its start
   on, as earlier rows would see the future. With folds alone, it is the last one to end before the row. #}
{% macro _fold_in_force(panel) %}
    {% set branches = [] %}
    {% for window in panel.windows if window.fold == '' %}
        {% do branches.append(panelscale._from_start(panel.date, window) ~ " then ''") %}
    {% else %}
        {% for window in panel.windows | sort(attribute='end.last', reverse=true) %}
            {% do branches.append(
                'not ' ~ panelscale._until_end(panel.date, window) ~ ' then ' ~ panelscale._text(window.fold)
            ) %}
        {% endfor %}
    {% endfor %}
    {{ return('case when ' ~ branches | join(' when ') ~ ' end') }}
{% endmacro %}
