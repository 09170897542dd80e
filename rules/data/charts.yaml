# The chart catalogue, as `taintlint describe-chart` prints it. `tools/catalogue.py` writes this file.
- name: actions-runner-controller
  version: "0.23.7"
  from: [actions]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*-github-webhook-server"
      if: {githubWebhookServer.enabled: true}
      tolerations: [{path: githubWebhookServer.tolerations}]
      node-selector: [{path: githubWebhookServer.nodeSelector}]
      affinity: [{path: githubWebhookServer.affinity}]
    - kind: Deployment
      name: "*-actions-metrics-server"
      if: {actionsMetricsServer.enabled: true}
      tolerations: [{path: actionsMetricsServer.tolerations}]
      node-selector: [{path: actionsMetricsServer.nodeSelector}]
      affinity: [{path: actionsMetricsServer.affinity}]
  other-lists: [actionsMetricsServer.secret.tolerations, githubWebhookServer.secret.tolerations]
  open: [dnsPolicy, dockerGID, githubEnterpriseServerURL, githubURL, githubUploadURL, healthProbeBindAddress, hostNetwork, leaderElectionId, logLevel, runnerGithubURL, topologySpreadConstraints]
- name: alertmanager
  version: "1.42.0"
  from: [prometheus]
  workloads:
    - kind: StatefulSet
      name: "*"
      tolerations: [{path: extraPodConfigs.tolerations}, {path: tolerations, fallback: true}]
      node-selector: [{path: extraPodConfigs.nodeSelector}, {path: nodeSelector, fallback: true}]
      affinity: [{path: extraPodConfigs.affinity}, {path: affinity, fallback: true}]
  other-lists: [configmapReload.extraArgs.tolerations, configmapReload.tolerations, route.tolerations]
  open: [config, extraArgs, extraPodConfigs, templates]
- name: alloy
  version: "1.11.1"
  from: [grafana]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {controller.type: daemonset}
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: "*"
      if: {controller.type: deployment}
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: StatefulSet
      name: "*"
      if: {controller.type: statefulset}
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
- name: amazon-cloudwatch-observability
  version: "6.4.0"
  from: [aws, eks]
  add-on: amazon-cloudwatch-observability
  workloads:
    - kind: DaemonSet
      name: fluent-bit
      while: {containerLogs.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}
      tolerations: [{path: containerLogs.fluentBit.tolerations, clears: true}, {path: tolerations, fallback: true, clears: true}]
      node-selector: [{path: containerLogs.fluentBit.nodeSelector}]
      affinity: [{path: containerLogs.fluentBit.affinity}]
    - kind: DaemonSet
      name: fluent-bit-windows
      while: {containerLogs.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: windows}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}
      tolerations: [{path: containerLogs.fluentBit.tolerations, clears: true}, {path: tolerations, fallback: true, clears: true}]
    - kind: Deployment
      name: "*-controller-manager"
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: manager.tolerations}]
      node-selector: [{path: manager.nodeSelector}]
      affinity: [{path: manager.affinity}]
  other-lists: [agent.tolerations, dcgmExporter.tolerations, manager.autoAnnotateAutoInstrumentation.tolerations]
- name: argo-cd
  version: "10.1.1"
  from: [argo]
  workloads:
    - kind: Deployment
      name: "*-argocd-applicationset-controller"
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: applicationSet.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: applicationSet.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: applicationSet.affinity}]
    - kind: Deployment
      name: "*-argocd-notifications-controller"
      while: {notifications.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: notifications.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: notifications.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: notifications.affinity}]
    - kind: Deployment
      name: "*-argocd-repo-server"
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: repoServer.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: repoServer.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: repoServer.affinity}]
    - kind: Deployment
      name: "*-argocd-server"
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: server.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: server.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: server.affinity}]
    - kind: Deployment
      name: "*-argocd-dex-server"
      while: {dex.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: dex.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: dex.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: dex.affinity}]
    - kind: Deployment
      name: "*-argocd-redis"
      while: {redis-ha.enabled: false, redis.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: redis.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: redis.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: redis.affinity}]
    - kind: StatefulSet
      name: "*-argocd-application-controller"
      while: {controller.dynamicClusterDistribution: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: controller.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: controller.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: controller.affinity}]
    - kind: Job
      name: "*-argocd-redis-secret-init"
      while: {redisSecretInit.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: redisSecretInit.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: redisSecretInit.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: redisSecretInit.affinity}]
    - kind: Deployment
      name: "*-redis-ha-haproxy"
      if: {redis-ha.enabled: true}
      while: {redis-ha.haproxy.enabled: true}
      tolerations: [{path: redis-ha.tolerations}]
      node-selector: [{path: redis-ha.nodeSelector}]
    - kind: StatefulSet
      name: "*-redis-ha-server"
      if: {redis-ha.enabled: true}
      tolerations: [{path: redis-ha.tolerations}]
      node-selector: [{path: redis-ha.nodeSelector}]
    - kind: Deployment
      name: "*-argocd-application-controller"
      if: {controller.dynamicClusterDistribution: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: controller.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: controller.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: "*-argocd-commit-server"
      if: {commitServer.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: commitServer.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: commitServer.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: commitServer.affinity}]
  other-lists: [apiVersionOverrides.tolerations, commitServer.metrics.tolerations, commitServer.networkPolicy.tolerations, commitServer.vpa.tolerations, configs.clusterCredentials.tolerations, configs.cm.tolerations, configs.credentialTemplates.tolerations, configs.params.tolerations, configs.rbac.tolerations, configs.repositories.tolerations, notifications.notifiers.tolerations, notifications.templates.tolerations, notifications.triggers.tolerations, redis-ha.additionalAffinities.tolerations, redis-ha.configmap.tolerations, redis-ha.configmapTest.tolerations, redis-ha.emptyDir.tolerations, redis-ha.exporter.tolerations, redis-ha.global.tolerations, redis-ha.haproxy.tolerations, redis-ha.hostPath.tolerations, redis-ha.init.tolerations, redis-ha.networkPolicy.tolerations, redis-ha.persistentVolume.tolerations, redis-ha.prometheusRule.tolerations, redis-ha.rbac.tolerations, redis-ha.redis.tolerations, redis-ha.restore.tolerations, redis-ha.sentinel.tolerations, redis-ha.splitBrainDetection.tolerations, redis-ha.tls.tolerations, redis-ha.topologySpreadConstraints.tolerations, redis.exporter.tolerations, server.extensions.tolerations]
- name: argo-events
  version: "2.4.22"
  from: [argo]
  workloads:
    - kind: Deployment
      name: "*-controller-manager"
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
  other-lists: [webhook.pdb.tolerations, webhook.tolerations]
- name: argo-rollouts
  version: "2.41.0"
  from: [argo]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: "*-dashboard"
      if: {dashboard.enabled: true}
      tolerations: [{path: dashboard.tolerations}]
      node-selector: [{path: dashboard.nodeSelector}]
      affinity: [{path: dashboard.affinity}]
  other-lists: [dashboard.httproute.tolerations, dashboard.logging.tolerations, dashboard.pdb.tolerations, notifications.notifiers.tolerations, notifications.templates.tolerations, notifications.triggers.tolerations]
- name: argo-workflows
  version: "1.0.18"
  from: [argo]
  workloads:
    - kind: Deployment
      name: "*-workflow-controller"
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: "*-server"
      while: {server.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: server.tolerations}]
      node-selector: [{path: server.nodeSelector}]
      affinity: [{path: server.affinity}]
    - kind: Job
      name: "*-crd-install"
      while: {crds.full: true, crds.install: true}
      tolerations: [{path: crds.upgradeJob.tolerations}]
      node-selector: [{path: crds.upgradeJob.nodeSelector}]
  other-lists: [artifactRepository.azure.tolerations, artifactRepository.gcs.tolerations, artifactRepository.s3.tolerations, controller.failedPodRestart.tolerations, controller.kubeConfig.tolerations, controller.persistence.tolerations, controller.resourceRateLimit.tolerations, controller.retentionPolicy.tolerations, controller.synchronization.tolerations, controller.workflowDefaults.tolerations, controller.workflowRestrictions.tolerations, server.tmpVolume.tolerations]
  open: [artifactRepositoryRef, customArtifactRepository]
- name: atlantis
  version: "6.9.3"
  from: [runatlantis]
  workloads:
    - kind: StatefulSet
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [initConfig.tolerations, route.tolerations]
  open: [api, azuredevops, bitbucket, environment, extraSecretManifests, gitea, githubApp, gitlab, serviceAccountSecrets]
- name: aws-cloudwatch-metrics
  version: "0.0.11"
  from: [aws, eks]
  workloads:
    - kind: DaemonSet
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [fullnameOverride, nameOverride, priorityClassName]
- name: aws-ebs-csi-driver
  version: "2.64.0"
  from: [kubernetes-sigs, aws]
  add-on: aws-ebs-csi-driver
  workloads:
    - kind: DaemonSet
      name: ebs-csi-node-windows
      while: {node.enableWindows: true, node.tolerateAllTaints: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
    - kind: DaemonSet
      name: ebs-csi-node
      while: {node.enableLinux: true, node.tolerateAllTaints: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
    - kind: Deployment
      name: ebs-csi-controller
      while: {nodeComponentOnly: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists, tolerationSeconds: 300}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: DaemonSet
      name: ebs-csi-node-windows
      if: {node.tolerateAllTaints: false}
      while: {node.enableWindows: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}, priorityClassName: system-node-critical, tolerations: [{effect: NoExecute, operator: Exists, tolerationSeconds: 300}, {key: ebs.csi.aws.com/agent-not-ready, operator: Exists}, {key: ToBeDeletedByClusterAutoscaler, operator: Exists}, {key: karpenter.sh/disrupted, operator: Exists}, {key: karpenter.sh/disruption, operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: node.tolerations, keeps: [1, 2, 3, 4], clears: true}]
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
    - kind: DaemonSet
      name: ebs-csi-node
      if: {node.tolerateAllTaints: false}
      while: {node.enableLinux: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{effect: NoExecute, operator: Exists, tolerationSeconds: 300}, {key: ebs.csi.aws.com/agent-not-ready, operator: Exists}, {key: ToBeDeletedByClusterAutoscaler, operator: Exists}, {key: karpenter.sh/disrupted, operator: Exists}, {key: karpenter.sh/disruption, operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: node.tolerations, keeps: [1, 2, 3, 4], clears: true}]
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
  other-lists: [controller.extraVolumeTags.tolerations, controller.socketDirVolume.tolerations, node.probeDirVolume.tolerations, sidecars.metadataLabeler.tolerations]
- name: aws-efa-k8s-device-plugin
  version: v0.5.30
  from: [aws, eks]
  workloads:
    - kind: DaemonSet
      name: "*"
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node.kubernetes.io/instance-type, operator: In, values: [c5n.18xlarge, c5n.9xlarge, c5n.metal, c6a.48xlarge, c6a.metal, c6gn.16xlarge, c6i.32xlarge, c6i.metal, c6id.32xlarge, c6id.metal, c6in.32xlarge, c6in.metal, c7a.48xlarge, c7a.metal-48xl, c7g.16xlarge, c7g.metal, c7gd.16xlarge, c7gd.metal, c7gn.16xlarge, c7gn.metal, c7i.48xlarge, c7i.metal-48xl, c8a.48xlarge, c8a.metal-48xl, c8g.24xlarge, c8g.48xlarge, c8g.metal-24xl, c8g.metal-48xl, c8gb.16xlarge, c8gb.24xlarge, c8gb.48xlarge, c8gb.metal-24xl, c8gb.metal-48xl, c8gd.24xlarge, c8gd.48xlarge, c8gd.metal-24xl, c8gd.metal-48xl, c8gn.16xlarge, c8gn.24xlarge, c8gn.48xlarge, c8gn.metal-24xl, c8gn.metal-48xl, c8i.48xlarge, c8i.96xlarge, c8i.metal-48xl, c8i.metal-96xl, c8ib.48xlarge, c8ib.96xlarge, c8ib.metal-48xl, c8ib.metal-96xl, c8id.48xlarge, c8id.96xlarge, c8id.metal-48xl, c8id.metal-96xl, c8in.48xlarge, c8in.96xlarge, c8in.metal-48xl, c8in.metal-96xl, c9g.48xlarge, c9g.metal-48xl, c9gd.48xlarge, c9gd.metal-48xl, dl2q.24xlarge, f2.48xlarge, g4dn.12xlarge, g4dn.16xlarge, g4dn.8xlarge, g4dn.metal, g5.12xlarge, g5.16xlarge, g5.24xlarge, g5.48xlarge, g5.8xlarge, g6.12xlarge, g6.16xlarge, g6.24xlarge, g6.48xlarge, g6.8xlarge, g6e.12xlarge, g6e.16xlarge, g6e.24xlarge, g6e.48xlarge, g6e.8xlarge, g7.12xlarge, g7.24xlarge, g7.48xlarge, g7.8xlarge, g7e.12xlarge, g7e.24xlarge, g7e.48xlarge, g7e.8xlarge, gr6.8xlarge, hpc6a.48xlarge, hpc6id.32xlarge, hpc7a.12xlarge, hpc7a.24xlarge, hpc7a.48xlarge, hpc7a.96xlarge, hpc7g.16xlarge, hpc7g.4xlarge, hpc7g.8xlarge, hpc8a.96xlarge, i3en.12xlarge, i3en.24xlarge, i3en.metal, i4g.16xlarge, i4i.32xlarge, i4i.metal, i7i.24xlarge, i7i.48xlarge, i7i.metal-48xl, i7ie.48xlarge, i7ie.metal-48xl, i8g.48xlarge, i8g.metal-48xl, i8ge.48xlarge, i8ge.metal-48xl, im4gn.16xlarge, inf1.24xlarge, m5dn.24xlarge, m5dn.metal, m5n.24xlarge, m5n.metal, m5zn.12xlarge, m5zn.metal, m6a.48xlarge, m6a.metal, m6i.32xlarge, m6i.metal, m6id.32xlarge, m6id.metal, m6idn.32xlarge, m6idn.metal, m6in.32xlarge, m6in.metal, m7a.48xlarge, m7a.metal-48xl, m7g.16xlarge, m7g.metal, m7gd.16xlarge, m7gd.metal, m7i.48xlarge, m7i.metal-48xl, m8a.48xlarge, m8a.metal-48xl, m8azn.24xlarge, m8azn.metal-24xl, m8g.24xlarge, m8g.48xlarge, m8g.metal-24xl, m8g.metal-48xl, m8gb.16xlarge, m8gb.24xlarge, m8gb.48xlarge, m8gb.metal-24xl, m8gb.metal-48xl, m8gd.24xlarge, m8gd.48xlarge, m8gd.metal-24xl, m8gd.metal-48xl, m8gn.16xlarge, m8gn.24xlarge, m8gn.48xlarge, m8gn.metal-24xl, m8gn.metal-48xl, m8i.48xlarge, m8i.96xlarge, m8i.metal-48xl, m8i.metal-96xl, m8ib.48xlarge, m8ib.96xlarge, m8ib.metal-48xl, m8ib.metal-96xl, m8id.48xlarge, m8id.96xlarge, m8id.metal-48xl, m8id.metal-96xl, m8idb.48xlarge, m8idb.96xlarge, m8idb.metal-48xl, m8idb.metal-96xl, m8idn.48xlarge, m8idn.96xlarge, m8idn.metal-48xl, m8idn.metal-96xl, m8in.48xlarge, m8in.96xlarge, m8in.metal-48xl, m8in.metal-96xl, m9g.48xlarge, m9g.metal-48xl, m9gd.48xlarge, m9gd.metal-48xl, p3dn.24xlarge, p4d.24xlarge, p4de.24xlarge, p5.48xlarge, p5.4xlarge, p5e.48xlarge, p5en.48xlarge, p6-b200.48xlarge, p6-b300.48xlarge, p6e-gb200.36xlarge, p6e-gb300.36xlarge, r5dn.24xlarge, r5dn.metal, r5n.24xlarge, r5n.metal, r6a.48xlarge, r6a.metal, r6i.32xlarge, r6i.metal, r6id.32xlarge, r6id.metal, r6idn.32xlarge, r6idn.metal, r6in.32xlarge, r6in.metal, r7a.48xlarge, r7a.metal-48xl, r7g.16xlarge, r7g.metal, r7gd.16xlarge, r7gd.metal, r7i.48xlarge, r7i.metal-48xl, r7iz.32xlarge, r7iz.metal-32xl, r8a.48xlarge, r8a.metal-48xl, r8g.24xlarge, r8g.48xlarge, r8g.metal-24xl, r8g.metal-48xl, r8gb.16xlarge, r8gb.24xlarge, r8gb.48xlarge, r8gb.metal-24xl, r8gb.metal-48xl, r8gd.24xlarge, r8gd.48xlarge, r8gd.metal-24xl, r8gd.metal-48xl, r8gn.16xlarge, r8gn.24xlarge, r8gn.48xlarge, r8gn.metal-24xl, r8gn.metal-48xl, r8i.48xlarge, r8i.96xlarge, r8i.metal-48xl, r8i.metal-96xl, r8ib.48xlarge, r8ib.96xlarge, r8ib.metal-48xl, r8ib.metal-96xl, r8id.48xlarge, r8id.96xlarge, r8id.metal-48xl, r8id.metal-96xl, r8idb.48xlarge, r8idb.96xlarge, r8idb.metal-48xl, r8idb.metal-96xl, r8idn.48xlarge, r8idn.96xlarge, r8idn.metal-48xl, r8idn.metal-96xl, r8in.48xlarge, r8in.96xlarge, r8in.metal-48xl, r8in.metal-96xl, trn1.32xlarge, trn1n.32xlarge, trn2-ac.24xlarge, trn2.3xlarge, trn2.48xlarge, trn2u-ac.24xlarge, trn2u.48xlarge, u7i-12tb.224xlarge, u7i-6tb.112xlarge, u7i-8tb.112xlarge, u7in-16tb.224xlarge, u7in-24tb.224xlarge, u7in-32tb.224xlarge, vt1.24xlarge, x2idn.32xlarge, x2idn.metal, x2iedn.32xlarge, x2iedn.metal, x2iezn.12xlarge, x2iezn.metal, x8aedz.24xlarge, x8aedz.metal-24xl, x8g.24xlarge, x8g.48xlarge, x8g.metal-24xl, x8g.metal-48xl, x8i.48xlarge, x8i.64xlarge, x8i.96xlarge, x8i.metal-48xl, x8i.metal-96xl]}, {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [auto]}]}]}}}, hostNetwork: true, priorityClassName: system-node-critical, tolerations: [{key: CriticalAddonsOnly, operator: Exists}], volumes: [{hostPath: {path: device-plugins}}]}
      tolerations: [{path: tolerations, keeps: [0]}]
      node-selector: [{path: nodeSelector}]
