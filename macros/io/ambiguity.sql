{# Refuses a column in use whose name, or whose numbers, could be read in two ways. #}
{% macro _refuse_ambiguous_columns(source, roles) %}
    {% set texts = {} %}
    {% for name, kind in source.columns.items() if name in roles or name in [source.symbol, source.date] %}
        {% if source.get('repeated_names') and panelscale._folded(name) in source.repeated_names %}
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
        ~ ' from (select * from ' ~ panelscale._saved_keys(source) ~ ') as saved'
    )[0] | list %}
    {% for name, value in zip(texts, found[1:]) if value and not found[0] %}
        {% do panelscale._refuse(
            panelscale._the_column(name, source) ~ 'has "' ~ value ~ '", which could mean two numbers: that mark may'
            ~ ' stand between thousands or before decimals. Save the column as numbers, or for a CSV say which, as in'
            ~ ' panel_csv_options: {thousands: ","} or {decimal_separator: ",", thousands: "."}.'
        ) %}
    {% endfor %}
{% endmacro %}


{# 1 and 000001 are one stock whose zeros a spreadsheet dropped, unless they share a date. #}
{% macro _refuse_lost_zeros(panel, rows) %}
    {% if panel.columns[panel.source.symbol] != 'text' %}
        {{ return('') }}
    {% endif %}
    {% set symbols = '(select distinct ' ~ panel.symbol ~ ' as symbol from ' ~ rows ~ ')' %}
    {% set twins = run_query(
        'select min(symbol), max(symbol) from ' ~ symbols ~ ' as symbols where '
        ~ panelscale._dialect().matches.format('symbol', "'^[0-9]{1,18}$'")
        ~ " group by try_cast(symbol as bigint) having min(symbol) like '0%' and max(symbol) not like '0%'"
        ~ ' order by 1 limit 1'
    ) %}
    {% for padded, bare in twins if not run_query(
        'select 1 from ' ~ rows ~ ' where ' ~ panel.symbol ~ " in ('" ~ padded ~ "', '" ~ bare ~ "') group by "
        ~ panel.date ~ ' having count(*) > 1 limit 1'
    ) %}
        {% do panelscale._refuse(
            panelscale._the_column(panel.source.symbol, panel.source) ~ 'has "' ~ padded ~ '" on some dates and "'
            ~ bare ~ '" on others, which would be two stocks. Give each symbol its leading zeros.'
        ) %}
    {% endfor %}
{% endmacro %}


{# They stay apart, as codes such as A and a may well differ. #}
{% macro _warn_of_similar_groups(panel, rows) %}
    {% set letters = 'abcdefghijklmnopqrstuvwxyz0123456789' %}
    {% set full_width = 'ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ０１２３４５６７８９' %}
    {% for name in panel.steps | sum(attribute='groups', start=[]) | unique
        if panel.columns[name] == 'text' and name not in panel.added %}
        {% set source = rows if name in panel.source.columns
            else panelscale._bracketed(panelscale._typed_side(panel, panelscale._holder(panel, name))) %}
        {% set alike = run_query(
            "select concat_ws('\", \"', min(label), max(label)) from (select distinct " ~ panelscale._quote(name)
            ~ ' as label from ' ~ source ~ ") as labels group by translate(lower(label), '" ~ full_width ~ " .', '"
            ~ letters ~ "') having count(*) > 1 and max(length(label)) > 2 order by 1 limit 1"
        ) %}
        {% do log(
            'panelscale: "' ~ alike[0][0] ~ '" are separate groups of "' ~ name ~ '".'
            ~ ' If they are one, spell them alike.', true
        ) if alike %}
    {% endfor %}
{% endmacro %}
