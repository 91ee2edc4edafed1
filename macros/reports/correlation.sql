{# Pearson's r, NULL at zero spread. Both columns must be valid on the same rows. #}
{% macro _correlation(x, y) %}
    {{ return(
        'covar_pop(' ~ x ~ ', ' ~ y ~ ') / nullif(stddev_pop(' ~ x ~ ') * stddev_pop(' ~ y ~ '), 0)'
    ) }}
{% endmacro %}
