{% macro _options__neutralize() %}
    {{ return({
        'industry': {'kind': 'group'},
        'log': {'kind': 'columns', 'default': []},
        'linear': {'kind': 'columns', 'default': []},
        'weight': {'kind': 'column'},
    }) }}
{% endmacro %}


{# Least squares without a matrix. Subtracting industry means takes out the industry dummies and the
   intercept (Frisch-Waugh); the numeric exposures are then projected out one by one (Gram-Schmidt). #}
{% macro _step__neutralize(options) %}
    {% set exposures, logarithms = {}, {} %}
    {% for column in options.log %}
        {% do logarithms.update({panelscale._named('log', column): panelscale._ln(panelscale._quote(column))}) %}
        {% do exposures.update({'e' ~ loop.index: panelscale._named('log', column)}) %}
    {% endfor %}
    {% for column in options.linear %}
        {% do exposures.update({'e' ~ (exposures | length + 1): panelscale._named('number', column)}) %}
    {% endfor %}
    {% set industry = options.industry and panelscale._named('group', options.industry) %}
    {% set weight = options.weight and panelscale._named('number', options.weight) %}

    {% set needs = {} %}
    {% do needs.update({industry ~ ' is not null': options.industry}) if industry %}
    {% do needs.update({weight ~ ' > 0': 'a positive ' ~ options.weight}) if weight %}
    {% for sql, column in zip(exposures.values(), options.log + options.linear) %}
        {% do needs.update({sql ~ ' is not null': ('a positive ' if loop.index <= options.log | length) ~ column}) %}
    {% endfor %}

    {% set names = exposures | list + ['y'] %}
    {% set stages = [
        panelscale._valid_regression_rows(exposures, needs),
        panelscale._within_industry(names, industry, weight),
    ] %}
    {% for name in exposures %}
        {% do stages.append(panelscale._project_out(name, names[loop.index:], weight)) %}
    {% endfor %}
    {{ return({
        'summary': 'the residual of a least-squares fit on the exposures',
        'scopes': [],
        'needs': needs,
        'row_terms': logarithms,
        'stages': stages,
        'is_sensitive': exposures | length > 1,
        'statistics': {'y_left': 'max(abs(y))', 'y_size': 'max(abs(y_given))'},
        'formula': 'case when ' ~ panelscale._is_rounding('y_left', 'y_size') ~ ' then 0 * abs(y) else y end',
        'problem': 'name something to neutralize, as in {neutralize: {industry: industry, log: [market_cap]}}.'
            if not exposures and not industry else none,
    }) }}
{% endmacro %}


{# Sums over thousands of rows round more than the single values that the zero-spread rule is made for. #}
{% macro _is_rounding(left, size) %}
    {{ return(panelscale._is_zero(left, size, '1e-12')) }}
{% endmacro %}


{# Each feature is fitted on the rows where it and all exposures are valid. #}
{% macro _valid_regression_rows(exposures, conditions) %}
    {% set masked = {} %}
    {% for name, sql in exposures.items() %}
        {% do masked.update({name ~ '_given': 'case when y_given is not null then ' ~ sql ~ ' end'}) %}
    {% endfor %}
    {{ return({
        'terms': [{'y_given': 'case\n    when ' ~ conditions | join('\n        and ') ~ ' then x\nend'}, masked]
    }) }}
{% endmacro %}


{% macro _within_industry(names, industry, weight) %}
    {% set total = 'sum(case when y_given is not null then ' ~ weight ~ ' end)' if weight else 'count(y_given)' %}
    {% set statistics, means, demeaned = {'members': 'count(y_given)', 'total_weight': total}, {}, {} %}
    {% for name in names %}
        {% do statistics.update({name ~ '_total': 'sum(' ~ (weight ~ ' * ' if weight) ~ name ~ '_given)'}) %}
        {% do means.update({name ~ '_mean': name ~ '_total / total_weight'}) %}
        {% do demeaned.update({
            name: 'case when members = 1 then 0 * abs({0}_given) else {0}_given - {0}_mean end'.format(name)
        }) %}
    {% endfor %}
    {{ return({'by': industry, 'statistics': statistics, 'derived': means, 'terms': [demeaned]}) }}
{% endmacro %}


{# An exposure with only rounding left is constant or collinear, and has nothing more to take out. #}
{% macro _project_out(e, targets, weight) %}
    {% set weighted = (weight ~ ' * ' if weight) ~ e %}
    {% set statistics = {
        e ~ '_left': 'max(abs(' ~ e ~ '))',
        e ~ '_size': 'max(abs(' ~ e ~ '_given))',
        e ~ '_squares': 'sum(' ~ weighted ~ ' * ' ~ e ~ ')',
    } %}
    {% set is_spent = panelscale._is_rounding(e ~ '_left', e ~ '_size') %}
    {% set slopes, residuals = {}, {} %}
    {% for name in targets %}
        {% set products, slope = name ~ '_times_' ~ e, name ~ '_on_' ~ e %}
        {% do statistics.update({products: 'sum(' ~ weighted ~ ' * ' ~ name ~ ')'}) %}
        {% do slopes.update({slope: 'case when {} then 0e0 else {} / {}_squares end'.format(is_spent, products, e)}) %}
        {% do residuals.update({name: name ~ ' - ' ~ slope ~ ' * ' ~ e}) %}
    {% endfor %}
    {{ return({
        'statistics': statistics, 'derived': slopes, 'terms': [residuals], 'replaces': [e, e ~ '_given'] + targets
    }) }}
{% endmacro %}