- name: aws-efs-csi-driver
  version: "4.4.1"
  from: [kubernetes-sigs, aws]
  add-on: aws-efs-csi-driver
  workloads:
    - kind: DaemonSet
      name: efs-csi-node
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, hybrid]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: node.tolerations, clears: true}]
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
    - kind: Deployment
      name: efs-csi-controller
      while: {controller.create: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {key: efs.csi.aws.com/agent-not-ready, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
  other-lists: [controller.rollingUpdate.tolerations, controller.socketDirVolume.tolerations, controller.tags.tolerations, node.hostAliases.tolerations, node.rollingUpdate.tolerations]
- name: aws-for-fluent-bit
  version: "0.2.0"
  from: [aws, eks]
  workloads:
    - kind: DaemonSet
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [additionalFilters, additionalInputs, additionalOutputs, priorityClassName]
- name: aws-fsx-csi-driver
  version: "1.17.0"
  from: [kubernetes-sigs, aws]
  add-on: aws-fsx-csi-driver
  workloads:
    - kind: DaemonSet
      name: fsx-csi-node
      while: {node.tolerateAllTaints: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
    - kind: Deployment
      name: fsx-csi-controller
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists, tolerationSeconds: 300}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: DaemonSet
      name: fsx-csi-node
      if: {node.tolerateAllTaints: false}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{effect: NoExecute, operator: Exists, tolerationSeconds: 300}, {key: fsx.csi.aws.com/agent-not-ready, operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: node.tolerations, keeps: [1], clears: true}]
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
  other-lists: [controller.extraTags.tolerations]
- name: aws-load-balancer-controller
  version: "3.5.0"
  from: [aws, eks]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [controllerConfig.featureGates.tolerations, ingressClassParams.spec.tolerations]
  open: [creator, defaultTags, envFrom, envSecretName, vpcTags]
- name: aws-mountpoint-s3-csi-driver
  version: "2.7.0"
  from: [aws]
  add-on: aws-mountpoint-s3-csi-driver
  workloads:
    - kind: DaemonSet
      name: s3-csi-node
      while: {node.tolerateAllTaints: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: node.tolerations, keeps: [0]}]
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
    - kind: Deployment
      name: s3-csi-controller
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: DaemonSet
      name: s3-csi-node
      if: {node.tolerateAllTaints: false}
      while: {node.defaultTolerations: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, hybrid]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {key: s3.csi.aws.com/agent-not-ready, operator: Exists}, {effect: NoExecute, operator: Exists, tolerationSeconds: 300}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: node.tolerations, keeps: [0, 1, 2]}]
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
  other-lists: [node.defaultTolerations]
- name: aws-node-termination-handler
  version: "0.27.6"
  from: [aws, eks]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {enableSqsTerminationDraining: false}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}
      tolerations: [{path: linuxTolerations}, {path: tolerations, fallback: true}, {path: daemonsetTolerations, fallback: true, clears: true}]
      node-selector: [{path: linuxNodeSelector}, {path: nodeSelector, fallback: true}, {path: daemonsetNodeSelector, fallback: true}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*"
      if: {enableSqsTerminationDraining: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [windowsTolerations]
- name: aws-vpc-cni
  version: "1.22.4"
  from: [aws, eks]
  add-on: vpc-cni
  workloads:
    - kind: DaemonSet
      name: aws-node
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}, {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}, {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, hybrid, auto]}]}]}}}, hostNetwork: true, priorityClassName: system-node-critical, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: cni/net.d}}]}
      tolerations: [{path: extraVolumes.tolerations, clears: true}, {path: tolerations, fallback: true, clears: true}]
      node-selector: [{path: nodeSelector}, {path: extraVolumes.nodeSelector, fallback: true}]
      affinity: [{path: affinity}]
  open: [extraVolumeMounts, extraVolumes]
- name: azuredisk-csi-driver
  version: "1.34.5"
  from: [azure]
  workloads:
    - kind: DaemonSet
      name: csi-azuredisk-node-win
      while: {windows.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: windows}, priorityClassName: system-node-critical, tolerations: [{effect: NoSchedule, key: node.kubernetes.io/os, operator: Exists}]}
      tolerations: [{path: windows.tolerations, clears: true}]
      node-selector: [{path: windows.nodeSelector}]
    - kind: DaemonSet
      name: csi-azuredisk-node
      while: {linux.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: linux.tolerations, clears: true}]
      node-selector: [{path: linux.nodeSelector}]
    - kind: Deployment
      name: csi-azuredisk-controller
      while: {controller.runOnControlPlane: false, controller.runOnMaster: false}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: csi-azuredisk-controller
      if: {controller.runOnMaster: true}
      while: {controller.runOnControlPlane: false}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: csi-azuredisk-controller
      if: {controller.runOnControlPlane: true}
      while: {controller.runOnMaster: false}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: csi-snapshot-controller
      if: {snapshot.enabled: true}
      while: {controller.runOnControlPlane: false, controller.runOnMaster: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      affinity: [{path: controller.affinity}]
  other-lists: [snapshot.VolumeSnapshotClass.tolerations, snapshot.snapshotController.tolerations, snapshot.tolerations]
  open: [nameOverride]
- name: ceph-csi-cephfs
  version: "3.12.2"
  from: [ceph]
  workloads:
    - kind: DaemonSet
      name: "*-nodeplugin"
      defaults: {hostNetwork: true, priorityClassName: system-node-critical, volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: nodeplugin.tolerations}]
      node-selector: [{path: nodeplugin.nodeSelector}]
      affinity: [{path: nodeplugin.affinity}]
    - kind: Deployment
      name: "*-provisioner"
      tolerations: [{path: provisioner.tolerations}]
      node-selector: [{path: provisioner.nodeSelector}]
      affinity: [{path: provisioner.affinity}]
  open: [configMapKey, fullnameOverride, instanceID, nameOverride, radosNamespaceCephFS]
- name: ceph-csi-rbd
  version: "3.12.2"
  from: [ceph]
  workloads:
    - kind: DaemonSet
      name: "*-nodeplugin"
      defaults: {hostNetwork: true, priorityClassName: system-node-critical, volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: nodeplugin.tolerations}]
      node-selector: [{path: nodeplugin.nodeSelector}]
      affinity: [{path: nodeplugin.affinity}]
    - kind: Deployment
      name: "*-provisioner"
      tolerations: [{path: provisioner.tolerations}]
      node-selector: [{path: provisioner.nodeSelector}]
      affinity: [{path: provisioner.affinity}]
  open: [configMapKey, encryptionKMSConfig, fullnameOverride, instanceID, nameOverride]
- name: cert-manager
  version: v1.21.1
  from: [jetstack, cert-manager]
  workloads:
    - kind: Deployment
      name: "*-cainjector"
      while: {cainjector.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: cainjector.tolerations}]
      node-selector: [{path: cainjector.nodeSelector}, {path: global.nodeSelector}]
      affinity: [{path: cainjector.affinity}]
    - kind: Deployment
      name: "*"
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: tolerations}]
      node-selector: [{path: global.nodeSelector}, {path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*-webhook"
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: webhook.tolerations}]
      node-selector: [{path: global.nodeSelector}, {path: webhook.nodeSelector}]
      affinity: [{path: webhook.affinity}]
    - kind: Job
      name: "*-startupapicheck"
      while: {startupapicheck.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: startupapicheck.tolerations}]
      node-selector: [{path: global.nodeSelector}, {path: startupapicheck.nodeSelector}]
      affinity: [{path: startupapicheck.affinity}]
  other-lists: [cainjector.config.tolerations, webhook.config.tolerations]
  open: [automountServiceAccountToken, config, fullnameOverride, http_proxy, https_proxy, nameOverride, no_proxy, podDnsPolicy, serviceIPFamilies, serviceIPFamilyPolicy]
- name: chartmuseum
  version: "3.10.4"
  from: [chartmuseum]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [deployment.sidecarContainers.tolerations, probes.liveness.tolerations, probes.livenessHttpGetConfig.tolerations, probes.readiness.tolerations, probes.readinessHttpGetConfig.tolerations]
  open: [fullnameOverride, nameOverride, schedulerName]
- name: cilium
  version: "1.20.0"
  from: [cilium]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {agent: true, preflight.enabled: false}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: cni/net.d}}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: DaemonSet
      name: "*-envoy"
      while: {l7Proxy: true, preflight.enabled: false}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: cilium.io/no-schedule, operator: NotIn, values: ["true"]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}
      tolerations: [{path: envoy.tolerations, clears: true}]
      node-selector: [{path: envoy.nodeSelector}]
      affinity: [{path: envoy.affinity}]
    - kind: Deployment
      name: "*-operator"
      while: {operator.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}, {key: node-role.kubernetes.io/master, operator: Exists}, {key: node.kubernetes.io/not-ready, operator: Exists}, {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists}, {key: node.cilium.io/agent-not-ready, operator: Exists}]}
      tolerations: [{path: operator.tolerations, keeps: [4], clears: true}]
      node-selector: [{path: operator.nodeSelector}]
      affinity: [{path: operator.affinity}]
    - kind: Deployment
      name: hubble-relay
      if: {hubble.relay.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: hubble.relay.tolerations}]
      node-selector: [{path: hubble.relay.nodeSelector}]
      affinity: [{path: hubble.relay.affinity}]
    - kind: DaemonSet
      name: "*-node-init"
      if: {nodeinit.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}
      tolerations: [{path: nodeinit.tolerations, clears: true}]
      node-selector: [{path: nodeinit.nodeSelector}]
      affinity: [{path: nodeinit.affinity}]
    - kind: DaemonSet
      name: "*-pre-flight-check"
      if: {preflight.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}
      tolerations: [{path: preflight.tolerations, clears: true}]
      node-selector: [{path: preflight.nodeSelector}]
      affinity: [{path: preflight.affinity}]
    - kind: Deployment
      name: "*-pre-flight-check"
      if: {preflight.enabled: true}
      while: {preflight.validateCNPs: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
      tolerations: [{path: preflight.tolerations, clears: true}]
      node-selector: [{path: preflight.nodeSelector}]
      affinity: [{path: preflight.affinity}]
    - kind: Deployment
      name: clustermesh-apiserver
      if: {clustermesh.useAPIServer: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: clustermesh.apiserver.tolerations}]
      node-selector: [{path: clustermesh.apiserver.nodeSelector}]
      affinity: [{path: clustermesh.apiserver.affinity}]
  other-lists: [authentication.mutual.spire.install.agent.tolerations, authentication.mutual.spire.install.server.tolerations, authentication.mutual.spire.install.tolerations, authentication.mutual.spire.tolerations, authentication.mutual.tolerations, authentication.tolerations, certgen.tolerations, clustermesh.mcsapi.corednsAutoConfigure.tolerations, clustermesh.mcsapi.tolerations, encryption.ipsec.tolerations, encryption.strictMode.tolerations, encryption.tolerations, encryption.wireguard.tolerations, encryption.ztunnel.tolerations, eni.gcTags.tolerations, hubble.ui.tolerations, nodeinit.prestop.tolerations, nodeinit.startup.tolerations, preflight.envoy.tolerations, standaloneDnsProxy.tolerations]
  open: [clusterHealthPort, disableEnvoyVersionCheck, disableIptablesFeederRules, dnsPolicyUnloadOnShutdown, egressMasqueradeInterfaces, enableCnpStatusUpdates, enableK8sEventHandover, extraConfig, fragmentTracking, iptablesLockTimeout, logOptions, policyAuditMode, tmpVolume, tunnel]
- name: cloud-provider-azure
  version: "1.36.0"
  from: [azure]
  workloads:
    - kind: DaemonSet
      name: cloud-node-manager
      while: {cloudNodeManager.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}, {effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}]}
    - kind: DaemonSet
      name: cloud-node-manager-windows
      while: {cloudNodeManager.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: windows}, priorityClassName: system-node-critical, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}]}
    - kind: Deployment
      name: cloud-controller-manager
      while: {cloudControllerManager.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {node-role.kubernetes.io/control-plane: ""}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}, {effect: NoExecute, key: node-role.kubernetes.io/etcd}]}
      tolerations: [{path: cloudControllerManager.tolerations, clears: true}]
      node-selector: [{path: cloudControllerManager.nodeSelector}]
- name: cloudnative-pg
  version: "0.29.0"
  from: [cloudnative-pg]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [config.data.tolerations]
- name: cluster-autoscaler
  version: "9.59.0"
  from: [kubernetes, autoscaler]
  workloads:
    - kind: Deployment
      name: "*-aws-cluster-autoscaler"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [extraArgs, extraEnvConfigMaps, extraEnvSecrets, extraVolumeSecrets]
- name: cni
  version: "1.30.3"
  from: [istio]
  workloads:
    - kind: DaemonSet
      name: "istio-*-node"
      defaults: {nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{effect: NoSchedule, operator: Exists}, {key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists}], volumes: [{hostPath: {path: cni/net.d}}]}
      tolerations: [{path: cni.tolerations, clears: true}, {path: tolerations, fallback: true, clears: true}]
      affinity: [{path: cni.affinity}, {path: affinity, fallback: true}]
  open: [compatibilityVersion, defaults, platform, seLinuxOptions, seccompProfile]
