- id: taintlint
  name: taintlint
  description: Check Kubernetes taints and tolerations.
  entry: taintlint check
  language: rust
  files: (?i)\.(ya?ml|json|gotmpl|tpl|tftpl|tf|tofu|tfvars)$
  # taintlint shares the files between threads by itself, and prints one summary.
  require_serial: true

- id: taintlint-fix
  name: taintlint --fix
  description: Apply taintlint's safe fixes, and report what is left.
  entry: taintlint check --fix
  language: rust
  files: (?i)\.(ya?ml|json|gotmpl|tpl|tftpl|tf|tofu|tfvars)$
  require_serial: true
