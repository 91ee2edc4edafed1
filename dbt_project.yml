name: panelscale
version: "0.2.0"
profile: panelscale
require-dbt-version: [">=1.12.0", "<1.13.0"]

clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

# Put your panel_* settings here under `vars:`, or pass them with --vars.
# docs/settings.md lists them all.

on-run-start: "{{ panelscale._start_run() }}"
on-run-end: "{{ panelscale._end_run(results) }}"
