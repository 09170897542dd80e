severity: error
needs: objects
blames: key
template-fault: true
summary: Tolerations at the wrong depth of a built-in kind
explanation: |
  Tolerations are a field of the pod spec, beside `containers`. Anywhere else, kubectl refuses them
  and a lenient client drops them. The usual cause is a wrong `nindent` in a chart. The same goes
  for the taints of a Node.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers:
      - name: app
        image: app
        tolerations:
          - {key: dedicated, value: gpu, effect: NoSchedule}
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
