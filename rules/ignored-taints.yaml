severity: warning
summary: Taints that never reach a node
explanation: |
  Some settings are accepted and then give the node no taint: `node-taints` for k3s's and RKE2's
  `node-taint`, a misspelt kubelet flag, or Talos' `nodeTaints` on a worker, which may not change
  its own taints once it has joined. The pool then takes any pod.
bad: |
  node-name: edge-1
  node-taints: [pool=edge:NoSchedule]
good: |
  node-name: edge-1
  node-taint: [pool=edge:NoSchedule]
