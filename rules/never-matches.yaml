severity: warning
judges: outcome
precedence: 6
summary: A well-known key with an effect or a value that it never has
explanation: |
  The pressure taints are only ever `NoSchedule`, `uninitialized` always has the value `true`, and
  the autoscaler's taints hold a time. A toleration that says otherwise matches nothing. For
  `not-ready` and `unreachable` it also displaces the default of 300 s, so the pod is evicted at
  once.

  The rule is silent if another entry tolerates the real taint, or a known node has the odd one.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: node.cloudprovider.kubernetes.io/uninitialized, effect: NoSchedule}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists, effect: NoSchedule}
