# Charts that make whichever workloads their values list, in the format of `charts.yaml`. The facts are from the templates
# of bjw-s-labs/helm-charts.
- name: app-template
  version: "4.1.1"
  versions: ">=2"
  from: [bjw-s]
  each: controllers
  workloads:
    - &controller
      kind: Deployment
      name: "*-{}"
      while: {"controllers.{}.enabled": true, "controllers.{}.type": deployment}
      tolerations:
        - {path: "controllers.{}.pod.tolerations", clears: true}
        - {path: defaultPodOptions.tolerations, fallback: true}
      node-selector:
        - {path: "controllers.{}.pod.nodeSelector", clears: true}
        - {path: defaultPodOptions.nodeSelector, fallback: true}
      affinity:
        - {path: "controllers.{}.pod.affinity", clears: true}
        - {path: defaultPodOptions.affinity, fallback: true}
    - {<<: *controller, kind: DaemonSet, if: {"controllers.{}.type": daemonset}, while: &enabled {"controllers.{}.enabled": true}}
    - {<<: *controller, kind: StatefulSet, if: {"controllers.{}.type": statefulset}, while: *enabled}
    - {<<: *controller, kind: CronJob, if: {"controllers.{}.type": cronjob}, while: *enabled}
    - {<<: *controller, kind: Job, if: {"controllers.{}.type": job}, while: *enabled}
  open: [rawResources]
