severity: warning
needs: cluster
summary: A list of tolerations met no pool, or a list of taints no workload
explanation: |
  Such a list is still checked for how it is written, but nothing says whether it does its job. This
  rule is off unless `rules:` gives it a level or `--select` names it. With a baseline, CI then fails
  when a change takes a list out of sight. `taintlint inventory` lists the same.
config: |
  rules: {unjudged: warning}
bad: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations: [{key: dedicated, value: gpu}]
good: |
  apiVersion: v1
  kind: Pod
  metadata: {name: api}
  spec:
    containers: [{name: app, image: app}]
    tolerations: [{key: dedicated, value: gpu}]
  ---
  apiVersion: v1
  kind: Node
  metadata: {name: one}
  spec:
    taints: [{key: dedicated, value: gpu, effect: NoSchedule}]
