severity: error
blames: key
template-fault: true
no-comment: true
summary: A document that cannot be read
explanation: |
  Broken YAML, a binary file, or input past a limit. The file's other documents are still checked.

  It is an error if the document mentions tolerations or taints or is a DaemonSet, or if you named or
  piped the file. Any other is counted as skipped, and `taintlint inventory` lists it. A document that
  only template syntax breaks is no error, and neither is JSON that is no manifest.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - key: spot  - key: gpu
        operator: Exists
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - key: spot
      - key: gpu
        operator: Exists
