severity: error
needs: objects
blames: key
template-fault: true
summary: Tolerations or taints at a path that their kind does not have
explanation: |
  Tolerations are a field of the pod spec, beside `containers`. Anywhere else, kubectl refuses them
  and a lenient client drops them. The usual cause is a wrong `nindent` in a chart. The same goes
  for the taints of a Node.

  In a custom resource it is a warning: the list is refused or silently dropped, unless a later version
  of the operator has added that path. The right paths come from taintlint's table of kinds, or from
  the CustomResourceDefinition if the repository has it. In any resource and in Helm values, a list
  inside a container, under a doubled `spec` or beside a HelmRelease's `values` is reported too.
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
