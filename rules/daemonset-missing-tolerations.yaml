severity: warning
needs: objects
precedence: 4
summary: A DaemonSet lacks the tolerations that its class needs
explanation: |
  A DaemonSet gets no pod on a node whose taints it does not tolerate, and nothing reports that.
  What it must tolerate depends on its class:

  - Aimed at some nodes (it requires a label other than OS or architecture), or a device plugin:
    nothing.

  - Node-essential (`system-node-critical`, or it mounts `cni/net.d` or `plugins_registry`): every
    `NoSchedule` and every `NoExecute` taint. A priority class that a chart or an operator sets by
    default does not count.

  - Any other: the `critical-taints` setting, by default
    `node-role.kubernetes.io/control-plane:NoSchedule`, unless its affinity rules those nodes out.
    The default follows the platform that the repository shows: none where a provider runs the
    control plane or it takes pods, and `master` on OpenShift.

  What the DaemonSet controller adds by itself is never asked for. A DaemonSet without a selector or
  an image is taken for a patch and not judged. Adding the tolerations is an unsafe fix.
bad: |
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: dns}
  spec:
    selector: {matchLabels: {app: dns}}
    template:
      metadata: {labels: {app: dns}}
      spec:
        priorityClassName: system-node-critical
        containers: [{name: app, image: app}]
        tolerations:
          - {key: CriticalAddonsOnly, operator: Exists}
good: |
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: dns}
  spec:
    selector: {matchLabels: {app: dns}}
    template:
      metadata: {labels: {app: dns}}
      spec:
        priorityClassName: system-node-critical
        containers: [{name: app, image: app}]
        tolerations:
          - {operator: Exists, effect: NoSchedule}
          - {operator: Exists, effect: NoExecute}
