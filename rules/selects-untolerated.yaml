severity: warning
needs: objects
precedence: 8
summary: A workload selects nodes whose taint it does not tolerate
explanation: |
  A selector says where a pod must run, and a toleration where it may. With only the first, it stays
  Pending. Known nodes decide. Where none is selected, the labels of the control plane and of AKS
  spot nodes stand for their usual taints.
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
