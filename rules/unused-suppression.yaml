severity: info
no-comment: true
summary: An ignore comment that hides nothing
explanation: |
  The finding is gone, or the comment is on the wrong line or names an unknown rule. A rule that is
  switched off, or that needs more than this run was given, is not judged.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule} # taintlint: ignore[invalid-effect]
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
