severity: error
summary: An effect that the kind does not have, or a taint without one
explanation: |
  The effects are `NoSchedule`, `PreferNoSchedule` and `NoExecute`, in exactly that spelling. A
  toleration may leave the effect out to match all three; a taint may not.

  Some kinds differ. The node groups of some clouds want `NO_SCHEDULE` or `no-schedule`, and device
  taints have `None` in place of `PreferNoSchedule`.

  Correcting the letter case or style is a safe fix. Guessing at a typo is an unsafe one.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoExecut}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoExecute}
