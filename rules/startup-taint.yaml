severity: warning
needs: cluster
precedence: 7
summary: A start-up taint that blocks its agent, or holds nothing back
explanation: |
  A start-up taint keeps pods off a new node until an agent is ready and removes it. The rule finds:

  - one listed under a NodePool's `taints`, for which Karpenter launches no node;

  - an agent that does not tolerate its own taint on a known node, or a cloud controller or network
    plugin that does not tolerate `not-ready` on a starting one;

  - an application that tolerates one of a pool's `startupTaints` by name.
bad: |
  apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: general}
  spec:
    template:
      spec:
        taints:
          - {key: node.cilium.io/agent-not-ready, effect: NoExecute}
good: |
  apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: general}
  spec:
    template:
      spec:
        startupTaints:
          - {key: node.cilium.io/agent-not-ready, effect: NoExecute}
