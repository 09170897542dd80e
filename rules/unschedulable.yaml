severity: warning
needs: cluster
precedence: 9
summary: A workload fits on no node of the cluster
explanation: |
  Its selector matches no node, or every node has a taint that it does not tolerate. The rule
  applies only where all the cluster's pools are known: from `--cluster`, `cluster:`, Terraform,
  eksctl or kOps. Resources and pod affinity are not modelled.
config: |
  cluster:
    - name: gpu
      taints: [dedicated=gpu:NoSchedule]
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
