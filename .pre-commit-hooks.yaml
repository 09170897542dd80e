- id: taintlint
  name: taintlint
  description: Check Kubernetes taints and tolerations.
  entry: tools/run-taintlint check
  language: script
  files: (?i)\.(ya?ml|json|gotmpl|tpl|tftpl|tmpl|template|j2|jinja2?|tf|tofu|tfvars|hcl|[cm]?[jt]s|py|jsonnet|libsonnet|bicep|sh|bash|zsh|ps1|mk)$|(^|/)(GNU)?[Mm]akefile$|(^|/)[Jj]ustfile$
  # taintlint shares the files between threads by itself, and prints one summary.
  require_serial: true

- id: taintlint-fix
  name: taintlint --fix
  description: Apply taintlint's safe fixes, and report what is left.
  entry: tools/run-taintlint check --fix
  language: script
  files: (?i)\.(ya?ml|json|gotmpl|tpl|tftpl|tmpl|template|j2|jinja2?|tf|tofu|tfvars|hcl|[cm]?[jt]s|py|jsonnet|libsonnet|bicep|sh|bash|zsh|ps1|mk)$|(^|/)(GNU)?[Mm]akefile$|(^|/)[Jj]ustfile$
  require_serial: true
