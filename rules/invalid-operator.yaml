severity: error
summary: An operator other than `Equal` or `Exists`
explanation: |
  A toleration's operator is `Equal`, which is the default, or `Exists`. `Gt` and `Lt` are refused
  unless the cluster has the feature gate `TaintTolerationComparisonOperators`; tell taintlint with
  `--feature-gate`.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, operator: Exist}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, operator: Exists}
