- id: secbench-lint
  name: secbench lint
  description: Check security overlays, and those whose episode, taxonomy or configuration changes.
  entry: secbench lint --pre-commit
  language: node
  files: (?i)\.json[cl]?$
  # Links as well as files.
  types: []
  # pre-commit passes no deleted file, yet deleting an episode breaks its overlays.
  always_run: true
  require_serial: true
