severity: error
needs: cluster
summary: A toleration that the namespace's whitelist does not cover
explanation: |
  With the admission plugin PodTolerationRestriction, a pod is rejected unless the Namespace's
  whitelist covers each of its tolerations, injected ones too. A Deployment is accepted and only its
  pods fail.

  The Namespace must be in the same file or in the known cluster. A workload that names no namespace
  counts as in `default`.
config: |
  admission-plugins: [PodTolerationRestriction]
bad: |
  apiVersion: v1
  kind: Namespace
  metadata:
    name: default
    annotations:
      scheduler.alpha.kubernetes.io/tolerationsWhitelist: |
        [{"operator": "Exists", "effect": "NoExecute"}]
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
  kind: Namespace
  metadata:
    name: default
    annotations:
      scheduler.alpha.kubernetes.io/tolerationsWhitelist: |
        [{"operator": "Exists", "effect": "NoExecute"}, {"key": "dedicated", "operator": "Exists"}]
  ---
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
