{# Refuses a column in use whose name, or whose numbers, could be read in two ways. #}
{% macro _refuse_ambiguous_columns(source, roles) %}
    {% set texts = {} %}
    {% for name, kind in source.columns.items() if name in roles or name in [source.symbol, source.date] %}
        {% if (name | lower).split() | join in source.get('repeated_names', []) %}
            {% do panelscale._refuse(
                panelscale._the_column(name, source) ~ 'has a namesake, in the same or another letter case.'
                ~ ' Rename the one that is not meant.'
            ) %}
        {% elif roles.get(name) == 'number' and panelscale._is_text_number(kind) %}
            {% do texts.update({name: panelscale._number_text(panelscale._quote(name), source)}) %}
        {% endif %}
    {% endfor %}
    {% if texts and source.get('decimal_separator') != '.' and source.get('thousands') != '.' %}
        {% do panelscale._refuse_unproven_thousands(source, texts) %}
    {% endif %}
{% endmacro %}


{# 1,234 is a thousand times more in New York than in Paris. A number such as 1,234,567 or 1,234.5 settles it. #}
{% macro _refuse_unproven_thousands(source, texts) %}
    {% set matches, proofs, doubts = panelscale._dialect().matches, [], [] %}
    {% for name, text in texts.items() %}
        {% set has_comma = text ~ " like '%,%' and " %}
        {% do proofs.append(has_comma ~ matches.format(text, "'[0-9],[0-9]{2,3}[,.][0-9]'")) %}
        {% do doubts.append(
            'min(case when ' ~ has_comma ~ matches.format(text, "'^[^0-9.,]*[1-9][0-9]?[0-9]?,[0-9]{3}[^0-9.,]*$'")
            ~ ' then cast(' ~ panelscale._quote(name) ~ ' as string) end)'
        ) %}
    {% endfor %}
    {% set found = run_query(
        'select count_if(' ~ proofs | join(' or ') ~ '), ' ~ doubts | join(', ')
        ~ ' from (select * from ' ~ source.relation ~ ') as saved'
    )[0] | list %}
    {% for name, value in zip(texts, found[1:]) if value and not found[0] %}
        {% do panelscale._refuse(
            panelscale._the_column(name, source) ~ 'has "' ~ value ~ '", which could mean two numbers: that mark may'
            ~ ' stand between thousands or before decimals. Save the column as numbers, or for a CSV say which, as in'
            ~ ' panel_csv_options: {thousands: ","} or {decimal_separator: ",", thousands: "."}.'
        ) %}
    {% endfor %}
{% endmacro %}