- name: connect
  version: "2.4.1"
  from: ["1password"]
  workloads:
    - kind: Deployment
      name: "onepassword-*"
      while: {connect.create: true}
      tolerations: [{path: connect.tolerations}]
      node-selector: [{path: connect.nodeSelector}]
      affinity: [{path: connect.affinity}]
    - kind: Deployment
      name: "onepassword-*-operator"
      if: {operator.create: true}
      tolerations: [{path: operator.tolerations}]
      node-selector: [{path: operator.nodeSelector}]
      affinity: [{path: operator.affinity}]
  other-lists: [acceptanceTests.fixtures.tolerations, acceptanceTests.healthCheck.tolerations, acceptanceTests.tolerations]
  open: [nameOverride]
- name: coredns
  version: "1.46.2"
  from: [coredns]
  workloads:
    - kind: Deployment
      name: "*"
      while: {deployment.enabled: true}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [autoscaler.configmap.tolerations, autoscaler.tolerations, extraConfig.tolerations]
  open: [automountServiceAccountToken, fullnameOverride, k8sAppLabelOverride, nameOverride]
- name: crossplane
  version: "2.2.4"
  from: [crossplane]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}, {path: extraVolumesCrossplane.tolerations, fallback: true}]
      node-selector: [{path: nodeSelector}, {path: extraVolumesCrossplane.nodeSelector, fallback: true}]
      affinity: [{path: affinity}, {path: extraVolumesCrossplane.affinity, fallback: true}]
    - kind: Deployment
      name: "*-rbac-manager"
      while: {rbacManager.deploy: true}
      tolerations: [{path: rbacManager.tolerations}]
      node-selector: [{path: rbacManager.nodeSelector}]
      affinity: [{path: rbacManager.affinity}]
  open: [extraEnvVarsCrossplane, extraEnvVarsCrossplaneInit, extraEnvVarsRBACManager, extraVolumeMountsCrossplane, extraVolumesCrossplane, nameOverride, podSecurityContextCrossplane, podSecurityContextRBACManager, resourcesCrossplane, resourcesRBACManager, securityContextCrossplane, securityContextRBACManager]
- name: csi-driver-nfs
  version: "4.13.4"
  from: [kubernetes-csi]
  workloads:
    - kind: DaemonSet
      name: csi-nfs-node
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-cluster-critical, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: node.tolerations, clears: true}]
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
    - kind: Deployment
      name: csi-nfs-controller
      while: {controller.runOnControlPlane: false, controller.runOnMaster: false}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: csi-nfs-controller
      if: {controller.runOnMaster: true}
      while: {controller.runOnControlPlane: false}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: csi-nfs-controller
      if: {controller.runOnControlPlane: true}
      while: {controller.runOnMaster: false}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: snapshot-controller
      if: {externalSnapshotter.enabled: true}
      while: {controller.runOnControlPlane: false, controller.runOnMaster: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      affinity: [{path: controller.affinity}]
  other-lists: [externalSnapshotter.controller.tolerations, externalSnapshotter.customResourceDefinitions.tolerations, externalSnapshotter.tolerations, storageClasses.tolerations]
  open: [nameOverride]
- name: csi-driver-smb
  version: "1.20.3"
  from: [kubernetes-csi]
  workloads:
    - kind: DaemonSet
      name: csi-smb-node-win
      while: {windows.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: windows}, priorityClassName: system-cluster-critical, tolerations: [{effect: NoSchedule, key: node.kubernetes.io/os, operator: Exists}]}
      tolerations: [{path: windows.tolerations, clears: true}]
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
    - kind: DaemonSet
      name: csi-smb-node
      while: {linux.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-cluster-critical, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: linux.tolerations, clears: true}]
      node-selector: [{path: node.nodeSelector}]
      affinity: [{path: node.affinity}]
    - kind: Deployment
      name: csi-smb-controller
      while: {controller.runOnControlPlane: false, controller.runOnMaster: false}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: csi-smb-controller
      if: {controller.runOnMaster: true}
      while: {controller.runOnControlPlane: false}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux, node-role.kubernetes.io/master: ""}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: csi-smb-controller
      if: {controller.runOnControlPlane: true}
      while: {controller.runOnMaster: false}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/controlplane, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: controller.tolerations, clears: true}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: DaemonSet
      name: csi-proxy-win
      if: {windows.csiproxy.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: windows}, priorityClassName: system-cluster-critical}
      tolerations: [{path: windows.csiproxy.tolerations}]
      node-selector: [{path: windows.csiproxy.nodeSelector}]
      affinity: [{path: node.affinity}]
  other-lists: [storageClasses.tolerations]
  open: [imagePullSecrets, nameOverride]
- name: csi-secrets-store-provider-azure
  version: "1.8.2"
  from: [azure]
  workloads:
    - kind: DaemonSet
      name: secrets-store-csi-driver
      while: {secrets-store-csi-driver.install: true, secrets-store-csi-driver.linux.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: secrets-store-csi-driver.linux.tolerations, clears: true}]
      node-selector: [{path: secrets-store-csi-driver.linux.nodeSelector}]
      affinity: [{path: secrets-store-csi-driver.linux.affinity}]
    - kind: DaemonSet
      name: "*"
      while: {linux.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
      tolerations: [{path: linux.tolerations, clears: true}]
      node-selector: [{path: linux.nodeSelector}]
      affinity: [{path: linux.affinity}]
    - kind: Job
      name: secrets-store-csi-driver-upgrade-crds
      while: {secrets-store-csi-driver.install: true, secrets-store-csi-driver.linux.crds.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
      tolerations: [{path: secrets-store-csi-driver.linux.tolerations, clears: true}]
      node-selector: [{path: secrets-store-csi-driver.linux.nodeSelector}]
    - kind: Job
      name: secrets-store-csi-driver-keep-crds
      while: {secrets-store-csi-driver.install: true, secrets-store-csi-driver.linux.crds.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
      tolerations: [{path: secrets-store-csi-driver.linux.tolerations, clears: true}]
      node-selector: [{path: secrets-store-csi-driver.linux.nodeSelector}]
    - kind: DaemonSet
      name: secrets-store-csi-driver-windows
      if: {secrets-store-csi-driver.windows.enabled: true}
      while: {secrets-store-csi-driver.install: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: secrets-store-csi-driver.windows.tolerations, clears: true}]
      node-selector: [{path: secrets-store-csi-driver.windows.nodeSelector}]
      affinity: [{path: secrets-store-csi-driver.windows.affinity}]
    - kind: DaemonSet
      name: "*-windows"
      if: {windows.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}, tolerations: [{operator: Exists}]}
      tolerations: [{path: windows.tolerations, clears: true}]
      node-selector: [{path: windows.nodeSelector}]
      affinity: [{path: windows.affinity}]
- name: datadog
  version: "3.240.0"
  from: [datadog, DataDog]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {targetSystem: linux, agents.enabled: true, operator.untaintController.enabled: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: agents.tolerations}]
      node-selector: [{path: agents.nodeSelector}]
      affinity: [{path: agents.affinity}]
    - kind: Deployment
      name: "*-operator"
      while: {targetSystem: linux, datadog.operator.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: operator.tolerations}]
      node-selector: [{path: operator.nodeSelector}]
      affinity: [{path: operator.affinity}]
    - kind: Deployment
      name: "*-cluster-agent"
      while: {targetSystem: linux, clusterAgent.enabled: true, existingClusterAgent.join: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: clusterAgent.tolerations}]
      node-selector: [{path: clusterAgent.nodeSelector}]
      affinity: [{path: clusterAgent.affinity}]
    - kind: DaemonSet
      name: "*"
      if: {operator.untaintController.enabled: true}
      while: {targetSystem: linux, agents.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: agent.datadoghq.com/not-ready, operator: Equal, value: presence}]}
      tolerations: [{path: agents.tolerations, keeps: [0]}]
      node-selector: [{path: agents.nodeSelector}]
      affinity: [{path: agents.affinity}]
    - kind: Deployment
      name: "*-kube-state-metrics"
      if: {datadog.kubeStateMetricsEnabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: kube-state-metrics.tolerations}]
      node-selector: [{path: kube-state-metrics.nodeSelector}]
      affinity: [{path: kube-state-metrics.affinity}]
    - kind: Deployment
      name: "*-clusterchecks"
      if: {datadog.kubeStateMetricsCore.useClusterCheckRunners: true}
      while: {targetSystem: linux, clusterAgent.enabled: true, existingClusterAgent.join: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: clusterChecksRunner.tolerations}]
      node-selector: [{path: clusterChecksRunner.nodeSelector}]
      affinity: [{path: clusterChecksRunner.affinity}]
    - kind: Deployment
      name: "*-clusterchecks"
      if: {datadog.orchestratorExplorer.useClusterCheckRunners: true}
      while: {targetSystem: linux, clusterAgent.enabled: true, existingClusterAgent.join: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: clusterChecksRunner.tolerations}]
      node-selector: [{path: clusterChecksRunner.nodeSelector}]
      affinity: [{path: clusterChecksRunner.affinity}]
    - kind: DaemonSet
      name: "*-csi-driver-node-server"
      if: {datadog.csi.enabled: true}
      defaults: {volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: datadog-csi-driver.tolerations}]
      node-selector: [{path: datadog-csi-driver.nodeSelector}]
    - kind: Deployment
      name: "*-clusterchecks"
      if: {clusterChecksRunner.enabled: true}
      while: {targetSystem: linux, clusterAgent.enabled: true, existingClusterAgent.join: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: clusterChecksRunner.tolerations}]
      node-selector: [{path: clusterChecksRunner.nodeSelector}]
      affinity: [{path: clusterChecksRunner.affinity}]
    - kind: Deployment
      name: "*-otel-agent-gateway"
      if: {otelAgentGateway.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: otelAgentGateway.tolerations}]
      node-selector: [{path: otelAgentGateway.nodeSelector}]
      affinity: [{path: otelAgentGateway.affinity}]
  other-lists: [clusterAgent.advancedConfd.tolerations, clusterAgent.confd.tolerations, clusterAgent.datadog_cluster_yaml.tolerations, clusterAgent.envDict.tolerations, clusterChecksRunner.containers.tolerations, clusterChecksRunner.envDict.tolerations, clusterChecksRunner.networkPolicy.tolerations, clusterChecksRunner.pdb.tolerations, clusterChecksRunner.rbac.tolerations, clusterChecksRunner.remoteConfiguration.tolerations, datadog.checksd.tolerations, datadog.confd.tolerations, datadog.envDict.tolerations, datadog.hostProfiler.tolerations, datadog.kubernetesResourcesAnnotationsAsTags.tolerations, datadog.kubernetesResourcesLabelsAsTags.tolerations, datadog.namespaceAnnotationsAsTags.tolerations, datadog.namespaceLabelsAsTags.tolerations, datadog.nodeLabelsAsTags.tolerations, datadog.podAnnotationsAsTags.tolerations, datadog.podLabelsAsTags.tolerations, fips.customFipsConfig.tolerations, fips.tolerations, otelAgentGateway.autoscaling.tolerations, otelAgentGateway.configMap.tolerations, otelAgentGateway.containers.tolerations, otelAgentGateway.initContainers.tolerations, otelAgentGateway.logs.tolerations, otelAgentGateway.rbac.tolerations]
- name: datadog-operator
  version: "2.25.1"
  from: [datadog, DataDog]
  workloads:
    - kind: Deployment
      name: "*"
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [toolVersion]
- name: dcgm-exporter
  version: "4.8.2"
  from: [nvidia, NVIDIA]
  workloads:
    - kind: DaemonSet
      name: "*"
      defaults: {priorityClassName: system-node-critical, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [basicAuth.users.tolerations]
  open: [customMetrics, initContainers]
- name: descheduler
  version: "0.36.0"
  from: [kubernetes-sigs, k8s.io]
  workloads:
    - kind: CronJob
      name: "*"
      while: {kind: CronJob}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*"
      if: {kind: Deployment}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [activeDeadlineSeconds, cmdOptions, deschedulerPolicy, failedJobsHistoryLimit, startingDeadlineSeconds, successfulJobsHistoryLimit, timeZone, ttlSecondsAfterFinished]
- name: eks-node-monitoring-agent
  version: "1.7.0"
  from: [aws, eks]
  add-on: eks-node-monitoring-agent
  workloads:
    - kind: DaemonSet
      name: "*"
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}, {key: sagemaker.amazonaws.com/compute-type, operator: NotIn, values: [hyperpod]}, {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}
      tolerations: [{path: nodeAgent.tolerations, clears: true}]
      node-selector: [{path: nodeAgent.nodeSelector}]
      affinity: [{path: nodeAgent.affinity}]
    - kind: DaemonSet
      name: dcgm-server
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node.kubernetes.io/instance-type, operator: In, values: [g3.16xlarge, g3.4xlarge, g3.8xlarge, g3s.xlarge, g4dn.12xlarge, g4dn.16xlarge, g4dn.2xlarge, g4dn.4xlarge, g4dn.8xlarge, g4dn.metal, g4dn.xlarge, g5.12xlarge, g5.16xlarge, g5.24xlarge, g5.2xlarge, g5.48xlarge, g5.4xlarge, g5.8xlarge, g5.xlarge, g5g.16xlarge, g5g.2xlarge, g5g.4xlarge, g5g.8xlarge, g5g.metal, g5g.xlarge, g6.12xlarge, g6.16xlarge, g6.24xlarge, g6.2xlarge, g6.48xlarge, g6.4xlarge, g6.8xlarge, g6.xlarge, g6e.12xlarge, g6e.16xlarge, g6e.24xlarge, g6e.2xlarge, g6e.48xlarge, g6e.4xlarge, g6e.8xlarge, g6e.xlarge, g6f.2xlarge, g6f.4xlarge, g6f.large, g6f.xlarge, g7.12xlarge, g7.24xlarge, g7.2xlarge, g7.48xlarge, g7.4xlarge, g7.8xlarge, g7e.12xlarge, g7e.24xlarge, g7e.2xlarge, g7e.48xlarge, g7e.4xlarge, g7e.8xlarge, gr6.4xlarge, gr6.8xlarge, gr6f.4xlarge, p2.16xlarge, p2.8xlarge, p2.xlarge, p3.16xlarge, p3.2xlarge, p3.8xlarge, p3dn.24xlarge, p4d.24xlarge, p4de.24xlarge, p5.48xlarge, p5.4xlarge, p5e.48xlarge, p5en.48xlarge, p6-b200.48xlarge, p6-b300.48xlarge, p6e-gb200.36xlarge, p6e-gb300.36xlarge]}, {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto, hybrid]}, {key: sagemaker.amazonaws.com/compute-type, operator: NotIn, values: [hyperpod]}, {key: kubernetes.io/arch, operator: In, values: [amd64]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical}
      tolerations: [{path: dcgmAgent.tolerations}]
      node-selector: [{path: dcgmAgent.nodeSelector}]
      affinity: [{path: dcgmAgent.affinity}]
  other-lists: [nodeAgent.monitors.tolerations]
- name: eks-pod-identity-agent
  version: "1.2.0"
  from: [aws, eks]
  add-on: eks-pod-identity-agent
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {daemonsets.cloud.create: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}, {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}, {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, hybrid, auto]}]}]}}}, hostNetwork: true, priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: DaemonSet
      name: "*-hybrid"
      if: {daemonsets.hybrid.create: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}, {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}, {key: eks.amazonaws.com/compute-type, operator: In, values: [hybrid]}, {key: os.bottlerocket.aws/variant, operator: DoesNotExist}, {key: os.bottlerocket.aws/version, operator: DoesNotExist}]}]}}}, hostNetwork: true, priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: daemonsets.hybrid.affinity}]
    - kind: DaemonSet
      name: "*-hybrid-bottlerocket"
      if: {daemonsets.hybrid-bottlerocket.create: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}, {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}, {key: eks.amazonaws.com/compute-type, operator: In, values: [hybrid]}, {key: os.bottlerocket.aws/variant, operator: Exists}, {key: os.bottlerocket.aws/version, operator: Exists}]}]}}}, hostNetwork: true, priorityClassName: system-node-critical, tolerations: [{operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: daemonsets.hybrid-bottlerocket.affinity}]
  other-lists: [agent.additionalArgs.tolerations, daemonsets.tolerations, init.additionalArgs.tolerations]
