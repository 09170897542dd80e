severity: error
blames: key
template-fault: true
summary: A field that Kubernetes does not know
explanation: |
  Field names are case-sensitive. kubectl refuses an unknown one, and a lenient client drops it:
  `Key: gpu` with `operator: Exists` then tolerates everything. This also finds near misses of
  `tolerations` and `taints` in built-in kinds.

  In values files and unknown custom resources the fields are up to their owner, so there it is a
  warning.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: spot, effect: NoExecute, tolerationsSeconds: 60}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: spot, effect: NoExecute, tolerationSeconds: 60}
