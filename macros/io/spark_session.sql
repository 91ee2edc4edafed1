{% macro _spark_setting(name) %}
    {{ return(run_query('set ' ~ name)[0][1]) }}
{% endmacro %}


{# Settings that would change the numbers or the columns. A user's own profile may lack them. #}
{% macro _refuse_spark_settings() %}
    {% set missing = [] %}
    {% for name, value in {
        'spark.sql.session.timeZone': 'UTC',
        'spark.sql.parquet.outputTimestampType': 'TIMESTAMP_MICROS',
        'spark.sql.sources.partitionColumnTypeInference.enabled': 'false',
        'spark.sql.variable.substitute': 'false',
    }.items() if panelscale._spark_setting(name) != value %}
        {% do missing.append(name ~ ': "' ~ value ~ '"') %}
    {% endfor %}
    {% if missing %}
        {% do panelscale._refuse('Add these to the server_side_parameters of your target: ' ~ missing | join(', ')) %}
    {% endif %}
{% endmacro %}


{# profiles.yml gives each build a scratch folder named after it. Any other warehouse is the user's, and stays. #}
{% macro _spark_clear_scratch() %}
    {% set warehouse = panelscale._spark_setting('spark.sql.warehouse.dir') %}
    {% do panelscale._spark_remove(warehouse) if warehouse.endswith('/' ~ invocation_id) %}
{% endmacro %}
