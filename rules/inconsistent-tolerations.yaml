severity: warning
needs: objects
precedence: 10
summary: A hook lacks what the rest of its release tolerates
explanation: |
  Charts often pass tolerations to their Deployments and forget their hook Jobs. Where every node is
  tainted, the hook stays Pending and the install or upgrade times out.

  The rule compares a Helm or Argo CD hook with what all the replicated workloads of its chart
  tolerate. With `--probe` it also finds any workload that no tolerations value reaches, though one
  reaches the rest of its chart. For a test pod that is an `info`.

  Where no known pool decides, it also reports the odd one out: three or more other workloads select
  the same label, or are agents too, and all tolerate a taint that this one does not.
bad: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api}
  spec:
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec:
        containers: [{name: app, image: app}]
        tolerations:
          - {key: dedicated, value: gpu, effect: NoSchedule}
  ---
  apiVersion: batch/v1
  kind: Job
  metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}
  spec:
    template:
      spec:
        restartPolicy: Never
        containers: [{name: app, image: app}]
good: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api}
  spec:
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec:
        containers: [{name: app, image: app}]
        tolerations:
          - {key: dedicated, value: gpu, effect: NoSchedule}
  ---
  apiVersion: batch/v1
  kind: Job
  metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}
  spec:
    template:
      spec:
        restartPolicy: Never
        containers: [{name: app, image: app}]
        tolerations:
          - {key: dedicated, value: gpu, effect: NoSchedule}
