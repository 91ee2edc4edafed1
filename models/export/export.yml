version: 2

models:
  - name: draft_dataset
    config:
      enabled: &is_on "{{ project_name == 'panelscale' or var('panel_path', none) is not none or var('panel_relation', none) is not none }}"
      materialized: table
  - name: published_files
    config:
      enabled: *is_on
      materialized: table
