severity: warning
needs: cluster
summary: A DaemonSet gets pods on a known virtual node
explanation: |
  Fargate and virtual-kubelet nodes cannot run DaemonSet pods. One that tolerates their taint gets
  pods there that never start, and its rollouts never end.
bad: |
  apiVersion: v1
  kind: Node
  metadata: {name: fargate-1, labels: {eks.amazonaws.com/compute-type: fargate}}
  spec:
    taints:
      - {key: eks.amazonaws.com/compute-type, value: fargate, effect: NoSchedule}
  ---
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: logs}
  spec:
    selector: {matchLabels: {app: logs}}
    template:
      metadata: {labels: {app: logs}}
      spec:
        containers: [{name: app, image: app}]
        tolerations:
          - {operator: Exists}
good: |
  apiVersion: v1
  kind: Node
  metadata: {name: fargate-1, labels: {eks.amazonaws.com/compute-type: fargate}}
  spec:
    taints:
      - {key: eks.amazonaws.com/compute-type, value: fargate, effect: NoSchedule}
  ---
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: logs}
  spec:
    selector: {matchLabels: {app: logs}}
    template:
      metadata: {labels: {app: logs}}
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
        containers: [{name: app, image: app}]
        tolerations:
          - {operator: Exists}