- name: external-dns
  version: "1.21.1"
  from: [kubernetes-sigs]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [extraArgs]
- name: external-secrets
  version: "2.9.0"
  from: [external-secrets]
  workloads:
    - kind: Deployment
      name: "*-cert-controller"
      while: {certController.create: true, webhook.certManager.enabled: false}
      tolerations: [{path: certController.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: certController.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: certController.affinity}, {path: global.affinity, fallback: true}]
    - kind: Deployment
      name: "*"
      while: {createOperator: true}
      tolerations: [{path: podSpecExtra.tolerations}, {path: tolerations, fallback: true}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: podSpecExtra.nodeSelector}, {path: nodeSelector, fallback: true}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: podSpecExtra.affinity}, {path: affinity, fallback: true}, {path: global.affinity, fallback: true}]
    - kind: Deployment
      name: "*-webhook"
      while: {webhook.create: true}
      tolerations: [{path: webhook.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: webhook.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: webhook.affinity}, {path: global.affinity, fallback: true}]
    - kind: Deployment
      name: bitwarden-sdk-server
      if: {bitwarden-sdk-server.enabled: true}
      tolerations: [{path: bitwarden-sdk-server.tolerations}]
      node-selector: [{path: bitwarden-sdk-server.nodeSelector}]
      affinity: [{path: bitwarden-sdk-server.affinity}]
  other-lists: [bitwarden-sdk-server.autoscaling.tolerations, certController.extraArgs.tolerations, genericTargets.tolerations, webhook.extraArgs.tolerations]
  open: [extraArgs, podSpecExtra]
- name: falco
  version: "9.1.0"
  from: [falco]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {controller.kind: daemonset}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*-falcosidekick"
      if: {falcosidekick.enabled: true}
      tolerations: [{path: falcosidekick.tolerations}]
      node-selector: [{path: falcosidekick.nodeSelector}]
      affinity: [{path: falcosidekick.affinity}]
    - kind: Deployment
      name: "*"
      if: {controller.kind: deployment}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*-k8s-metacollector"
      if: {collectors.kubernetes.enabled: true}
      tolerations: [{path: k8s-metacollector.tolerations}]
      node-selector: [{path: k8s-metacollector.nodeSelector}]
      affinity: [{path: k8s-metacollector.affinity}]
    - kind: Deployment
      name: "*-talon"
      if: {responseActions.enabled: true}
      tolerations: [{path: falco-talon.tolerations}]
      node-selector: [{path: falco-talon.nodeSelector}]
      affinity: [{path: falco-talon.affinity}]
  other-lists: [falcoctl.config.tolerations, falcosidekick.config.tolerations, falcosidekick.grafana.tolerations, falcosidekick.podSecurityPolicy.tolerations, falcosidekick.prometheusRules.tolerations, falcosidekick.testConnection.tolerations, falcosidekick.webui.redis.tolerations, falcosidekick.webui.tolerations]
  open: [customRules, falco]
- name: falcon-sensor
  version: "1.36.0"
  from: [crowdstrike]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {node.cleanupOnly: false, node.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: kubernetes.azure.com/scalesetpriority, operator: Equal, value: spot}]}
      tolerations: [{path: node.daemonset.tolerations, clears: true}]
    - kind: DaemonSet
      name: "*-node-cleanup"
      while: {node.enabled: true, node.hooks.postDelete.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: kubernetes.azure.com/scalesetpriority, operator: Equal, value: spot}]}
      tolerations: [{path: node.daemonset.tolerations, clears: true}]
    - kind: Deployment
      name: "*-injector"
      if: {container.enabled: true}
      tolerations: [{path: container.tolerations}]
    - kind: Job
      name: "*-ns-labeler"
      if: {testing.labelNamespace: true}
      while: {node.enabled: true}
  other-lists: [container.aitap.tolerations, container.azure.tolerations, container.gcp.tolerations, container.networkPolicy.tolerations]
  open: [falcon, namespaceOverride]
- name: filebeat
  version: "8.5.1"
  from: [elastic]
  workloads:
    - kind: DaemonSet
      name: "*-filebeat"
      while: {daemonset.enabled: true}
      tolerations: [{path: extraVolumes.tolerations}, {path: tolerations, fallback: true}, {path: daemonset.tolerations, fallback: true}]
      node-selector: [{path: extraVolumes.nodeSelector}, {path: nodeSelector, fallback: true}, {path: daemonset.nodeSelector, fallback: true}]
      affinity: [{path: extraVolumes.affinity}, {path: affinity, fallback: true}, {path: daemonset.affinity, fallback: true}]
    - kind: Deployment
      name: "*-filebeat"
      if: {deployment.enabled: true}
      tolerations: [{path: extraVolumes.tolerations}, {path: tolerations, fallback: true}, {path: deployment.tolerations, fallback: true}]
      node-selector: [{path: extraVolumes.nodeSelector}, {path: deployment.nodeSelector, fallback: true}]
      affinity: [{path: extraVolumes.affinity}, {path: deployment.affinity, fallback: true}]
  other-lists: [daemonset.filebeatConfig.tolerations, deployment.filebeatConfig.tolerations, secretMounts.tolerations]
  open: [envFrom, extraEnvs, extraVolumeMounts, extraVolumes, filebeatConfig]
- name: flannel
  version: v0.28.9
  from: [flannel]
  workloads:
    - kind: DaemonSet
      name: "kube-*-ds"
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]}}}, hostNetwork: true, priorityClassName: system-node-critical, tolerations: [{effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}], volumes: [{hostPath: {path: cni/net.d}}]}
      tolerations: [{path: flannel.tolerations, clears: true}]
      node-selector: [{path: flannel.nodeSelector}]
  other-lists: [netpol.tolerations]
- name: fluent-bit
  version: "0.58.1"
  from: [fluent]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {kind: DaemonSet}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*"
      if: {kind: Deployment}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [config.extraFiles.tolerations, config.upstream.tolerations, hotReload.tolerations]
  open: [luaScripts]
- name: fluentd
  version: "0.6.0"
  from: [fluent]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {kind: DaemonSet}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*"
      if: {kind: Deployment}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: StatefulSet
      name: "*"
      if: {kind: StatefulSet}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [extraFilesConfigMapNameOverride, fileConfigs, mainConfigMapNameOverride, priorityClassName]
- name: flux-instance
  version: "0.49.0"
  from: [controlplaneio]
  workloads:
    - kind: Job
      name: "*-healthcheck"
      if: {healthcheck.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]}}}}
      tolerations: [{path: healthcheck.tolerations}]
      node-selector: [{path: healthcheck.nodeSelector}]
      affinity: [{path: healthcheck.affinity}]
  other-lists: [instance.cluster.tolerations, instance.kustomize.tolerations]
- name: flux-operator
  version: "0.49.0"
  from: [controlplaneio]
  workloads:
    - kind: Deployment
      name: "*"
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]}}}}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [web.config.tolerations]
- name: gateway-helm
  version: "1.9.0"
  from: [envoyproxy]
  workloads:
    - kind: Deployment
      name: envoy-gateway
      tolerations: [{path: deployment.pod.tolerations}]
      node-selector: [{path: deployment.pod.nodeSelector}]
      affinity: [{path: deployment.pod.affinity}]
    - kind: Job
      name: "*-certgen"
      tolerations: [{path: certgen.job.tolerations}]
      node-selector: [{path: certgen.job.nodeSelector}]
      affinity: [{path: certgen.job.affinity}]
  other-lists: [config.envoyGateway.tolerations]
  open: [fullnameOverride, nameOverride]
- name: gha-runner-scale-set
  version: "0.14.2"
  from: [actions]
  workloads:
    - kind: AutoscalingRunnerSet
      name: "*"
      tolerations: [{path: template.spec.tolerations}]
      node-selector: [{path: template.spec.nodeSelector}]
      affinity: [{path: template.spec.affinity}]
  open: [githubConfigSecret, listenerMetrics, listenerTemplate, runnerGroup, runnerScaleSetName]
- name: gha-runner-scale-set-controller
  version: "0.14.2"
  from: [actions]
  workloads:
    - kind: Deployment
      name: "*-gha-rs-controller"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [metrics]
- name: gpu-operator
  version: v26.7.0
  from: [nvidia, NVIDIA]
  workloads:
    - kind: DaemonSet
      name: "*-node-feature-discovery-worker"
      while: {nfd.enabled: true, node-feature-discovery.worker.enable: true}
      defaults: {priorityClassName: system-node-critical, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
      tolerations: [{path: node-feature-discovery.worker.tolerations, clears: true}]
      node-selector: [{path: node-feature-discovery.worker.nodeSelector}]
      affinity: [{path: node-feature-discovery.worker.affinity}]
    - kind: Deployment
      name: "*-node-feature-discovery-master"
      while: {nfd.enabled: true, node-feature-discovery.master.enable: true}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}]}
      tolerations: [{path: node-feature-discovery.master.tolerations, clears: true}]
      node-selector: [{path: node-feature-discovery.master.nodeSelector}]
      affinity: [{path: node-feature-discovery.master.affinity}]
    - kind: Deployment
      name: "*-node-feature-discovery-gc"
      while: {nfd.enabled: true, node-feature-discovery.gc.enable: true}
      tolerations: [{path: node-feature-discovery.gc.tolerations}]
      node-selector: [{path: node-feature-discovery.gc.nodeSelector}]
      affinity: [{path: node-feature-discovery.gc.affinity}]
    - kind: Deployment
      name: "*"
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}]}
      tolerations: [{path: operator.tolerations, clears: true}]
      node-selector: [{path: operator.nodeSelector}]
      affinity: [{path: operator.affinity}]
    - kind: ClusterPolicy
      name: cluster-policy
      while: {clusterPolicy.deployCR: true}
      defaults: {tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
      tolerations: [{path: daemonsets.tolerations}]
    - kind: Job
      name: "*-node-feature-discovery-prune"
      while: {nfd.enabled: true, node-feature-discovery.postDeleteCleanup: true}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}]}
      tolerations: [{path: node-feature-discovery.master.tolerations, clears: true}]
      node-selector: [{path: node-feature-discovery.master.nodeSelector}]
      affinity: [{path: node-feature-discovery.master.affinity}]
    - kind: Job
      name: "*-cleanup-gpucluster"
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}]}
      tolerations: [{path: operator.tolerations, clears: true}]
      node-selector: [{path: operator.nodeSelector}]
    - kind: Job
      name: "*-upgrade-crd"
      while: {operator.upgradeCRD: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}]}
      tolerations: [{path: operator.tolerations, clears: true}]
      node-selector: [{path: operator.nodeSelector}]
    - kind: DaemonSet
      name: "*-node-feature-discovery-topology-updater"
      if: {node-feature-discovery.topologyUpdater.enable: true}
      while: {nfd.enabled: true}
      defaults: {priorityClassName: system-node-critical}
      tolerations: [{path: node-feature-discovery.topologyUpdater.tolerations}]
      node-selector: [{path: node-feature-discovery.topologyUpdater.nodeSelector}]
      affinity: [{path: node-feature-discovery.topologyUpdater.affinity}]
    - kind: Job
      name: "*-cleanup-crd"
      if: {operator.cleanupCRD: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}]}
      tolerations: [{path: operator.tolerations, clears: true}]
      node-selector: [{path: operator.nodeSelector}]
  other-lists: [dcgm.tolerations, driver.certConfig.tolerations, driver.kernelModuleConfig.tolerations, driver.licensingConfig.tolerations, driver.nvidiaDriverCRD.tolerations, driver.repoConfig.tolerations, driver.virtualTopology.tolerations, gdrcopy.tolerations, gds.tolerations, kataManager.config.tolerations, kataManager.tolerations, migManager.gpuClientsConfig.tolerations, node-feature-discovery.featureGates.tolerations, nodeStatusExporter.tolerations, vgpuDeviceManager.config.tolerations, vgpuManager.driverManager.tolerations, vgpuManager.kernelModuleConfig.tolerations, vgpuManager.tolerations]
  open: [nameOverride]
- name: grafana
  version: "12.11.1"
  from: [grafana]
  workloads:
    - kind: Deployment
      name: "*"
      while: {useStatefulSet: false}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*-image-renderer"
      if: {imageRenderer.enabled: true}
      tolerations: [{path: imageRenderer.tolerations}]
      node-selector: [{path: imageRenderer.nodeSelector}]
      affinity: [{path: imageRenderer.affinity}]
    - kind: StatefulSet
      name: "*"
      if: {useStatefulSet: true}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [imageRenderer.autoscaling.tolerations, imageRenderer.envValueFrom.tolerations, imageRenderer.networkPolicy.tolerations, listenerSet.tolerations, route.tolerations]
  open: [adminPassword, alerting, args, command, dashboardProviders, dashboards, dashboardsConfigMaps, datasources, envValueFrom, fullnameOverride, lifecycleHooks, nameOverride, notifiers, priorityClassName, schedulerName]
- name: grafana-operator
  version: "5.24.0"
  from: [grafana]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [volumes.dashboards.tolerations]
- name: ingress-nginx
  version: "4.15.1"
  from: [kubernetes, ingress-nginx]
  workloads:
    - kind: Deployment
      name: "*-controller"
      while: {controller.kind: Deployment}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Job
      name: "*-admission-create"
      while: {controller.admissionWebhooks.certManager.enabled: false, controller.admissionWebhooks.enabled: true, controller.admissionWebhooks.patch.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: controller.admissionWebhooks.patch.tolerations}]
      node-selector: [{path: controller.admissionWebhooks.patch.nodeSelector}]
    - kind: Job
      name: "*-admission-patch"
      while: {controller.admissionWebhooks.certManager.enabled: false, controller.admissionWebhooks.enabled: true, controller.admissionWebhooks.patch.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: controller.admissionWebhooks.patch.tolerations}]
      node-selector: [{path: controller.admissionWebhooks.patch.nodeSelector}]
    - kind: DaemonSet
      name: "*-controller"
      if: {controller.kind: DaemonSet}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: "*-defaultbackend"
      if: {defaultBackend.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: defaultBackend.tolerations}]
      node-selector: [{path: defaultBackend.nodeSelector}]
      affinity: [{path: defaultBackend.affinity}]
  other-lists: [controller.addHeaders.tolerations, controller.config.tolerations, controller.containerPort.tolerations, controller.extraArgs.tolerations, controller.hostname.tolerations, controller.proxySetHeaders.tolerations, controller.sysctls.tolerations, defaultBackend.autoscaling.tolerations, defaultBackend.extraArgs.tolerations, defaultBackend.networkPolicy.tolerations]
  open: [fullnameOverride, nameOverride, tcp, udp]
- name: istiod
  version: "1.30.3"
  from: [istio]
  workloads:
    - kind: Deployment
      name: "*"
      defaults: {tolerations: [{key: cni.istio.io/not-ready, operator: Exists}]}
      tolerations: [{path: pilot.tolerations, keeps: [0]}, {path: tolerations, fallback: true, keeps: [0]}]
      node-selector: [{path: nodeSelector}, {path: pilot.nodeSelector}]
      affinity: [{path: pilot.affinity}, {path: affinity, fallback: true}]
  other-lists: [gateways.seccompProfile.tolerations, global.istiod.tolerations, global.logging.tolerations, global.meshNetworks.tolerations, global.multiCluster.tolerations, global.networkPolicy.tolerations, global.proxy.tolerations, global.proxy_init.tolerations, global.sds.tolerations, global.sts.tolerations, global.tolerations, global.waypoint.tolerations]
  open: [autoscaleBehavior, cni, compatibilityVersion, crlConfigMapName, defaults, gatewayClasses, meshConfig, platform, profile, seccompProfile, sidecarInjectorWebhook, trafficDistribution]
