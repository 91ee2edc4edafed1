{# The standard normal quantile of p, by Wichura's algorithm AS 241 (Applied Statistics 37, 1988).
   Its third range starts at p = 1.4e-11, past the rank of any panel, and is left out. #}
{% macro _normal_quantile() %}
    {% set central = panelscale._ratio_of_polynomials(
        [
            2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987,
            13731.69376550946, 1971.5909503065513, 133.14166789178438, 3.3871328727963665,
        ], [
            5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597,
            5394.196021424751, 687.1870074920579, 42.31333070160091, 1.0,
        ]
    ) %}
    {% set tail = panelscale._ratio_of_polynomials(
        [
            0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684,
            3.6478483247632045, 5.769497221460691, 4.630337846156546, 1.4234371107496835,
        ], [
            1.0507500716444169e-09, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008,
            0.6897673349851, 1.6763848301838038, 2.053191626637759, 1.0,
        ]
    ) %}
    {% set is_central = 'abs(p - 0.5) <= 0.425' %}
    {{ return({
        'terms': [{
            't': 'case\n    when ' ~ is_central ~ ' then 0.180625 - (p - 0.5) * (p - 0.5)'
                ~ '\n    else sqrt(-ln(least(p, 1 - p))) - 1.6\nend',
        }],
        'formula': 'case\n    when ' ~ is_central ~ '\n        then (p - 0.5) * ' ~ central
            ~ '\n    else sign(p - 0.5) * ' ~ tail ~ '\nend',
    }) }}
{% endmacro %}


{# Polynomials in t. Coefficients run from the highest power down. #}
{% macro _ratio_of_polynomials(numerator, denominator) %}
    {% set polynomials = [] %}
    {% for coefficients in [numerator, denominator] %}
        {% set horner = namespace(sql=panelscale._double(coefficients[0])) %}
        {% for coefficient in coefficients[1:] %}
            {% set gap = '\n            ' if loop.index % 3 == 0 else ' ' %}
            {% set horner.sql = '(' ~ horner.sql ~ gap ~ '* t + ' ~ panelscale._double(coefficient) ~ ')' %}
        {% endfor %}
        {% do polynomials.append(horner.sql) %}
    {% endfor %}
    {{ return(polynomials | join('\n            / ')) }}
{% endmacro %}
