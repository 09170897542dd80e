severity: warning
needs: probe
summary: A chart's tolerations value does not reach its pods
explanation: |
  The chart offers a tolerations value, but no template puts it on a pod, so setting it does
  nothing. `--probe` finds this by rendering the chart with a marker in the value. A workload that
  is switched off is no fault. A list that loses fields on the way, or one under `global` that skips
  a workload, is reported too.

  The lists in your own values files are followed whenever the chart is rendered with them, even
  without `--probe`. For a release of a chart in the catalogue, a list at a path that the chart lacks
  is found with no rendering at all.

  The examples are templates of a chart whose `values.yaml` has `tolerations: []`.
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    {{- with .Values.tolerations }}
    tolerations: {{- toYaml . | nindent 4 }}
    {{- end }}
