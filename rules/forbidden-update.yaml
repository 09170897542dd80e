severity: error
needs: diff
summary: An update that Kubernetes refuses
explanation: |
  The tolerations of a Pod may only be added to, reordered or given other seconds. Even spelling out
  an omitted `Equal` is refused, and so is adding a wildcard, which displaces the injected defaults.
  Those of a Job may change only while it is suspended and has not started.
before: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: spot, operator: Exists}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
      - {key: spot, operator: Exists}
