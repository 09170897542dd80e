severity: error
template-fault: true
summary: "A value beside `operator: Exists`"
explanation: |
  `Exists` matches any value, so the API server refuses one beside it. Removing the value is an
  unsafe fix, since `Equal` may have been meant.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, operator: Exists, value: gpu}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, operator: Equal, value: gpu}