- name: jenkins
  version: "5.9.53"
  from: [jenkins]
  workloads:
    - kind: StatefulSet
      name: "*"
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
  other-lists: [additionalAgents.tolerations, additionalClouds.tolerations, agent.podTemplates.tolerations, agent.workspaceVolume.tolerations, controller.initScripts.tolerations, controller.securityContextCapabilities.tolerations, persistence.dataSource.tolerations]
  open: [NetworkPolicy, backup, master]
- name: jupyterhub
  version: "4.4.0"
  from: [jupyter]
  workloads:
    - kind: DaemonSet
      name: continuous-image-puller
      while: {prePuller.continuous.enabled: true}
      defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, operator: Equal, value: user}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, operator: Equal, value: user}]}
      tolerations: [{path: prePuller.extraTolerations, keeps: [0, 1]}, {path: scheduling.userPods.tolerations, clears: true}, {path: singleuser.extraTolerations, keeps: [0, 1]}]
      node-selector: [{path: singleuser.nodeSelector}]
    - kind: Deployment
      name: hub
      defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, operator: Equal, value: core}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, operator: Equal, value: core}]}
      tolerations: [{path: hub.extraPodSpec.tolerations, clears: true}, {path: hub.tolerations, fallback: true, keeps: [0, 1]}, {path: scheduling.corePods.tolerations, fallback: true, clears: true}]
      node-selector: [{path: hub.extraPodSpec.nodeSelector}, {path: hub.nodeSelector, fallback: true}]
      affinity: [{path: hub.extraPodSpec.affinity}]
    - kind: Deployment
      name: proxy
      defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, operator: Equal, value: core}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, operator: Equal, value: core}]}
      tolerations: [{path: proxy.chp.tolerations, keeps: [0, 1]}, {path: scheduling.corePods.tolerations, clears: true}]
      node-selector: [{path: proxy.chp.nodeSelector}]
    - kind: Deployment
      name: user-scheduler
      while: {scheduling.userScheduler.enabled: true}
      defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, operator: Equal, value: core}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, operator: Equal, value: core}]}
      tolerations: [{path: scheduling.corePods.tolerations, clears: true}, {path: scheduling.userScheduler.tolerations, keeps: [0, 1]}]
      node-selector: [{path: scheduling.userScheduler.nodeSelector}]
    - kind: StatefulSet
      name: user-placeholder
      while: {scheduling.userPlaceholder.enabled: true}
      defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, operator: Equal, value: user}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, operator: Equal, value: user}]}
      tolerations: [{path: scheduling.userPods.tolerations, clears: true}, {path: singleuser.extraTolerations, keeps: [0, 1]}]
      node-selector: [{path: singleuser.nodeSelector}]
    - kind: DaemonSet
      name: hook-image-puller
      while: {prePuller.hook.enabled: true}
      defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, operator: Equal, value: user}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, operator: Equal, value: user}]}
      tolerations: [{path: prePuller.extraTolerations, keeps: [0, 1]}, {path: scheduling.userPods.tolerations, clears: true}, {path: singleuser.extraTolerations, keeps: [0, 1]}]
      node-selector: [{path: singleuser.nodeSelector}]
    - kind: Job
      name: hook-image-awaiter
      while: {prePuller.hook.enabled: true}
      defaults: {tolerations: [{effect: NoSchedule, key: hub.jupyter.org/dedicated, operator: Equal, value: core}, {effect: NoSchedule, key: hub.jupyter.org_dedicated, operator: Equal, value: core}]}
      tolerations: [{path: prePuller.hook.tolerations, keeps: [0, 1]}, {path: scheduling.corePods.tolerations, clears: true}]
      node-selector: [{path: prePuller.hook.nodeSelector}]
  other-lists: [hub.extraFiles.tolerations, hub.services.tolerations, hub.templateVars.tolerations, prePuller.extraImages.tolerations, proxy.traefik.tolerations, singleuser.extraFiles.tolerations]
- name: karpenter
  version: "1.14.1"
  from: [karpenter]
  workloads:
    - kind: Deployment
      name: "*"
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: karpenter.sh/nodepool, operator: DoesNotExist}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{key: CriticalAddonsOnly, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [initContainers]
- name: keda
  version: "2.20.2"
  from: [keda]
  workloads:
    - kind: Deployment
      name: "*-operator"
      while: {podIdentity.gcp.enabled: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: operator.tolerations}, {path: tolerations, fallback: true}]
      node-selector: [{path: operator.nodeSelector}, {path: nodeSelector, fallback: true}]
      affinity: [{path: operator.affinity}, {path: affinity, fallback: true}]
    - kind: Deployment
      name: "*-operator-metrics-apiserver"
      while: {metricsServer.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: metricsServer.tolerations}, {path: tolerations, fallback: true}]
      node-selector: [{path: metricsServer.nodeSelector}, {path: nodeSelector, fallback: true}]
      affinity: [{path: metricsServer.affinity}, {path: affinity, fallback: true}]
    - kind: Deployment
      name: "*-admission-webhooks"
      while: {webhooks.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: webhooks.tolerations}, {path: tolerations, fallback: true}]
      node-selector: [{path: webhooks.nodeSelector}, {path: nodeSelector, fallback: true}]
      affinity: [{path: webhooks.affinity}, {path: affinity, fallback: true}]
    - kind: Deployment
      name: "*-operator"
      if: {podIdentity.gcp.enabled: true}
      defaults: {nodeSelector: {iam.gke.io/gke-metadata-server-enabled: "true", kubernetes.io/os: linux}}
      tolerations: [{path: operator.tolerations}, {path: tolerations, fallback: true}]
      node-selector: [{path: operator.nodeSelector}, {path: nodeSelector, fallback: true}]
      affinity: [{path: operator.affinity}, {path: affinity, fallback: true}]
  other-lists: [extraArgs.keda.tolerations, extraArgs.metricsAdapter.tolerations]
- name: kiam
  version: "6.1.2"
  from: [uswitch, stable]
  workloads:
    - kind: DaemonSet
      name: "*-agent"
      while: {agent.enabled: true}
      defaults: {hostNetwork: true}
      tolerations: [{path: agent.tolerations}]
      node-selector: [{path: agent.nodeSelector}]
      affinity: [{path: agent.affinity}]
    - kind: DaemonSet
      name: "*-server"
      while: {server.deployment.enabled: false, server.enabled: true}
      tolerations: [{path: server.tolerations}]
      node-selector: [{path: server.nodeSelector}]
      affinity: [{path: server.affinity}]
    - kind: Deployment
      name: "*-server"
      if: {server.deployment.enabled: true}
      while: {server.enabled: true}
      tolerations: [{path: server.tolerations}]
      node-selector: [{path: server.nodeSelector}]
      affinity: [{path: server.affinity}]
  other-lists: [agent.extraArgs.tolerations, server.extraArgs.tolerations, server.seLinuxOptions.tolerations]
  open: [fullnameOverride, imagePullSecrets, nameOverride]
- name: kube-prometheus-stack
  version: "88.5.3"
  from: [prometheus]
  workloads:
    - kind: DaemonSet
      name: "*-prometheus-node-exporter"
      while: {nodeExporter.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}]}
      tolerations: [{path: prometheus-node-exporter.tolerations, clears: true}]
      node-selector: [{path: prometheus-node-exporter.nodeSelector}]
      affinity: [{path: prometheus-node-exporter.affinity}]
    - kind: Deployment
      name: "*-grafana"
      while: {grafana.enabled: true, grafana.useStatefulSet: false}
      tolerations: [{path: grafana.tolerations}]
      node-selector: [{path: grafana.nodeSelector}]
      affinity: [{path: grafana.affinity}]
    - kind: Deployment
      name: "*-kube-state-metrics"
      while: {kube-state-metrics.autosharding.enabled: false, kubeStateMetrics.enabled: true}
      tolerations: [{path: kube-state-metrics.tolerations}]
      node-selector: [{path: kube-state-metrics.nodeSelector}]
      affinity: [{path: kube-state-metrics.affinity}]
    - kind: Deployment
      name: "*-operator"
      while: {prometheusOperator.enabled: true}
      tolerations: [{path: prometheusOperator.tolerations}]
      node-selector: [{path: prometheusOperator.nodeSelector}]
      affinity: [{path: prometheusOperator.affinity}]
    - kind: Alertmanager
      name: "*-alertmanager"
      while: {alertmanager.enabled: true, cleanPrometheusOperatorObjectNames: false}
      tolerations: [{path: alertmanager.alertmanagerSpec.tolerations}]
      node-selector: [{path: alertmanager.alertmanagerSpec.nodeSelector}]
      affinity: [{path: alertmanager.alertmanagerSpec.affinity}]
    - kind: Prometheus
      name: "*-prometheus"
      while: {cleanPrometheusOperatorObjectNames: false, prometheus.agentMode: false, prometheus.enabled: true}
      tolerations: [{path: prometheus.prometheusSpec.tolerations}]
      node-selector: [{path: prometheus.prometheusSpec.nodeSelector}]
      affinity: [{path: prometheus.prometheusSpec.affinity}]
    - kind: Job
      name: "*-admission-create"
      while: {prometheusOperator.admissionWebhooks.certManager.enabled: false, prometheusOperator.admissionWebhooks.enabled: true, prometheusOperator.admissionWebhooks.patch.enabled: true, prometheusOperator.enabled: true}
      tolerations: [{path: prometheusOperator.admissionWebhooks.patch.tolerations}]
      node-selector: [{path: prometheusOperator.admissionWebhooks.patch.nodeSelector}]
      affinity: [{path: prometheusOperator.admissionWebhooks.patch.affinity}]
    - kind: Job
      name: "*-admission-patch"
      while: {prometheusOperator.admissionWebhooks.certManager.enabled: false, prometheusOperator.admissionWebhooks.enabled: true, prometheusOperator.admissionWebhooks.patch.enabled: true, prometheusOperator.enabled: true}
      tolerations: [{path: prometheusOperator.admissionWebhooks.patch.tolerations}]
      node-selector: [{path: prometheusOperator.admissionWebhooks.patch.nodeSelector}]
      affinity: [{path: prometheusOperator.admissionWebhooks.patch.affinity}]
    - kind: StatefulSet
      name: "*-kube-state-metrics"
      if: {kube-state-metrics.autosharding.enabled: true}
      while: {kubeStateMetrics.enabled: true}
      tolerations: [{path: kube-state-metrics.tolerations}]
      node-selector: [{path: kube-state-metrics.nodeSelector}]
      affinity: [{path: kube-state-metrics.affinity}]
    - kind: Deployment
      name: "*-grafana-image-renderer"
      if: {grafana.imageRenderer.enabled: true}
      while: {grafana.enabled: true}
      tolerations: [{path: grafana.imageRenderer.tolerations}]
      node-selector: [{path: grafana.imageRenderer.nodeSelector}]
      affinity: [{path: grafana.imageRenderer.affinity}]
    - kind: StatefulSet
      name: "*-grafana"
      if: {grafana.useStatefulSet: true}
      while: {grafana.enabled: true}
      tolerations: [{path: grafana.tolerations}]
      node-selector: [{path: grafana.nodeSelector}]
      affinity: [{path: grafana.affinity}]
    - kind: DaemonSet
      name: "*-prometheus-windows-exporter"
      if: {windowsMonitoring.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: windows}, tolerations: [{effect: NoSchedule, operator: Exists}]}
      tolerations: [{path: prometheus-windows-exporter.tolerations, clears: true}]
      node-selector: [{path: prometheus-windows-exporter.nodeSelector}]
      affinity: [{path: prometheus-windows-exporter.affinity}]
    - kind: Deployment
      name: "*-operator-webhook"
      if: {prometheusOperator.admissionWebhooks.deployment.enabled: true}
      while: {prometheusOperator.enabled: true}
      tolerations: [{path: prometheusOperator.admissionWebhooks.deployment.tolerations}]
      node-selector: [{path: prometheusOperator.admissionWebhooks.deployment.nodeSelector}]
      affinity: [{path: prometheusOperator.admissionWebhooks.deployment.affinity}]
    - kind: PrometheusAgent
      name: "*-prometheus"
      if: {prometheus.agentMode: true}
      while: {cleanPrometheusOperatorObjectNames: false, prometheus.enabled: true}
      tolerations: [{path: prometheus.prometheusSpec.tolerations}]
      node-selector: [{path: prometheus.prometheusSpec.nodeSelector}]
      affinity: [{path: prometheus.prometheusSpec.affinity}]
    - kind: ThanosRuler
      name: "*-thanos-ruler"
      if: {thanosRuler.enabled: true}
      while: {cleanPrometheusOperatorObjectNames: false}
      tolerations: [{path: thanosRuler.thanosRulerSpec.tolerations}]
      node-selector: [{path: thanosRuler.thanosRulerSpec.nodeSelector}]
      affinity: [{path: thanosRuler.thanosRulerSpec.affinity}]
    - kind: Alertmanager
      name: "*"
      if: {cleanPrometheusOperatorObjectNames: true}
      while: {alertmanager.enabled: true}
      tolerations: [{path: alertmanager.alertmanagerSpec.tolerations}]
      node-selector: [{path: alertmanager.alertmanagerSpec.nodeSelector}]
      affinity: [{path: alertmanager.alertmanagerSpec.affinity}]
    - kind: Prometheus
      name: "*"
      if: {cleanPrometheusOperatorObjectNames: true}
      while: {prometheus.agentMode: false, prometheus.enabled: true}
      tolerations: [{path: prometheus.prometheusSpec.tolerations}]
      node-selector: [{path: prometheus.prometheusSpec.nodeSelector}]
      affinity: [{path: prometheus.prometheusSpec.affinity}]
  other-lists: [additionalPrometheusRules.tolerations, additionalPrometheusRulesMap.tolerations, alertmanager.route.tolerations, alertmanager.templateFiles.tolerations, crds.upgradeJob.tolerations, grafana.alerting.tolerations, grafana.dashboardProviders.tolerations, grafana.dashboardsConfigMaps.tolerations, grafana.datasources.tolerations, grafana.envValueFrom.tolerations, grafana.lifecycleHooks.tolerations, grafana.listenerSet.tolerations, grafana.notifiers.tolerations, grafana.route.tolerations, kube-state-metrics.kubeRBACProxy.tolerations, kube-state-metrics.selectorOverride.tolerations, prometheus-node-exporter.kubeRBACProxy.tolerations, prometheus.route.tolerations, prometheusOperator.featureGates.tolerations, thanosRuler.extraSecret.tolerations, thanosRuler.route.tolerations, thanosRuler.tolerations]
- name: kube-state-metrics
  version: "8.4.0"
  from: [prometheus]
  workloads:
    - kind: Deployment
      name: "*"
      while: {autosharding.enabled: false}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: StatefulSet
      name: "*"
      if: {autosharding.enabled: true}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [kubeRBACProxy.tolerations]
  open: [priorityClassName, selectorOverride]
- name: kuberay-operator
  version: "1.7.0"
  from: [ray-project, kuberay]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [useKubernetesProxy, watchNamespace]
