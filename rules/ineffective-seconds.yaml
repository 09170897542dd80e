severity: warning
judges: outcome
summary: A timer that does not do what it says
explanation: |
  For each taint only the first matching toleration counts, so a wider entry hides the timers after
  it. The DaemonSet controller overwrites its pods' `not-ready` and `unreachable` entries, seconds
  and all. More than 9,223,372,036 seconds overflow, and may then evict at once.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {operator: Exists, effect: NoExecute, tolerationSeconds: 300}
      - {key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 10}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 10}
      - {operator: Exists, effect: NoExecute, tolerationSeconds: 300}
