severity: warning
precedence: 3
summary: A near miss of a well-known taint key, or of `tolerations` in values
explanation: |
  A misspelt key is valid, so Kubernetes accepts it, and it matches nothing. A chart ignores values
  that it does not know in the same silence. A key that a known node really has is not reported in a
  toleration.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: noderole.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