- name: kured
  version: "6.1.0"
  from: [kubereboot]
  workloads:
    - kind: DaemonSet
      name: "*"
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane}, {effect: NoSchedule, key: node-role.kubernetes.io/master}]}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [extraArgs, fullnameOverride, initContainers, nameOverride]
- name: kyverno
  version: "3.9.0"
  from: [kyverno]
  workloads:
    - kind: Deployment
      name: "*-admission-controller"
      while: {global.templating.debug: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: admissionController.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: admissionController.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Deployment
      name: "*-background-controller"
      while: {backgroundController.enabled: true, global.templating.debug: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: backgroundController.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: backgroundController.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Deployment
      name: "*-cleanup-controller"
      while: {cleanupController.enabled: true, global.templating.debug: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: cleanupController.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: cleanupController.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Deployment
      name: "*-reports-controller"
      while: {global.templating.debug: false, reportsController.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: reportsController.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: reportsController.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Job
      name: "*-migrate-resources"
      while: {crds.migration.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: crds.migration.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: crds.migration.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Job
      name: "*-rm-webhooks"
      while: {webhooksCleanup.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: webhooksCleanup.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: webhooksCleanup.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Job
      name: "*-scale-to-zero"
      while: {webhooksCleanup.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: webhooksCleanup.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: webhooksCleanup.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Deployment
      name: "*-reports-server"
      if: {reportsServer.enabled: true}
      tolerations: [{path: reports-server.tolerations}]
      node-selector: [{path: reports-server.nodeSelector}]
      affinity: [{path: reports-server.affinity}]
    - kind: StatefulSet
      name: "*-postgresql"
      if: {reportsServer.enabled: true}
      tolerations: [{path: reports-server.postgresql.primary.tolerations}]
      node-selector: [{path: reports-server.postgresql.primary.nodeSelector}]
      affinity: [{path: reports-server.postgresql.primary.affinity}]
    - kind: Job
      name: "*-reports-server-pre-delete-api-services-cleanup"
      if: {reportsServer.enabled: true}
      tolerations: [{path: reports-server.apiServicesManagement.tolerations}, {path: reports-server.tolerations, fallback: true}]
      node-selector: [{path: reports-server.apiServicesManagement.nodeSelector}, {path: reports-server.nodeSelector, fallback: true}]
  other-lists: [admissionController.sigstoreVolume.tolerations, backgroundController.extraArgs.tolerations, backgroundController.featuresOverride.tolerations, cleanupController.extraArgs.tolerations, cleanupController.featuresOverride.tolerations, config.webhooks.tolerations, imagePullSecrets.tolerations, metricsConfig.metricsExposure.tolerations, metricsConfig.namespaces.tolerations, reports-server.postgresql.backup.cronjob.tolerations, reports-server.postgresql.backup.tolerations, reports-server.postgresql.readReplicas.tolerations, reportsController.extraArgs.tolerations, reportsController.featuresOverride.tolerations, reportsController.sigstoreVolume.tolerations, test.tolerations]
  open: [mode]
  removed: {cleanupJobs: '<3.3', policyReportsCleanup: '<3.5.1'}
- name: loki
  version: "18.11.0"
  from: [grafana]
  workloads:
    - kind: DaemonSet
      name: "*-canary"
      while: {lokiCanary.enabled: true, lokiCanary.kind: DaemonSet}
      tolerations: [{path: lokiCanary.tolerations}]
      node-selector: [{path: lokiCanary.nodeSelector}]
      affinity: [{path: lokiCanary.affinity}]
    - kind: Deployment
      name: "*-gateway"
      while: {gateway.enabled: true}
      tolerations: [{path: gateway.tolerations}, {path: defaults.tolerations, fallback: true}]
      node-selector: [{path: gateway.nodeSelector}, {path: defaults.nodeSelector, fallback: true}]
      affinity: [{path: gateway.affinity}]
    - kind: StatefulSet
      name: "*-chunks-cache"
      while: {chunksCache.enabled: true, memcached.enabled: true}
      tolerations: [{path: chunksCache.tolerations}]
      node-selector: [{path: chunksCache.nodeSelector}]
      affinity: [{path: chunksCache.affinity}]
    - kind: StatefulSet
      name: "*"
      while: {deploymentMode: Monolithic, singleBinary.enabled: true, singleBinary.kind: StatefulSet}
      tolerations: [{path: singleBinary.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: singleBinary.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: singleBinary.affinity}]
    - kind: StatefulSet
      name: "*-results-cache"
      while: {memcached.enabled: true, resultsCache.enabled: true}
      tolerations: [{path: resultsCache.tolerations}]
      node-selector: [{path: resultsCache.nodeSelector}]
      affinity: [{path: resultsCache.affinity}]
    - kind: Deployment
      name: "*-rollout-operator"
      if: {rollout_operator.enabled: true}
      tolerations: [{path: rollout_operator.tolerations}]
      node-selector: [{path: rollout_operator.nodeSelector}]
      affinity: [{path: rollout_operator.affinity}]
    - kind: Deployment
      name: "*-distributor"
      if: {deploymentMode: Distributed}
      tolerations: [{path: distributor.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: distributor.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: distributor.affinity}]
    - kind: Deployment
      name: "*-querier"
      if: {deploymentMode: Distributed}
      tolerations: [{path: querier.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: querier.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: querier.affinity}]
    - kind: Deployment
      name: "*-query-frontend"
      if: {deploymentMode: Distributed}
      tolerations: [{path: queryFrontend.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: queryFrontend.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: queryFrontend.affinity}]
    - kind: Deployment
      name: "*-query-scheduler"
      if: {deploymentMode: Distributed}
      tolerations: [{path: queryScheduler.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: queryScheduler.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: queryScheduler.affinity}]
    - kind: StatefulSet
      name: "*-compactor"
      if: {deploymentMode: Distributed}
      tolerations: [{path: compactor.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: compactor.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: compactor.affinity}]
    - kind: StatefulSet
      name: "*-index-gateway"
      if: {deploymentMode: Distributed}
      tolerations: [{path: indexGateway.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: indexGateway.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: indexGateway.affinity}]
    - kind: StatefulSet
      name: "*-ingester-zone-a"
      if: {deploymentMode: Distributed}
      tolerations: [{path: ingester.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: ingester.zoneAwareReplication.zoneA.nodeSelector}]
    - kind: StatefulSet
      name: "*-ingester-zone-b"
      if: {deploymentMode: Distributed}
      tolerations: [{path: ingester.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: ingester.zoneAwareReplication.zoneB.nodeSelector}]
    - kind: StatefulSet
      name: "*-ingester-zone-c"
      if: {deploymentMode: Distributed}
      tolerations: [{path: ingester.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: ingester.zoneAwareReplication.zoneC.nodeSelector}]
    - kind: StatefulSet
      name: "*-ruler"
      if: {deploymentMode: Distributed}
      tolerations: [{path: ruler.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: ruler.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: ruler.affinity}]
    - kind: Deployment
      name: "*-read"
      if: {deploymentMode: SimpleScalable}
      tolerations: [{path: read.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: read.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: read.affinity}]
    - kind: StatefulSet
      name: "*-backend"
      if: {deploymentMode: SimpleScalable}
      tolerations: [{path: backend.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: backend.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: backend.affinity}]
    - kind: StatefulSet
      name: "*-write"
      if: {deploymentMode: SimpleScalable}
      tolerations: [{path: write.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: write.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: write.affinity}]
    - kind: Deployment
      name: "*-canary"
      if: {lokiCanary.kind: Deployment}
      tolerations: [{path: lokiCanary.tolerations}]
      node-selector: [{path: lokiCanary.nodeSelector}]
      affinity: [{path: lokiCanary.affinity}]
    - kind: StatefulSet
      name: "*-canary"
      if: {lokiCanary.kind: StatefulSet}
      tolerations: [{path: lokiCanary.tolerations}]
      node-selector: [{path: lokiCanary.nodeSelector}]
      affinity: [{path: lokiCanary.affinity}]
    - kind: DaemonSet
      name: "*"
      if: {singleBinary.kind: DaemonSet}
      while: {deploymentMode: Monolithic, singleBinary.enabled: true}
      tolerations: [{path: singleBinary.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: singleBinary.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: singleBinary.affinity}]
    - kind: Deployment
      name: "*"
      if: {singleBinary.kind: Deployment}
      while: {deploymentMode: Monolithic, singleBinary.enabled: true}
      tolerations: [{path: singleBinary.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: singleBinary.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: singleBinary.affinity}]
    - kind: StatefulSet
      name: "*-chunks-cache-l2"
      if: {chunksCache.l2.enabled: true}
      while: {chunksCache.enabled: true, memcached.enabled: true}
      tolerations: [{path: chunksCache.l2.tolerations}]
      node-selector: [{path: chunksCache.l2.nodeSelector}]
      affinity: [{path: chunksCache.l2.affinity}]
    - kind: Deployment
      name: "*-table-manager"
      if: {tableManager.enabled: true}
      tolerations: [{path: tableManager.tolerations}, {path: defaults.tolerations, fallback: true}, {path: loki.tolerations, fallback: true}]
      node-selector: [{path: tableManager.nodeSelector}, {path: defaults.nodeSelector, fallback: true}, {path: loki.nodeSelector, fallback: true}]
      affinity: [{path: tableManager.affinity}]
  other-lists: [bloomBuilder.appProtocol.tolerations, bloomBuilder.autoscaling.tolerations, bloomBuilder.kedaAutoscaling.tolerations, bloomBuilder.persistence.tolerations, bloomBuilder.statefulSetRecreateJob.tolerations, bloomBuilder.tolerations, bloomGateway.appProtocol.tolerations, bloomGateway.persistence.tolerations, bloomGateway.statefulSetRecreateJob.tolerations, bloomGateway.tolerations, bloomPlanner.appProtocol.tolerations, bloomPlanner.persistence.tolerations, bloomPlanner.statefulSetRecreateJob.tolerations, bloomPlanner.tolerations, chunksCache.extraArgs.tolerations, gateway.route.tolerations, loki.analytics.tolerations, loki.block_builder.tolerations, loki.bloom_build.tolerations, loki.bloom_gateway.tolerations, loki.commonConfig.tolerations, loki.compactor.tolerations, loki.compactor_grpc_client.tolerations, loki.distributor.tolerations, loki.extraMemberlistConfig.tolerations, loki.frontend.tolerations, loki.frontend_worker.tolerations, loki.index_gateway.tolerations, loki.ingester.tolerations, loki.ingester_client.tolerations, loki.limits_config.tolerations, loki.memberlistConfig.tolerations, loki.operational_config.tolerations, loki.pattern_ingester.tolerations, loki.querier.tolerations, loki.query_range.tolerations, loki.query_scheduler.tolerations, loki.rulerConfig.tolerations, loki.runtimeConfig.tolerations, loki.schemaConfig.tolerations, loki.server.tolerations, loki.storage_config.tolerations, loki.structuredConfig.tolerations, loki.testSchemaConfig.tolerations, memcachedExporter.extraArgs.tolerations, minio.customCommandJob.tolerations, minio.deploymentUpdate.tolerations, minio.etcd.tolerations, minio.makeBucketJob.tolerations, minio.makePolicyJob.tolerations, minio.makeServiceAccountJob.tolerations, minio.makeUserJob.tolerations, minio.metrics.tolerations, minio.networkPolicy.tolerations, minio.oidc.tolerations, minio.persistence.tolerations, minio.postJob.tolerations, minio.statefulSetUpdate.tolerations, minio.tls.tolerations, minio.tolerations, monitoring.additionalPrometheusRules.tolerations, overridesExporter.appProtocol.tolerations, overridesExporter.tolerations, patternIngester.appProtocol.tolerations, patternIngester.persistence.tolerations, patternIngester.statefulSetRecreateJob.tolerations, patternIngester.tolerations, resultsCache.extraArgs.tolerations, rollout_operator.crds.tolerations, rollout_operator.global.tolerations, rollout_operator.webhooks.tolerations, route.tolerations]
  open: [config]
- name: longhorn
  version: "1.12.1"
  from: [longhorn]
  workloads:
    - kind: DaemonSet
      name: "*-manager"
      while: {global.cattle.windowsCluster.enabled: false}
      defaults: {priorityClassName: longhorn-critical}
      tolerations: [{path: longhornManager.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: longhornManager.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Deployment
      name: "*-driver-deployer"
      while: {global.cattle.windowsCluster.enabled: false}
      tolerations: [{path: longhornDriver.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: longhornDriver.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Deployment
      name: "*-ui"
      while: {global.cattle.windowsCluster.enabled: false}
      tolerations: [{path: longhornUI.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: longhornUI.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: longhornUI.affinity}]
    - kind: Job
      name: "*-post-upgrade"
      while: {global.cattle.windowsCluster.enabled: false}
      tolerations: [{path: longhornManager.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: longhornManager.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Job
      name: "*-pre-upgrade"
      while: {global.cattle.windowsCluster.enabled: false, preUpgradeChecker.jobEnabled: true, preUpgradeChecker.upgradeVersionCheck: true}
      tolerations: [{path: longhornManager.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: longhornManager.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Job
      name: "*-uninstall"
      while: {global.cattle.windowsCluster.enabled: false}
      tolerations: [{path: longhornManager.tolerations}, {path: global.tolerations, fallback: true}]
      node-selector: [{path: longhornManager.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: DaemonSet
      name: "*-manager"
      if: {global.cattle.windowsCluster.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, priorityClassName: longhorn-critical, tolerations: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
      tolerations: [{path: global.cattle.windowsCluster.tolerations, clears: true}, {path: longhornManager.tolerations, keeps: [0]}, {path: global.tolerations, fallback: true, keeps: [0]}]
      node-selector: [{path: global.cattle.windowsCluster.nodeSelector}, {path: longhornManager.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Deployment
      name: "*-driver-deployer"
      if: {global.cattle.windowsCluster.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
      tolerations: [{path: global.cattle.windowsCluster.tolerations, clears: true}, {path: longhornDriver.tolerations, keeps: [0]}, {path: global.tolerations, fallback: true, keeps: [0]}]
      node-selector: [{path: global.cattle.windowsCluster.nodeSelector}, {path: longhornDriver.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Deployment
      name: "*-ui"
      if: {global.cattle.windowsCluster.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
      tolerations: [{path: global.cattle.windowsCluster.tolerations, clears: true}, {path: longhornUI.tolerations, keeps: [0]}, {path: global.tolerations, fallback: true, keeps: [0]}]
      node-selector: [{path: global.cattle.windowsCluster.nodeSelector}, {path: longhornUI.nodeSelector}, {path: global.nodeSelector, fallback: true}]
      affinity: [{path: longhornUI.affinity}]
    - kind: Job
      name: "*-post-upgrade"
      if: {global.cattle.windowsCluster.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
      tolerations: [{path: global.cattle.windowsCluster.tolerations, clears: true}, {path: longhornManager.tolerations, keeps: [0]}, {path: global.tolerations, fallback: true, keeps: [0]}]
      node-selector: [{path: global.cattle.windowsCluster.nodeSelector}, {path: longhornManager.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Job
      name: "*-pre-upgrade"
      if: {global.cattle.windowsCluster.enabled: true}
      while: {preUpgradeChecker.jobEnabled: true, preUpgradeChecker.upgradeVersionCheck: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
      tolerations: [{path: global.cattle.windowsCluster.tolerations, clears: true}, {path: longhornManager.tolerations, keeps: [0]}, {path: global.tolerations, fallback: true, keeps: [0]}]
      node-selector: [{path: global.cattle.windowsCluster.nodeSelector}, {path: longhornManager.nodeSelector}, {path: global.nodeSelector, fallback: true}]
    - kind: Job
      name: "*-uninstall"
      if: {global.cattle.windowsCluster.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: cattle.io/os, operator: Equal, value: linux}]}
      tolerations: [{path: global.cattle.windowsCluster.tolerations, clears: true}, {path: longhornManager.tolerations, keeps: [0]}, {path: global.tolerations, fallback: true, keeps: [0]}]
      node-selector: [{path: global.cattle.windowsCluster.nodeSelector}, {path: longhornManager.nodeSelector}, {path: global.nodeSelector, fallback: true}]
  other-lists: [persistence.shareManagerTolerations, persistence.shareManagerTolerations.tolerations]
  open: [nameOverride]
  removed: {longhornAdmissionWebhook: '<1.6', longhornConversionWebhook: '<1.6', longhornRecoveryBackend: '<1.6'}
- name: metallb
  version: "0.16.1"
  from: [metallb]
  workloads:
    - kind: DaemonSet
      name: "*-frr-k8s"
      while: {frr-k8s.frrk8s.tolerateMaster: true, frrk8s.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
      tolerations: [{path: frr-k8s.frrk8s.tolerations, keeps: [0, 1]}]
      node-selector: [{path: frr-k8s.frrk8s.nodeSelector}]
      affinity: [{path: frr-k8s.frrk8s.affinity}]
    - kind: DaemonSet
      name: "*-speaker"
      while: {speaker.enabled: true, speaker.tolerateMaster: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
      tolerations: [{path: speaker.tolerations, keeps: [0, 1]}]
      node-selector: [{path: speaker.nodeSelector}]
      affinity: [{path: speaker.affinity}]
    - kind: Deployment
      name: "*-frr-k8s-statuscleaner"
      while: {frr-k8s.frrk8s.tolerateMaster: true, frrk8s.enabled: true}
      defaults: {hostNetwork: true, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
      tolerations: [{path: frr-k8s.frrk8s.tolerations, keeps: [0, 1]}]
      affinity: [{path: frr-k8s.frrk8s.affinity}]
    - kind: Deployment
      name: "*-controller"
      while: {controller.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: DaemonSet
      name: "*-frr-k8s"
      if: {frr-k8s.frrk8s.tolerateMaster: false}
      while: {frrk8s.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: frr-k8s.frrk8s.tolerations}]
      node-selector: [{path: frr-k8s.frrk8s.nodeSelector}]
      affinity: [{path: frr-k8s.frrk8s.affinity}]
    - kind: Deployment
      name: "*-frr-k8s-statuscleaner"
      if: {frr-k8s.frrk8s.tolerateMaster: false}
      while: {frrk8s.enabled: true}
      defaults: {hostNetwork: true}
      tolerations: [{path: frr-k8s.frrk8s.tolerations}]
      affinity: [{path: frr-k8s.frrk8s.affinity}]
    - kind: DaemonSet
      name: "*-speaker"
      if: {speaker.tolerateMaster: false}
      while: {speaker.enabled: true}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: speaker.tolerations}]
      node-selector: [{path: speaker.nodeSelector}]
      affinity: [{path: speaker.affinity}]
  other-lists: [speaker.frr.tolerations]
  open: [configInline]
- name: metricbeat
  version: "8.5.1"
  from: [elastic]
  workloads:
    - kind: DaemonSet
      name: "*-metricbeat"
      while: {daemonset.enabled: true}
      tolerations: [{path: extraVolumes.tolerations}, {path: tolerations, fallback: true}, {path: daemonset.tolerations, fallback: true}]
      node-selector: [{path: extraVolumes.nodeSelector}, {path: nodeSelector, fallback: true}, {path: daemonset.nodeSelector, fallback: true}]
      affinity: [{path: extraVolumes.affinity}, {path: affinity, fallback: true}, {path: daemonset.affinity, fallback: true}]
    - kind: Deployment
      name: "*-kube-state-metrics"
      while: {kube-state-metrics.autosharding.enabled: false, kube_state_metrics.enabled: true}
      tolerations: [{path: kube-state-metrics.tolerations}]
      node-selector: [{path: kube-state-metrics.nodeSelector}]
      affinity: [{path: kube-state-metrics.affinity}]
    - kind: Deployment
      name: "*-metricbeat-metrics"
      while: {deployment.enabled: true}
      tolerations: [{path: extraVolumes.tolerations}, {path: tolerations, fallback: true}, {path: deployment.tolerations, fallback: true}]
      node-selector: [{path: extraVolumes.nodeSelector}, {path: deployment.nodeSelector, fallback: true}]
      affinity: [{path: extraVolumes.affinity}, {path: deployment.affinity, fallback: true}]
    - kind: StatefulSet
      name: "*-kube-state-metrics"
      if: {kube-state-metrics.autosharding.enabled: true}
      while: {kube_state_metrics.enabled: true}
      tolerations: [{path: kube-state-metrics.tolerations}]
      node-selector: [{path: kube-state-metrics.nodeSelector}]
      affinity: [{path: kube-state-metrics.affinity}]
  other-lists: [daemonset.metricbeatConfig.tolerations, deployment.metricbeatConfig.tolerations, secretMounts.tolerations]
  open: [envFrom, extraEnvs, extraVolumeMounts, extraVolumes, metricbeatConfig]
- name: metrics-server
  version: "3.13.1"
  from: [kubernetes-sigs, k8s.io]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [addonResizer.nanny.tolerations, addonResizer.tolerations]
  open: [tmpVolume]
- name: newrelic-logging
  version: "1.40.0"
  from: [newrelic]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {enableLinux: true, enableWindows: false}
      defaults: {tolerations: [{effect: NoSchedule, operator: Exists}, {effect: NoExecute, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
    - kind: DaemonSet
      name: "*-windows-ltsc2019"
      if: {enableWindows: true}
      defaults: {nodeSelector: {kubernetes.io/os: windows, node.kubernetes.io/windows-build: "10.0.17763"}, tolerations: [{effect: NoSchedule, operator: Exists}, {effect: NoExecute, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: windowsNodeSelector}]
    - kind: DaemonSet
      name: "*-windows-ltsc2022"
      if: {enableWindows: true}
      defaults: {nodeSelector: {kubernetes.io/os: windows, node.kubernetes.io/windows-build: "10.0.20348"}, tolerations: [{effect: NoSchedule, operator: Exists}, {effect: NoExecute, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: windowsNodeSelector}]
    - kind: DaemonSet
      name: "*"
      if: {enableWindows: true}
      while: {enableLinux: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}, {effect: NoExecute, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
  other-lists: [common-library.tolerations, global.tolerations]
  open: [cluster, endpoint, metricsEndpoint, nameOverride, priorityClassName]
- name: node-feature-discovery
  version: "0.19.0"
  from: [kubernetes-sigs, k8s.io]
  workloads:
    - kind: DaemonSet
      name: "*-worker"
      while: {worker.enable: true}
      tolerations: [{path: worker.tolerations}]
      node-selector: [{path: worker.nodeSelector}]
      affinity: [{path: worker.affinity}]
    - kind: Deployment
      name: "*-master"
      while: {master.enable: true}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}]}
      tolerations: [{path: master.tolerations, clears: true}]
      node-selector: [{path: master.nodeSelector}]
      affinity: [{path: master.affinity}]
    - kind: Deployment
      name: "*-gc"
      while: {gc.enable: true}
      tolerations: [{path: gc.tolerations}]
      node-selector: [{path: gc.nodeSelector}]
      affinity: [{path: gc.affinity}]
    - kind: Job
      name: "*-prune"
      while: {postDeleteCleanup: true}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}]}
      tolerations: [{path: master.tolerations, clears: true}]
      node-selector: [{path: master.nodeSelector}]
      affinity: [{path: master.affinity}]
    - kind: DaemonSet
      name: "*-topology-updater"
      if: {topologyUpdater.enable: true}
      tolerations: [{path: topologyUpdater.tolerations}]
      node-selector: [{path: topologyUpdater.nodeSelector}]
      affinity: [{path: topologyUpdater.affinity}]
  open: [featureGates]
- name: node-problem-detector
  version: "2.4.1"
  from: [deliveryhero]
  workloads:
    - kind: DaemonSet
      name: "*"
      defaults: {priorityClassName: system-node-critical, tolerations: [{effect: NoSchedule, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [settings.custom_monitor_definitions.tolerations]
- name: nvidia-device-plugin
  version: "0.20.0"
  from: [nvidia, NVIDIA]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {devicePlugin.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}, {matchExpressions: [{key: feature.node.kubernetes.io/cpu-model.vendor_id, operator: In, values: [NVIDIA]}]}, {matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}]}}}, priorityClassName: system-node-critical, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}], volumes: [{hostPath: {path: device-plugins}}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: DaemonSet
      name: "*-mps-control-daemon"
      while: {devicePlugin.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}, {matchExpressions: [{key: feature.node.kubernetes.io/cpu-model.vendor_id, operator: In, values: [NVIDIA]}]}, {matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}]}}}, nodeSelector: {nvidia.com/mps.capable: "true"}, priorityClassName: system-node-critical, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: DaemonSet
      name: "*-node-feature-discovery-worker"
      if: {gfd.enabled: true}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Equal, value: ""}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Equal, value: present}]}
      tolerations: [{path: nfd.worker.tolerations, clears: true}]
      node-selector: [{path: nfd.worker.nodeSelector}]
      affinity: [{path: nfd.worker.affinity}]
    - kind: DaemonSet
      name: "*-gpu-feature-discovery"
      if: {gfd.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: feature.node.kubernetes.io/pci-10de.present, operator: In, values: ["true"]}]}, {matchExpressions: [{key: feature.node.kubernetes.io/cpu-model.vendor_id, operator: In, values: [NVIDIA]}]}, {matchExpressions: [{key: nvidia.com/gpu.present, operator: In, values: ["true"]}]}]}}}, priorityClassName: system-node-critical, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*-node-feature-discovery-master"
      if: {gfd.enabled: true}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}]}
      tolerations: [{path: nfd.master.tolerations, clears: true}]
      node-selector: [{path: nfd.master.nodeSelector}]
      affinity: [{path: nfd.master.affinity}]
    - kind: Deployment
      name: "*-node-feature-discovery-gc"
      if: {gfd.enabled: true}
      tolerations: [{path: nfd.gc.tolerations}]
      node-selector: [{path: nfd.gc.nodeSelector}]
      affinity: [{path: nfd.gc.affinity}]
    - kind: Job
      name: "*-node-feature-discovery-prune"
      if: {gfd.enabled: true}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ""}]}
      tolerations: [{path: nfd.master.tolerations, clears: true}]
      node-selector: [{path: nfd.master.nodeSelector}]
      affinity: [{path: nfd.master.affinity}]
  other-lists: [config.map.tolerations, nfd.topologyUpdater.tolerations]
  open: [namespace, selectorLabelsOverride]
- name: opentelemetry-collector
  version: "0.170.0"
  from: [telemetry]
  workloads:
    - kind: DaemonSet
      name: "*-agent"
      if: {mode: daemonset}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*"
      if: {mode: deployment}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: StatefulSet
      name: "*"
      if: {mode: statefulset}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [rollout.rollingUpdate.tolerations]
  open: [alternateConfig, config, lifecycleHooks]
- name: opentelemetry-operator
  version: "0.122.0"
  from: [telemetry]
  workloads:
    - kind: Deployment
      name: "*"
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [manager.config.tolerations]
- name: origin-ca-issuer
  version: "0.5.2"
  from: [cloudflare]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
  open: [fullnameOverride, nameOverride]
- name: prometheus
  version: "29.27.0"
  from: [prometheus]
  workloads:
    - kind: DaemonSet
      name: "*-prometheus-node-exporter"
      while: {prometheus-node-exporter.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}]}
      tolerations: [{path: prometheus-node-exporter.tolerations, clears: true}]
      node-selector: [{path: prometheus-node-exporter.nodeSelector}]
      affinity: [{path: prometheus-node-exporter.affinity}]
    - kind: Deployment
      name: "*-kube-state-metrics"
      while: {kube-state-metrics.autosharding.enabled: false, kube-state-metrics.enabled: true}
      tolerations: [{path: kube-state-metrics.tolerations}]
      node-selector: [{path: kube-state-metrics.nodeSelector}]
      affinity: [{path: kube-state-metrics.affinity}]
    - kind: Deployment
      name: "*-prometheus-pushgateway"
      while: {prometheus-pushgateway.enabled: true, prometheus-pushgateway.runAsStatefulSet: false}
      tolerations: [{path: prometheus-pushgateway.tolerations}]
      node-selector: [{path: prometheus-pushgateway.nodeSelector}]
      affinity: [{path: prometheus-pushgateway.affinity}]
    - kind: Deployment
      name: "*-server"
      while: {server.daemonSet.enabled: false, server.statefulSet.enabled: false}
      tolerations: [{path: server.tolerations}]
      node-selector: [{path: server.nodeSelector}]
      affinity: [{path: server.affinity}]
    - kind: StatefulSet
      name: "*-alertmanager"
      while: {alertmanager.enabled: true}
      tolerations: [{path: alertmanager.extraPodConfigs.tolerations}, {path: alertmanager.tolerations, fallback: true}]
      node-selector: [{path: alertmanager.extraPodConfigs.nodeSelector}, {path: alertmanager.nodeSelector, fallback: true}]
      affinity: [{path: alertmanager.extraPodConfigs.affinity}, {path: alertmanager.affinity, fallback: true}]
    - kind: StatefulSet
      name: "*-kube-state-metrics"
      if: {kube-state-metrics.autosharding.enabled: true}
      while: {kube-state-metrics.enabled: true}
      tolerations: [{path: kube-state-metrics.tolerations}]
      node-selector: [{path: kube-state-metrics.nodeSelector}]
      affinity: [{path: kube-state-metrics.affinity}]
    - kind: StatefulSet
      name: "*-prometheus-pushgateway"
      if: {prometheus-pushgateway.runAsStatefulSet: true}
      while: {prometheus-pushgateway.enabled: true}
      tolerations: [{path: prometheus-pushgateway.tolerations}]
      node-selector: [{path: prometheus-pushgateway.nodeSelector}]
      affinity: [{path: prometheus-pushgateway.affinity}]
    - kind: StatefulSet
      name: "*-server"
      if: {server.statefulSet.enabled: true}
      tolerations: [{path: server.tolerations}]
      node-selector: [{path: server.nodeSelector}]
      affinity: [{path: server.affinity}]
    - kind: DaemonSet
      name: "*-server"
      if: {server.daemonSet.enabled: true}
      while: {server.statefulSet.enabled: false}
      tolerations: [{path: server.tolerations}]
      node-selector: [{path: server.nodeSelector}]
      affinity: [{path: server.affinity}]
  other-lists: [alertmanager.config.tolerations, alertmanager.configmapReload.tolerations, alertmanager.extraArgs.tolerations, alertmanager.route.tolerations, alertmanager.templates.tolerations, kube-state-metrics.kubeRBACProxy.tolerations, kube-state-metrics.selectorOverride.tolerations, prometheus-node-exporter.kubeRBACProxy.tolerations, prometheus-pushgateway.networkPolicy.tolerations, prometheus-pushgateway.route.tolerations, server.exemplars.tolerations, server.extraArgs.tolerations, server.global.tolerations, server.otlp.tolerations, server.route.tolerations, server.sidecarContainers.tolerations, server.sidecarTemplateValues.tolerations, server.tsdb.tolerations]
  open: [alertRelabelConfigs, nameOverride, ruleFiles, scrapeConfigs, serverFiles]
- name: prometheus-adapter
  version: "5.3.0"
  from: [prometheus]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  open: [dnsPolicy]
- name: prometheus-blackbox-exporter
  version: "11.17.2"
  from: [prometheus]
  workloads:
    - kind: Deployment
      name: "*"
      while: {kind: Deployment}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: DaemonSet
      name: "*"
      if: {kind: DaemonSet}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [configReloader.config.tolerations, configReloader.tolerations, route.tolerations]
  open: [config, configPath, fullnameOverride, nameOverride]
- name: prometheus-node-exporter
  version: "4.56.1"
  from: [prometheus]
  workloads:
    - kind: DaemonSet
      name: "*"
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}, {key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [kubeRBACProxy.tls.tolerations, kubeRBACProxy.tolerations]
  open: [priorityClassName]
- name: prometheus-pushgateway
  version: "3.8.0"
  from: [prometheus]
  workloads:
    - kind: Deployment
      name: "*"
      while: {runAsStatefulSet: false}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: StatefulSet
      name: "*"
      if: {runAsStatefulSet: true}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [persistentVolume.emptyDir.tolerations, route.tolerations]
  open: [networkPolicy]
- name: promtail
  version: "6.17.1"
  from: [grafana]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {daemonset.enabled: true}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*"
      if: {deployment.enabled: true}
      defaults: {tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [config.positions.tolerations, sidecar.configReloader.tolerations]
  open: [extraContainers, revisionHistoryLimit]
- name: reloader
  version: "2.2.16"
  from: [stakater]
  workloads:
    - kind: Deployment
      name: "*-reloader"
      tolerations: [{path: reloader.deployment.tolerations}]
      node-selector: [{path: reloader.deployment.nodeSelector}]
      affinity: [{path: reloader.deployment.affinity}]
  open: [namespace]
- name: rook-ceph
  version: "1.20.6"
  from: [rook]
  workloads:
    - kind: Deployment
      name: "*-operator"
      defaults: {tolerations: [{effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 5}]}
      tolerations: [{path: tolerations, keeps: [0]}]
      node-selector: [{path: nodeSelector}]
  other-lists: [discover.tolerations]
  open: [operatorMetricsBindAddress, ceph-csi-operator]
  removed: {csi: '<1.20'}
- name: rook-ceph-cluster
  version: "1.20.6"
  from: [rook]
  workloads:
    - kind: Deployment
      name: rook-ceph-tools
      if: {toolbox.enabled: true}
      defaults: {tolerations: [{effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 5}]}
      tolerations: [{path: toolbox.tolerations, keeps: [0]}]
      affinity: [{path: toolbox.affinity}]
  other-lists: [cephObjectRealms.tolerations, cephObjectZoneGroups.tolerations, cephObjectZones.tolerations, monitoring.prometheusRuleOverrides.tolerations]
  open: [cephClusterSpec, cephECBlockPools]
- name: sealed-secrets
  version: "2.18.5"
  from: [bitnami-labs]
  workloads:
    - kind: Deployment
      name: "*"
      while: {createController: true}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
- name: secrets-store-csi-driver
  version: "1.6.0"
  from: [kubernetes-sigs, k8s.io]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {linux.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: linux.tolerations, clears: true}]
      node-selector: [{path: linux.nodeSelector}]
      affinity: [{path: linux.affinity}]
    - kind: Job
      name: "*-upgrade-crds"
      while: {linux.crds.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
      tolerations: [{path: linux.tolerations, clears: true}]
      node-selector: [{path: linux.nodeSelector}]
    - kind: Job
      name: "*-keep-crds"
      while: {linux.crds.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
      tolerations: [{path: linux.tolerations, clears: true}]
      node-selector: [{path: linux.nodeSelector}]
    - kind: DaemonSet
      name: "*-windows"
      if: {windows.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: windows.tolerations, clears: true}]
      node-selector: [{path: windows.nodeSelector}]
      affinity: [{path: windows.affinity}]
  other-lists: [windows.driver.tolerations, windows.registrar.tolerations]
  open: [fullnameOverride, nameOverride]
- name: secrets-store-csi-driver-provider-aws
  version: "3.1.1"
  from: [aws, eks]
  workloads:
    - kind: DaemonSet
      name: secrets-store-csi-driver
      while: {secrets-store-csi-driver.install: true, secrets-store-csi-driver.linux.enabled: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}, {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: secrets-store-csi-driver.linux.tolerations, clears: true}]
      node-selector: [{path: secrets-store-csi-driver.linux.nodeSelector}]
      affinity: [{path: secrets-store-csi-driver.linux.affinity}]
    - kind: DaemonSet
      name: "*"
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]}]}}}, nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Job
      name: secrets-store-csi-driver-upgrade-crds
      while: {secrets-store-csi-driver.install: true, secrets-store-csi-driver.linux.crds.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
      tolerations: [{path: secrets-store-csi-driver.linux.tolerations, clears: true}]
      node-selector: [{path: secrets-store-csi-driver.linux.nodeSelector}]
    - kind: Job
      name: secrets-store-csi-driver-keep-crds
      while: {secrets-store-csi-driver.install: true, secrets-store-csi-driver.linux.crds.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}, tolerations: [{operator: Exists}]}
      tolerations: [{path: secrets-store-csi-driver.linux.tolerations, clears: true}]
      node-selector: [{path: secrets-store-csi-driver.linux.nodeSelector}]
    - kind: DaemonSet
      name: secrets-store-csi-driver-windows
      if: {secrets-store-csi-driver.windows.enabled: true}
      while: {secrets-store-csi-driver.install: true}
      defaults: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: type, operator: NotIn, values: [virtual-kubelet]}]}]}}}, nodeSelector: {kubernetes.io/os: windows}, tolerations: [{operator: Exists}], volumes: [{hostPath: {path: plugins_registry}}]}
      tolerations: [{path: secrets-store-csi-driver.windows.tolerations, clears: true}]
      node-selector: [{path: secrets-store-csi-driver.windows.nodeSelector}]
      affinity: [{path: secrets-store-csi-driver.windows.affinity}]
  open: [dnsPolicy, eksAddonVersion]
