severity: error
template-fault: true
summary: "A toleration with neither a key nor `operator: Exists`"
explanation: |
  A toleration without a key matches every key, and the API server wants that spelt out with
  `operator: Exists`. An empty or null entry is refused for the same reason.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {value: gpu, effect: NoSchedule}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
