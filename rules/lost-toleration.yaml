severity: warning
needs: diff
precedence: 20
summary: A workload stops tolerating a taint
explanation: |
  After the change, its pods cannot be placed on nodes with that taint, and a `NoExecute` taint
  evicts them. With known nodes, the finding names those that it loses.

  It is no loss if the taint leaves the known pools with the same change, or if all the cluster's
  pools are known and none has it. If the cluster may have other pools, or the workload has moved to
  others, the finding is an `info`.
before: |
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
          - {key: dedicated, value: gpu, effect: NoSchedule}
bad: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api}
  spec:
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec:
        containers: [{name: app, image: app}]
good: |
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
          - {key: dedicated, operator: Exists}
