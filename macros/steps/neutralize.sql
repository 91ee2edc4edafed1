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
    {% do needs.update(panelscale._weight_needs(options.weight)) %}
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
    {% set inputs = ['x_given'] if exposures else [] %}
    {% for column in options.log + options.linear %}
        {% do inputs.append(panelscale._named('number', column)) %}
    {% endfor %}
    {{ return(dict(panelscale._without_noise(inputs), **{
        'summary': 'the residual of a least-squares fit on the exposures',
        'scopes': [],
        'needs': needs,
        'row_terms': logarithms,
        'stages': stages,
        'is_sensitive': exposures | length > 1,
        'reads_given': inputs != [],
        'problem': 'name something to neutralize, as in {neutralize: {industry: industry, log: [market_cap]}}.'
            if not exposures and not industry else none,
    })) }}
{% endmacro %}


{# The residual y, or 0 where it is only rounding, which a z-score or a rank would blow up. A date's residuals are
   that if they are tiny beside its values: in most rows too, as one outlier makes all else look tiny. Where one of the
   `inputs` has the digits of a float32, far more is rounding. #}
{% macro _without_noise(inputs) %}
    {% set statistics = {
        'y_left': 'max(abs(y))',
        'y_least': 'min(y_given)',
        'y_greatest': 'max(y_given)',
        'share_tiny': 'avg(case when y_given <> 0 then cast(abs(y) <= 1e-5 * abs(y_given) as int) end)',
    } %}
    {% set is_short = [] %}
    {% for sql in inputs %}
        {% set name = 'sample_' ~ loop.index %}
        {% do statistics.update({name: 'max(' ~ sql ~ ')'}) %}
        {% do is_short.append("{0} in (try_cast({0} as float), cast(printf('%.8e', {0}) as double))".format(name)) %}
    {% endfor %}
    {% set branches = [
        'share_tiny <= 0.5 then false',
        panelscale._is_rounding('y_left', 'greatest(-y_least, y_greatest)') ~ ' then true',
        is_short and 'y_left <= 1e-5 * (y_greatest - y_least) then ' ~ is_short | join('\n        or '),
    ] | select %}
    {{ return({
        'statistics': statistics,
        'derived': {'is_noise': 'case\n    when ' ~ branches | join('\n    when ') ~ '\nend'},
        'formula': 'case when is_noise or ' ~ panelscale._is_zero('y', 'y_given') ~ ' then 0 * abs(y) else y end',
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


{# Where an industry's values are all equal, the mean is that value, however their sum rounds. #}
{% macro _within_industry(names, industry, weight) %}
    {% set total = 'sum(case when y_given is not null then ' ~ weight ~ ' end)' if weight else 'count(y_given)' %}
    {% set statistics, means, demeaned = {'total_weight': total}, {}, {} %}
    {% for name in names %}
        {% do statistics.update({
            name ~ '_total': 'sum(' ~ (weight ~ ' * ' if weight) ~ name ~ '_given)',
            name ~ '_low': 'min(' ~ name ~ '_given)',
            name ~ '_high': 'max(' ~ name ~ '_given)',
        }) %}
        {% do means.update({
            name ~ '_mean': 'least(greatest({0}_total / total_weight, {0}_low), {0}_high)'.format(name)
        }) %}
        {% do demeaned.update({name: '{0}_given - {0}_mean'.format(name)}) %}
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
