severity: warning
needs: render
precedence: 1
root-cause: true
summary: A patch or a values file replaces a list, and entries are lost
explanation: |
  Neither Helm nor a strategic merge adds to a list of tolerations: the later list replaces the
  earlier. Repeat the entries to keep, or in Kustomize append with a JSON patch. `null` and JSON's
  `replace` say that the loss is meant, and are not reported.

  Patches and bases are always compared. The defaults of a chart need `--render`.
bad: |
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  patches:
    - patch: |
        apiVersion: v1
        kind: Pod
        metadata: {name: api}
        spec:
          tolerations:
            - {key: spot, operator: Exists}
    - patch: |
        apiVersion: v1
        kind: Pod
        metadata: {name: api}
        spec:
          tolerations:
            - {key: arm, operator: Exists}
good: |
  apiVersion: kustomize.config.k8s.io/v1beta1
  kind: Kustomization
  patches:
    - patch: |
        apiVersion: v1
        kind: Pod
        metadata: {name: api}
        spec:
          tolerations:
            - {key: spot, operator: Exists}
    - target: {kind: Pod, name: api}
      patch: |
        - op: add
          path: /spec/tolerations/-
          value: {key: arm, operator: Exists}