- name: snapshot-controller
  version: "5.2.0"
  from: [piraeus]
  workloads:
    - kind: Deployment
      name: "*"
      while: {controller.enabled: true}
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: "*-conversion-webhook"
      if: {webhook.enabled: true}
      tolerations: [{path: webhook.tolerations}]
      node-selector: [{path: webhook.nodeSelector}]
      affinity: [{path: webhook.affinity}]
  other-lists: [controller.args.tolerations, controller.pdb.tolerations, webhook.args.tolerations, webhook.pdb.tolerations, webhook.tls.tolerations]
- name: spark-operator
  version: "2.5.2"
  from: [kubeflow]
  workloads:
    - kind: Deployment
      name: "*-controller"
      tolerations: [{path: controller.tolerations}]
      node-selector: [{path: controller.nodeSelector}]
      affinity: [{path: controller.affinity}]
    - kind: Deployment
      name: "*-webhook"
      while: {webhook.enable: true}
      tolerations: [{path: webhook.tolerations}]
      node-selector: [{path: webhook.nodeSelector}]
      affinity: [{path: webhook.affinity}]
    - kind: Job
      name: "*-hook"
      if: {hook.upgradeCrd: true}
      tolerations: [{path: hook.tolerations}]
      node-selector: [{path: hook.nodeSelector}]
      affinity: [{path: hook.affinity}]
