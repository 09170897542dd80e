severity: warning
judges: outcome
blames: key
precedence: 5
summary: A retired key or annotation
explanation: |
  kubeadm has tainted control plane nodes with `control-plane`, not `master`, since 1.25. The
  `node.alpha.kubernetes.io` keys and the `scheduler.alpha.kubernetes.io` annotations for
  tolerations, taints and critical pods do nothing. The last is `info` on a pod that has a priority class.

  OpenShift still sets `master`. The rule is silent about it if a known node has that taint or the
  object is in an OpenShift namespace or API group; otherwise switch it off there. Where the cluster
  shows no control plane, as on EKS, `master` without its successor is `info`.

  A node configuration that still sets a retired key is reported too: it keeps off the pods that
  tolerate only the successor, and in kubeadm it takes the place of the default taint.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
