# The pods that a program makes of its configuration, wherever that stands: in Helm values, in a ConfigMap, or in a
# string in either. A row is for each map that has one of its `kinds` as a key, and its paths start there. `Row` in
# src/config/kinds/row.rs describes the columns.

# Jenkins: a cloud in its configuration as code, then the chart's own values.
- &jenkins
  kinds: [kubernetes]
  title: Jenkins agent
  controller: pod
  pods: ["kubernetes.templates[]"]
  tolerations:
    - kubernetes.templates[].yaml.spec.tolerations
    - kubernetes.templates[].yamls[].spec.tolerations
  joins: [selector]
  open-if: {inheritFrom: "*", /kubernetes.defaultsProviderTemplate: "*"}
  server: /kubernetes.serverUrl
- <<: *jenkins
  kinds: [podTemplates]
  pods: ["podTemplates.*[]"]
  tolerations: ["podTemplates.*[].yaml.spec.tolerations"]
  open-if: {inheritFrom: "*", /defaultsProviderTemplate: "*"}
- <<: *jenkins
  kinds: [yamlTemplate]
  pods: [""]
  tolerations: [yamlTemplate.spec.tolerations]

- kinds: [runners]
  title: GitLab runner
  controller: pod
  pods: ["runners.config.runners[].kubernetes"]
  tolerations: ["runners.config.runners[].kubernetes.node_tolerations"]
  open-if: {/runners.tolerations: "*", /runners.nodeTolerations: "*", pod_spec: "*"}
  server: host

# JupyterHub. A profile adds to the selector of `singleuser`, but its list takes the place of all others.
- &jupyterhub
  kinds: [singleuser]
  title: JupyterHub user pod
  controller: pod
  pods: [singleuser]
  tolerations: [singleuser.extraTolerations]
  shared: [scheduling.userPods]
  joins: [tolerations]
  tolerates: ["hub.jupyter.org/dedicated=user:NoSchedule", "hub.jupyter.org_dedicated=user:NoSchedule"]
- <<: *jupyterhub
  title: JupyterHub profile
  pods:
    - singleuser.profileList[].kubespawner_override
    - singleuser.profileList[].profile_options.*.choices.*.kubespawner_override
  pod-keys: [node_selector, tolerations]
  shared: ["singleuser.profileList[].kubespawner_override", singleuser, scheduling.userPods]
  joins: [selector]

# Rook's operator, in its ConfigMap.
- kinds: [CSI_PLUGIN_TOLERATIONS]
  title: Ceph CSI plugin
  controller: daemon-set
  pods: [""]
  tolerations: [CSI_PLUGIN_TOLERATIONS]
  open-if: {CSI_PLUGIN_NODE_AFFINITY: "*"}
