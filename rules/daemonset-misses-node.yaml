severity: warning
needs: cluster
precedence: 11
joins: true
summary: A lasting taint keeps a DaemonSet off a known pool
explanation: |
  The DaemonSet selects the pool but does not tolerate its taint, so those nodes go without its
  logs, metrics or storage. Pools with the same taints share one finding. Cordons, pressure and
  start-up taints do not count, nor do virtual and Windows nodes.

  The agents that the operators of Datadog, Dynatrace, NVIDIA and Rook start count as DaemonSets. A
  device plugin is wanted only on the pools with its device, and JupyterHub's image puller on none.
bad: |
  apiVersion: v1
  kind: Node
  metadata: {name: gpu-1}
  spec:
    taints:
      - {key: dedicated, value: gpu, effect: NoSchedule}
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
          - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
good: |
  apiVersion: v1
  kind: Node
  metadata: {name: gpu-1}
  spec:
    taints:
      - {key: dedicated, value: gpu, effect: NoSchedule}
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
          - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
          - {key: dedicated, value: gpu, effect: NoSchedule}
