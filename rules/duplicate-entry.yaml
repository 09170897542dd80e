severity: error
needs: objects
summary: The same entry twice, where Kubernetes forbids it
explanation: |
  A Node has at most one taint for each key and effect, whatever the value. A Karpenter NodePool
  counts `taints` and `startupTaints` together. A RuntimeClass may not repeat a toleration, whatever
  its seconds. A pod may, which is `repeated-toleration`.
bad: |
  apiVersion: v1
  kind: Node
  metadata: {name: a}
  spec:
    taints:
      - {key: team, value: web, effect: NoSchedule}
      - {key: team, value: data, effect: NoSchedule}
good: |
  apiVersion: v1
  kind: Node
  metadata: {name: a}
  spec:
    taints:
      - {key: team, value: web, effect: NoSchedule}
      - {key: team, value: web, effect: NoExecute}
