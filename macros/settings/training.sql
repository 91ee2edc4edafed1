{% macro _training_windows(panel) %}
    {{ return({'windows': [], 'folds': []}) }}
{% endmacro %}
