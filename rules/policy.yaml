severity: error
needs: objects
judges: outcome
precedence: 2
summary: A team's own rule on what workloads must or must not tolerate
explanation: |
  Each entry of `policies` in the configuration picks workloads and names taints. Matching is that
  of Kubernetes, so a toleration without a key counts. What every pod or DaemonSet is given by
  default is never forbidden.
config: |
  policies:
    - name: control-plane
      except: {namespaces: [kube-system]}
      must-not-tolerate: [node-role.kubernetes.io/control-plane:NoSchedule]
      message: only kube-system may run there
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