- name: spegel
  version: "0.7.4"
  from: [spegel]
  workloads:
    - kind: DaemonSet
      name: "*"
      defaults: {nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: DaemonSet
      name: "*-cleanup"
      while: {spegel.containerdMirrorAdd: true}
      defaults: {priorityClassName: system-node-critical, tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
    - kind: Pod
      name: "*-cleanup-wait"
      while: {spegel.containerdMirrorAdd: true}
- name: splunk-otel-collector
  version: "0.158.0"
  from: [signalfx, splunk]
  workloads:
    - kind: DaemonSet
      name: "*-agent"
      while: {agent.enabled: true, isWindows: false}
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: kubernetes.io/system-node, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/infra, operator: Exists}, {key: batch.amazonaws.com/batch-node, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*-k8s-cluster-receiver"
      while: {clusterReceiver.enabled: true, isWindows: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: clusterReceiver.tolerations}]
      node-selector: [{path: clusterReceiver.nodeSelector}]
      affinity: [{path: clusterReceiver.affinity}]
    - kind: Pod
      name: "*-validate-secret"
      if: {secret.create: false}
      while: {secret.validateSecret: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
    - kind: DaemonSet
      name: "*-agent"
      if: {isWindows: true}
      while: {agent.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: windows}, tolerations: [{effect: NoSchedule, key: node-role.kubernetes.io/master, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}, {effect: NoSchedule, key: kubernetes.io/system-node, operator: Exists}, {effect: NoSchedule, key: node-role.kubernetes.io/infra, operator: Exists}, {key: batch.amazonaws.com/batch-node, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*-k8s-cluster-receiver"
      if: {isWindows: true}
      while: {clusterReceiver.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: windows}}
      tolerations: [{path: clusterReceiver.tolerations}]
      node-selector: [{path: clusterReceiver.nodeSelector}]
      affinity: [{path: clusterReceiver.affinity}]
    - kind: Deployment
      name: "*-opamp-bridge"
      if: {remoteManagement.enabled: true}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: remoteManagement.opampBridge.tolerations}]
      node-selector: [{path: remoteManagement.opampBridge.nodeSelector}]
      affinity: [{path: remoteManagement.opampBridge.affinity}]
    - kind: Deployment
      name: "*"
      if: {gateway.enabled: true}
      while: {gateway.mode: deployment, isWindows: false}
      defaults: {nodeSelector: {kubernetes.io/os: linux}}
      tolerations: [{path: gateway.tolerations}]
      node-selector: [{path: gateway.nodeSelector}]
      affinity: [{path: gateway.affinity}]
  other-lists: [agent.config.tolerations, clusterReceiver.config.tolerations, gateway.config.tolerations, gateway.statefulsetSpec.tolerations, instrumentation.installationJob.tolerations, obi.config.tolerations, obi.envValueFrom.tolerations, obi.rbac.tolerations, obi.tolerations, operator.tolerations, remoteManagement.tolerations, targetallocator.targetAllocator.tolerations, targetallocator.tolerations]
  open: [environment, operator, obi, targetallocator]
- name: tetragon
  version: "1.7.0"
  from: [cilium]
  workloads:
    - kind: DaemonSet
      name: "*"
      while: {tetragon.enabled: true}
      defaults: {hostNetwork: true, tolerations: [{operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*-operator"
      while: {tetragonOperator.enabled: true}
      tolerations: [{path: tetragonOperator.tolerations}]
      node-selector: [{path: tetragonOperator.nodeSelector}]
      affinity: [{path: tetragonOperator.affinity}]
  other-lists: [rthooks.extraHookArgs.tolerations, rthooks.nriHook.tolerations, rthooks.ociHooks.tolerations, rthooks.tolerations, tetragon.extraArgs.tolerations]
  open: [daemonSetLabelsOverride, podLabelsOverride, selectorLabelsOverride, serviceLabelsOverride]
- name: tigera-operator
  version: v3.32.1
  from: [tigera, calico]
  workloads:
    - kind: Deployment
      name: "*"
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Job
      name: "*-uninstall"
      defaults: {hostNetwork: true, nodeSelector: {kubernetes.io/os: linux}, tolerations: [{effect: NoExecute, operator: Exists}, {effect: NoSchedule, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}]
      node-selector: [{path: nodeSelector}]
  other-lists: [certs.node.tolerations, certs.typha.tolerations]
  open: [apiServer, dnsPolicy, goldmane, imagePullSecrets, installation, whisker]
- name: traefik
  version: "41.3.0"
  from: [traefik]
  workloads:
    - kind: Deployment
      name: "*"
      while: {deployment.enabled: true, deployment.kind: Deployment}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: DaemonSet
      name: "*"
      if: {deployment.kind: DaemonSet}
      while: {deployment.enabled: true}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [experimental.localPlugins.tolerations, experimental.plugins.tolerations, global.azure.tolerations, ingressRoute.tolerations, oci_meta.images.tolerations, oci_meta.tolerations, ocsp.responderOverrides.tolerations, persistence.emptyDir.tolerations, tlsOptions.tolerations, tracing.resourceAttributes.tolerations]
  open: [api, certificatesResolvers, tlsStore]
- name: vault
  version: "0.34.1"
  from: [hashicorp]
  workloads:
    - kind: Deployment
      name: "*-agent-injector"
      while: {global.enabled: true}
      tolerations: [{path: injector.tolerations}]
      node-selector: [{path: injector.nodeSelector}]
    - kind: StatefulSet
      name: "*"
      while: {global.enabled: true}
      tolerations: [{path: server.tolerations}]
      node-selector: [{path: server.nodeSelector}]
    - kind: DaemonSet
      name: "*-csi-provider"
      if: {csi.enabled: true}
      tolerations: [{path: csi.pod.tolerations}]
      node-selector: [{path: csi.pod.nodeSelector}]
      affinity: [{path: csi.pod.affinity}]
  other-lists: [csi.agent.tolerations, csi.daemonSet.tolerations, csi.tolerations, injector.extraEnvironmentVars.tolerations, server.extraEnvironmentVars.tolerations, server.persistentVolumeClaimRetentionPolicy.tolerations]
  open: [fullnameOverride, nameOverride]
- name: vector
  version: "0.57.0"
  from: [vector]
  workloads:
    - kind: StatefulSet
      name: "*"
      while: {role: Aggregator}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: DaemonSet
      name: "*"
      if: {role: Agent}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*"
      if: {role: Stateless-Aggregator}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Deployment
      name: "*-haproxy"
      if: {haproxy.enabled: true}
      tolerations: [{path: haproxy.tolerations}]
      node-selector: [{path: haproxy.nodeSelector}]
      affinity: [{path: haproxy.affinity}]
  other-lists: [haproxy.autoscaling.tolerations, persistence.retentionPolicy.tolerations, secrets.generic.tolerations]
  open: [customConfig, revisionHistoryLimit]
- name: velero
  version: "12.1.0"
  from: [vmware-tanzu, velero]
  workloads:
    - kind: Deployment
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Job
      name: "*-upgrade-crds"
      while: {upgradeCRDs: true}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: Job
      name: "*-cleanup-crds"
      if: {cleanUpCRDs: true}
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
    - kind: DaemonSet
      name: node-agent
      if: {deployNodeAgent: true}
      tolerations: [{path: nodeAgent.tolerations}]
      node-selector: [{path: nodeAgent.nodeSelector}]
      affinity: [{path: nodeAgent.affinity}]
  other-lists: [configMaps.tolerations, credentials.extraEnvVars.tolerations, credentials.secretContents.tolerations, schedules.tolerations]
  open: [defaultResticPruneFrequency, defaultVolumesToRestic, deployRestic, restic, resticTimeout, revisionHistoryLimit]
- name: victoria-logs-collector
  version: "0.3.7"
  from: [victoriametrics]
  workloads:
    - kind: DaemonSet
      name: "*"
      tolerations: [{path: tolerations}]
      node-selector: [{path: nodeSelector}]
      affinity: [{path: affinity}]
  other-lists: [persistence.volume.tolerations]
  open: [collector, extraArgs, imagePullSecrets]
- name: victoria-logs-single
  version: "0.13.9"
  from: [victoriametrics]
  workloads:
    - kind: StatefulSet
      name: "*-server"
      while: {server.enabled: true, server.mode: statefulSet}
      tolerations: [{path: server.tolerations}]
      node-selector: [{path: server.nodeSelector}]
      affinity: [{path: server.affinity}]
    - kind: DaemonSet
      name: "*-vector"
      if: {vector.enabled: true}
      tolerations: [{path: vector.tolerations}]
      node-selector: [{path: vector.nodeSelector}]
      affinity: [{path: vector.affinity}]
    - kind: Deployment
      name: "*-server"
      if: {server.mode: deployment}
      while: {server.enabled: true}
      tolerations: [{path: server.tolerations}]
      node-selector: [{path: server.nodeSelector}]
      affinity: [{path: server.affinity}]
  other-lists: [server.extraArgs.tolerations, server.syslog.tolerations, vector.autoscaling.tolerations, vector.customConfig.tolerations, vector.daemonSet.tolerations, vector.haproxy.tolerations, vector.persistence.tolerations, vector.psp.tolerations, vector.rbac.tolerations, vector.secrets.tolerations, vector.serviceHeadless.tolerations, vector.statefulSet.tolerations]
- name: ztunnel
  version: "1.30.3"
  from: [istio]
  workloads:
    - kind: DaemonSet
      name: "*"
      defaults: {nodeSelector: {kubernetes.io/os: linux}, priorityClassName: system-node-critical, tolerations: [{effect: NoSchedule, operator: Exists}, {key: CriticalAddonsOnly, operator: Exists}, {effect: NoExecute, operator: Exists}]}
      tolerations: [{path: tolerations, clears: true}, {path: global.tolerations, fallback: true, clears: true}]
      node-selector: [{path: global.nodeSelector}, {path: nodeSelector}]
      affinity: [{path: affinity}, {path: global.affinity, fallback: true}]
  open: [compatibilityVersion, defaults, platform, seLinuxOptions, trustBundleName]
