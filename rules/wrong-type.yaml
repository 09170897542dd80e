severity: error
blames: type
template-fault: true
summary: A list, an entry or a field of the wrong type
explanation: |
  kubectl reads YAML 1.1, where `yes`, `on`, `n`, `089` and `1e3` are booleans and numbers. A key or
  a value must be a string, `tolerationSeconds` a whole number, an entry a map and `tolerations` a
  list. In Terraform, AKS's `node_taints` must be a list of strings.

  Quoting a value and unquoting the seconds are safe fixes.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: spot, value: true}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: spot, value: "true"}
