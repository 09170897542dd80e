severity: error
summary: A key that is not a label key, or a taint without a key
explanation: |
  A key is an optional prefix and `/`, then a name. The prefix is a lower-case DNS name of up to 253
  characters. The name has 1 to 63 letters, digits, `-`, `_` or `.`, with a letter or a digit at
  each end. There are no wildcards.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated=gpu, effect: NoSchedule}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
