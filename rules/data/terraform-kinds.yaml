# The documents that terraform.hcl yields, each in the group of its list. `Row` in src/config/kinds/row.rs describes the
# columns.

# Whatever the provider, these are spelt as in Kubernetes.
- group: "*.terraform"
  taints: [taint_strings]
  form: strings
- group: "*.terraform"
  taints: [kubelet_taints]
  startup-taints: [startup_taints]
  autoscaler-tags: [tags]
  dead-ends:
    - path: self_managed_taints
      why: the module has no taints for self-managed groups
      help: give the kubelet --register-with-taints in the user data, or make it a managed group
    - path: misnamed_taints
      why: the module drops an attribute that it does not know
      help: the attribute is `taints`
    - path: undeclared_taints
      why: the type of the variable has no such attribute, and drops it
      help: use the attribute that the variable declares, if it has one for taints
    - path: listed_taints
      why: version 21 of the module refuses a list
      help: "write a map: taints = { NAME = { key = …, effect = … } }"
    - path: unused_argument_taints
      why: the module leaves `bootstrap_extra_args` out of the user data of this group
      help: use `taints` in a managed group, or on AL2023 a NodeConfig in `cloudinit_pre_nodeadm`
    - path: orphaned_taints
      why: the key names no pool of `node_pools`
      help: use the name of a pool, or `all`

- group: clusters.terraform
  cluster: {name: [name], alias: metadata.name, doubt: other_nodes}

- group: eks_pools.terraform
  taints: [taints]
  effects: upper
  key-limit: 63
  pools:
    - &pool
      name: [name]
      cluster: [cluster]
      platform: eks
      labels: [labels]
      label-prefixes: [label_prefixes]
      types: [types]
      images: [image]
- group: gke_pools.terraform
  taints: [taints]
  effects: upper
  required-fields: [value]
  pools:
    - <<: *pool
      platform: gke
      obscured-by: {Autopilot: "*"}
      adds: [{arch: arm64, unless: {arm_taint: NONE}, taints: ["kubernetes.io/arch=arm64:NoSchedule"]}]
- {group: aks_pools.terraform, taints: [unlisted_taints], form: string-list}
- group: aks_pools.terraform
  taints: [taints]
  pools: [{<<: *pool, platform: aks}]
- group: other_pools.terraform
  taints: [taints]
  pools: [{<<: *pool, platform: other, obscured-by: {gpu_shape: "*"}}]

# Taints that make no pool.
- group: taints.terraform
  taints: [taints]
- group: eks_taints.terraform
  taints: [taints]
  effects: upper

- {group: module_taints.terraform, values-maps: [spec.values]}
- {group: module_tolerations.terraform, ignore: true, tolerations: [tolerations]}

- group: releases.terraform
  deploys: terraform
  values-maps: [spec.values]
