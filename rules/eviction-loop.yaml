severity: warning
needs: cluster
summary: A timer on a taint that never goes away
explanation: |
  The scheduler ignores `tolerationSeconds`. On a node whose `NoExecute` taint is lasting, the pod
  is evicted when its time is up, and its replacement may land there again, for ever.
bad: |
  apiVersion: v1
  kind: Node
  metadata: {name: a}
  spec:
    taints:
      - {key: reserved, effect: NoExecute}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api}
  spec:
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec:
        containers: [{name: app, image: app}]
        tolerations:
          - {key: reserved, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
good: |
  apiVersion: v1
  kind: Node
  metadata: {name: a}
  spec:
    taints:
      - {key: reserved, effect: NoExecute}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api}
  spec:
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec:
        containers: [{name: app, image: app}]
        tolerations:
          - {key: reserved, operator: Exists, effect: NoExecute}
