version: 2

seeds:
  - name: worked_examples
    description: One row per value of a small example whose scaled result was worked out from the formula.
    config:
      enabled: "{{ project_name == 'panelscale' }}"
      column_types: {x: double, expected: double}
    columns:
      - {name: example, description: The example. Its rows form one cross-section.}
      - {name: step, description: The step that it illustrates.}
      - {name: x, description: The input.}
      - {name: expected, description: "The result, to eight decimals."}
