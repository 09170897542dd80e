severity: warning
blames: key
template-fault: true
summary: A key written twice, so that the first is lost
explanation: |
  kubectl keeps the last of a repeated key and says nothing, even with strict validation. It happens
  when a chart writes its own `tolerations:` and then the user's, or when the dash of a second entry
  is missing.

  Two objects with no `---` between them repeat `kind`, and the first of them is lost.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - key: spot
        operator: Exists
        key: gpu
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - key: spot
        operator: Exists
      - key: gpu
