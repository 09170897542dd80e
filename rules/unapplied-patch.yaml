severity: warning
needs: render
summary: A patch with tolerations has a target that matches nothing
explanation: |
  Kustomize passes over a patch whose `target` selects no object, and says nothing. The pods then
  go without the tolerations. The
  patches of a Component are left alone, since it may serve several overlays.

  A JSON patch that appends to a list of tolerations that is not there, or removes an entry that is
  not there, is reported too. Kustomize refuses that.

  The patches of a kustomization, a Flux Kustomization and an Argo CD Application are always checked,
  and those of a post-renderer once its release is rendered.

  The examples are kustomizations beside an `api.yaml` that holds the Pod `api`.
bad: |
  resources: [api.yaml]
  patches:
    - target: {kind: Pod, name: apj}
      patch: |
        - op: add
          path: /spec/tolerations
          value: [{key: spot, operator: Exists}]
good: |
  resources: [api.yaml]
  patches:
    - target: {kind: Pod, name: api}
      patch: |
        - op: add
          path: /spec/tolerations
          value: [{key: spot, operator: Exists}]
