severity: error
needs: objects
blames: key
template-fault: true
summary: Tolerations or taints at a path that their kind does not have
explanation: |
  Tolerations are a field of the pod spec, beside `containers`. Anywhere else, kubectl refuses them
  and a lenient client drops them. The usual cause is a wrong `nindent` in a chart. The same goes
  for the taints of a Node.

  In a custom resource whose paths the kind table knows, it is a warning: the list is refused or
  silently dropped, unless a later version of the operator has added that path.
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
