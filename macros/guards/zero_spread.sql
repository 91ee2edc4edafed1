{# The zero-spread rule: a spread is zero when rounding alone could have made it. #}
{% macro _is_zero(spread, centre, tolerance='1e-14') %}
    {{ return('abs(' ~ spread ~ ') <= ' ~ tolerance ~ ' * abs(' ~ centre ~ ')') }}
{% endmacro %}


{# (x - centre) / spread. At zero spread a valid value becomes 0 and a missing one stays NULL. #}
{% macro _divide_by_spread(x, centre, spread) %}
    {{ return(
        'case\n    when ' ~ panelscale._is_zero(spread, centre) ~ '\n        then 0 * abs(' ~ x ~ ')'
        ~ '\n    else (' ~ x ~ ' - ' ~ centre ~ ') / (' ~ spread ~ ')\nend'
    ) }}
{% endmacro %}
