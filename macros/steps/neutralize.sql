{# Least squares without a matrix. Subtracting industry means takes out the industry dummies and the
   intercept (Frisch-Waugh); the numeric exposures are then projected out one by one (Gram-Schmidt). #}
{% macro _step__neutralize(step) %}
    {% set options = panelscale._options(step, {
        'industry': {'kind': 'group'},
        'log': {'kind': 'columns', 'default': []},
        'linear': {'kind': 'columns', 'default': []},
        'weight': {'kind': 'column'},
    }) %}
    {% set exposures = {} %}
    {% for kind in ['log', 'linear'] %}
        {% for _ in options[kind] %}
            {% set column = '{' ~ kind ~ loop.index ~ '}' %}
            {% set sql = panelscale._step__log(step).formula.format(x=column) if kind == 'log' else column %}
            {% do exposures.update({'e' ~ (exposures | length + 1): sql}) %}
        {% endfor %}
    {% endfor %}
    {% if not exposures and not options.industry %}
        {% do panelscale._refuse(
            step.where ~ ' needs something to neutralize: {neutralize: {industry: industry, log: [market_cap]}}.'
        ) %}
    {% endif %}

    {% set weight = '{weight} * ' if options.weight else '' %}
    {% set stages = [
        panelscale._valid_regression_rows(options, exposures), panelscale._within_industry(options, exposures, weight)
    ] %}
    {% for name in exposures %}
        {% do stages.append(panelscale._project_out(name, (exposures | list)[loop.index:] + ['y'], weight)) %}
    {% endfor %}
    {{ return({
        'summary': 'the residual of a least-squares fit on the exposures',
        'scopes': [],
        'prepare': stages,
        'statistics': {'left': 'max(abs({y})){over}', 'size': 'max(abs({y_given})){over}'},
        'formula': 'case when ' ~ panelscale._is_rounding('{left}', '{size}') ~ ' then 0 * abs({y}) else {y} end',
    }) }}
{% endmacro %}


{# Sums over thousands of rows round more than the single values that the zero-spread rule is made for. #}
{% macro _is_rounding(left, size) %}
    {{ return(panelscale._is_zero(left, size, '1e-12')) }}
{% endmacro %}


{# Each feature is fitted on the rows where it and all exposures are valid. #}
{% macro _valid_regression_rows(options, exposures) %}
    {% set conditions = ['{industry} is not null' if options.industry, '{weight} > 0' if options.weight] | select
        | list %}
    {% set masked = {} %}
    {% for name, sql in exposures.items() %}
        {% do conditions.append(sql ~ ' is not null') %}
        {% do masked.update({name ~ '_given': 'case when {y_given} is not null then ' ~ sql ~ ' end'}) %}
    {% endfor %}
    {{ return({
        'layers': [{'y_given': 'case when ' ~ conditions | join(' and ') ~ ' then {x} end'}, masked] | select | list
    }) }}
{% endmacro %}


{% macro _within_industry(options, exposures, weight) %}
    {% set statistics, demeaned = {'members': 'count({y_given}){over}'}, {} %}
    {% for name in exposures | list + ['y'] %}
        {% set given = '{' ~ name ~ '_given}' %}
        {% set weighted = 'sum({weight} * ' ~ given
            ~ '){over} / sum(case when {y_given} is not null then {weight} end){over}' %}
        {% do statistics.update({name ~ '_mean': weighted if weight else 'avg(' ~ given ~ '){over}'}) %}
        {% do demeaned.update({
            name: 'case when {members} = 1 then 0 * abs(' ~ given ~ ') else ' ~ given ~ ' - {' ~ name ~ '_mean} end',
        }) %}
    {% endfor %}
    {{ return({'by': 'industry' if options.industry, 'passes': [{'statistics': statistics}], 'layers': [demeaned]}) }}
{% endmacro %}


{# An exposure with only rounding left is constant or collinear, and has nothing more to take out. #}
{% macro _project_out(exposure, targets, weight) %}
    {% set e = '{' ~ exposure ~ '}' %}
    {% set is_spent = panelscale._is_rounding(
        'max(abs(' ~ e ~ ')){over}', 'max(abs({' ~ exposure ~ '_given})){over}'
    ) %}
    {% set statistics, residuals = {}, {} %}
    {% for name in targets %}
        {% do statistics.update({
            name ~ '_slope': 'case\n    when ' ~ is_spent ~ ' then 0e0\n    else sum(' ~ weight ~ e ~ ' * {' ~ name
                ~ '}){over}'
                ~ ' / sum(' ~ weight ~ e ~ ' * ' ~ e ~ '){over}\nend',
        }) %}
        {% do residuals.update({name: '{' ~ name ~ '} - {' ~ name ~ '_slope} * ' ~ e}) %}
    {% endfor %}
    {{ return({'passes': [{'statistics': statistics}], 'layers': [residuals]}) }}
{% endmacro %}
