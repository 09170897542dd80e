severity: info
needs: cluster
summary: A workload tolerates a dedicated pool that nothing steers it to
explanation: |
  A toleration allows a node; it does not attract the pod. Without a selector, node affinity or a
  request for the pool's device, the pod can land on any other node.
bad: |
  apiVersion: v1
  kind: Node
  metadata: {name: general-1}
  ---
  apiVersion: v1
  kind: Node
  metadata: {name: gpu-1, labels: {pool: gpu}}
  spec:
    taints:
      - {key: dedicated, value: gpu, effect: NoSchedule}
  ---
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
good: |
  apiVersion: v1
  kind: Node
  metadata: {name: general-1}
  ---
  apiVersion: v1
  kind: Node
  metadata: {name: gpu-1, labels: {pool: gpu}}
  spec:
    taints:
      - {key: dedicated, value: gpu, effect: NoSchedule}
  ---
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    nodeSelector: {pool: gpu}
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
