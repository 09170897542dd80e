severity: warning
needs: objects
precedence: 8
summary: A workload selects nodes whose taint it does not tolerate
explanation: |
  A selector says where a pod must run, and a toleration where it may. With only the first, it stays
  Pending. The known pools decide. Asking for Windows or Arm nodes counts as selecting them.

  If it selects no known pool, the labels of the control plane and of AKS spot nodes stand for their
  usual taints. Any other label is assumed to go with a taint of the repository that has the same key
  and value.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    nodeSelector: {node-role.kubernetes.io/control-plane: ""}
    containers: [{name: app, image: app}]
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    nodeSelector: {node-role.kubernetes.io/control-plane: ""}
    containers: [{name: app, image: app}]
    tolerations:
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
