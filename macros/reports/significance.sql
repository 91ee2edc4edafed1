{# Whether the mean over dates of `column` is more than noise, for each group of `keys`, which include the label:
   t, p_value, q_value among the groups of a `family`, and untested_because.

   The variance is the equal-weighted cosine estimate (Lazarus, Lewis, Stock and Watson, 2018). With k cosines the ratio
   follows Student's t with k degrees of freedom, however short the sample. Overlapping labels damp the quicker cosines,
   so there are two for every three horizons at most. `damping` is the share of variance that they still lose, by their
   speed and at the sample's ends, for a factor that never moves. It is made up for, which errs on the safe side for
   one that does. #}
{% macro _tested_means(daily, column, keys, family) -%}
{%- set listed, normal = keys | join(', '), panelscale._normal_quantile() -%}
with

samples as (
    select
        {{ listed }},
        any_value(horizon) as horizon,
        count({{ column }}) as dates,
        avg({{ column }}) as mean,
        cast(least(2 * dates // (3 * any_value(horizon)), floor(0.4 * pow(dates, 2 / 3))) as int) as freedom
    from {{ daily }}
    inner join {{ panelscale._indent(panelscale._bracketed(panelscale._horizons())) }} using (label)
    group by {{ listed }}
),

cosines as (
    select {{ listed }}, sum(x * cos(pi() * j * (place - 0.5) / dates)) as total
    from (
        select {{ listed }}, x, place, dates, unnest(range(1, freedom + 1)) as j
        from (
            select *, {{ column }} as x, row_number() over (partition by {{ listed }} order by trade_date) as place
            from {{ daily }}
            where x is not null
        )
        inner join samples using ({{ listed }})
    )
    group by {{ listed }}, j
),

ratios as (
    select
        *,
        (pow(horizon, 2) - 1) * (pow(pi() * freedom / (6 * dates), 2) + 1 / (3 * horizon * dates)) as damping,
        spread / dates / sqrt(1 - least(damping, 0.5)) as error,
        case
            when horizon is null then 'the horizon of the label is unknown'
            when freedom = 0 or dates < 3 * horizon
                then format('{} dates are too few for a horizon of {}', dates, horizon)
            when error < 1e-12 then 'it is the same on every date'
        end as untested_because,
        if(untested_because is null, mean / error, null) as ratio
    from samples
    left join (
        select {{ listed }}, sqrt(2 * avg(total * total)) as spread from cosines group by {{ listed }}
    ) using ({{ listed }})
),

chances as (
    select
        *,
        {{ panelscale._indent(panelscale._student_tails('ratio', 'freedom'), 8) }} as p_value,
        greatest(p_value / 2, 1e-300) as p,
        {{ panelscale._indent(normal.terms[0].t, 8) }} as t
    from ratios
),

-- Benjamini and Hochberg's step-up rule.
ranked as (
    select *, p_value * count(p_value) over family / count(*) over (family order by p_value) as rate
    from chances
    window family as (partition by {{ family | join(', ') }})
)

select
    {{ listed }},
    -- The normal deviate with the same tails, so that 1.96 means 5%.
    sign(ratio) * abs({{ panelscale._indent(normal.formula) }}) as t,
    p_value,
    if(p_value is null, null, min(rate) over (partition by {{ family | join(', ') }} order by p_value desc)) as q_value,
    untested_because
from ranked
{%- endmacro %}


{# SQL for the chance that Student's t lies further from 0 than `t`. That is an incomplete beta function, whose series
   is summed from the end where it converges. #}
{% macro _student_tails(t, freedom) %}
    {% set half, square = '(' ~ freedom ~ ' / 2)', 'pow(' ~ t ~ ', 2)' %}
    {% set series %}list_sum(list_transform(range(100 + 2 * {{ freedom }}), lambda k: exp(
        (k + {a}) * ln({x}) + {b} * ln({y}) + lgamma({a} + {b} + k) - lgamma({a} + k + 1) - lgamma({b})
    ))){% endset %}
    {% set whole = ' / (' ~ freedom ~ ' + ' ~ square ~ ')' %}
    {% set far, near = freedom ~ whole, square ~ whole %}
    {{ return(
        'case\n    when ' ~ square ~ ' > least(' ~ freedom ~ ', 25) then ' ~ series.format(a=half, b=0.5, x=far, y=near)
        ~ '\n    when ' ~ square ~ ' > 0 then 1 - ' ~ series.format(a=0.5, b=half, x=near, y=far)
        ~ '\n    when ' ~ square ~ ' = 0 then 1\nend'
    ) }}
{% endmacro %}
