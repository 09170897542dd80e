severity: error
summary: A value that is not a label value
explanation: |
  A value is empty, or has up to 63 letters, digits, `-`, `_` or `.`, with a letter or a digit at
  each end. For `Gt` and `Lt` it is an integer in quotes. The API server blames this fault on the
  operator.

  Some custom resources require more of a taint: a `value`, or Cluster API's `propagation`.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: team, value: data/ml}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: team, value: data-ml}
