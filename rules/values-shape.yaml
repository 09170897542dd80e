severity: info
yields-to: wrong-type
summary: A map for tolerations in Helm values
explanation: |
  Tolerations are a list. With `{}` as the default, Helm warns each time a user supplies a list, and
  users who follow the default's shape get a pod that Kubernetes refuses.
bad: |
  tolerations: {}
good: |
  tolerations: []
