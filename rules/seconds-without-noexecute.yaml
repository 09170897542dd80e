severity: error
summary: "`tolerationSeconds` with an effect other than `NoExecute`"
explanation: |
  `tolerationSeconds` says how long a pod may stay once its node is tainted, and only `NoExecute`
  evicts. The API reference says that the field is ignored otherwise, but the server refuses it,
  also when the effect is left out.

  Removing the field is an unsafe fix.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule, tolerationSeconds: 60}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoExecute, tolerationSeconds: 60}
