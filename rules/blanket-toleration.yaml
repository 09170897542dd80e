severity: warning
needs: objects
summary: A pod that defeats cordons or never fails over
explanation: |
  A toleration without a key also matches the taints by which Kubernetes moves pods. With
  `NoSchedule`, the pod returns to a node that is being drained. With `NoExecute` and no
  `tolerationSeconds`, it stays on a dead node for ever.

  DaemonSets and pods bound to one node are exempt. Tolerating those taints by name shows intent,
  and is `info`. So is a `system-` priority pod on the host's network, which has to start on a node
  in any state.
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
        tolerations:
          - {operator: Exists}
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
          - {key: CriticalAddonsOnly, operator: Exists}
          - {operator: Exists, effect: NoExecute, tolerationSeconds: 300}
