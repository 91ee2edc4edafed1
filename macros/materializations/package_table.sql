{# The table of a Python model that calls the package panelscale/. The package lies in this project's folder,
   so one that was installed by `dbt deps` needs no pip install. #}
{% materialization package_table, adapter='duckdb', supported_languages=['python'] %}
    {% set relation = this.incorporate(type='table') %}
    {% set code -%}
import sys
sys.path.insert(0, {{ '%r' % panelscale._project_folder() }})
from panelscale.inside_dbt import reporting_to_dbt

{{ compiled_code }}

model = reporting_to_dbt(model)
    {%- endset %}

    {# Python writes through a cursor of its own, which sees only a committed drop. #}
    {% do drop_relation_if_exists(load_cached_relation(this)) %}
    {{ run_hooks(pre_hooks) }}
    {% call statement('main', language='python') -%}
        {{ create_table_as(false, relation, code, 'python') }}
    {%- endcall %}
    {{ run_hooks(post_hooks) }}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
