severity: warning
needs: cluster
judges: outcome
precedence: 12
summary: A toleration matches no known taint, and nearly matches one
explanation: |
  Its key or its value is a slip of the pen away from that of a known taint, it lacks the value, or
  it has another effect. Kubernetes accepts it, and the pods never reach those nodes.

  A toleration that is near no taint, or whose list tolerates that taint anyway, may be for a pool that
  is declared elsewhere. If all the cluster's pools are known it is `info`, unless its key is well known;
  otherwise it is left alone. A key is also compared with the other keys of its repository and the
  well-known ones, which needs no pool.
bad: |
  apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: cache}
  spec:
    template:
      spec:
        taints: [{key: workload, value: cache, effect: NoSchedule}]
  ---
  tolerations:
    - {key: worklaod, value: cache, effect: NoSchedule}
good: |
  apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: cache}
  spec:
    template:
      spec:
        taints: [{key: workload, value: cache, effect: NoSchedule}]
  ---
  tolerations:
    - {key: workload, value: cache, effect: NoSchedule}
