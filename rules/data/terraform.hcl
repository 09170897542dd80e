# What the resources and the popular modules of Terraform mean. Another provider is another block here.
#
# A block is for the resource types, or the module sources, that are its labels; a final `*` stands for any ending. The
# first that fits counts. In its expressions `self` is the resource or the module call, and `label` its name.
#
# - `yields` gives lists. `manifests` are Kubernetes objects, or texts of YAML with some; terraform-kinds.yaml describes
#   the items of the others.
# - `locals` are names for `yields`. Each sees those before it.
# - `exports` are the attributes that other expressions get from it.
# - With `only_if_mentioned`, it is evaluated only if its text has that word, or for `true` speaks of taints, tolerations
#   or selecting nodes.
#
# The language is that of Terraform, but lenient: what is absent is null, a `for` over null is empty, a function of null
# is null, and the list of a nested block stands for that block. Whatever is unknown makes what depends on it unknown.
# A `function` block defines a function, and these are built in:
#
#   all(a, …)                the items of lists at any depth, and what is no list, but for null
#   any(a, …)                whether all(a, …) has an item
#   first(a, …)              the first that is neither null nor ""
#   known(a, b)              a, unless it is not known to the letter; then b
#   string(a)                a number or a boolean as a string, as a provider converts it
#   at(cause, a)             a, as if it were written where `cause` is
#   member(map, key)         the value of that key, as if it were written where the key is
#   known_as(name)           a value that is not known, but stands for the cluster of that name
#   documents(text)          the YAML documents in it
#   helm_values(texts, sets) the values that Helm makes of them
#   kubelet(a, …)            the labels, taint_strings and kubelet_taints in user data, and whether it `joins` a cluster
#   ignores_changes(self, name) whether the block's `ignore_changes` covers that argument
#   mentioning_placement(self)  the arguments whose text speaks of taints, tolerations or selecting nodes
#   named_lists(a, ending)   { ENDING = LIST } for each list in it whose name has that ending

function "taints" {
  parameters = ["written"]
  result     = [for taint in written : { key = string(taint.key), value = string(taint.value), effect = string(taint.effect) }]
}

function "unless" {
  parameters = ["is_off", "value"]
  result     = is_off ? [] : all(value)
}

# EKS

# `group` has the arguments of the EKS module's groups, which are mostly those of the resource.
function "eks_group" {
  parameters = ["cluster", "name", "is_prefix", "group", "taints", "user_data"]
  locals {
    name_label = { "eks.amazonaws.com/nodegroup" = name }
  }
  result = merge(user_data, {
    name    = name
    cluster = cluster
    labels = merge(
      user_data.labels,
      first(group.labels, group.k8s_labels, group.kubernetes_labels),
      { "eks.amazonaws.com/capacityType" = first(group.capacity_type, "ON_DEMAND") },
      is_prefix ? {} : name_label,
    )
    label_prefixes = is_prefix ? name_label : {}
    taints         = taints(taints)
    types          = group.instance_types
    image          = group.ami_type
    tags           = merge(group.tags, group.autoscaling_group_tags)
    has_user_data  = group.launch_template
  })
}

# The module has a template for each family of images. That of AL2023 takes no script and no arguments, and a managed
# group of AL2 or Windows gets the arguments only if it is told to run the bootstrap script itself.
function "eks_module_user_data" {
  parameters = ["group", "is_managed"]
  locals {
    # Only version 21 calls its cluster `name`. Its default is AL2023.
    image          = upper(first(group.ami_type, group.platform, self.name != null && self.cluster_name == null ? "AL2023" : "AL2"))
    has_own        = group.user_data_template_path != null
    is_al2023      = known(startswith(image, "AL2023"), false) && !has_own
    skips_script   = is_managed && known(!group.enable_bootstrap_user_data && !startswith(image, "BOTTLEROCKET"), false) && !has_own
    drops          = is_al2023 || skips_script
  }
  result = merge(
    kubelet(
      drops ? null : group.bootstrap_extra_args, is_al2023 ? null : group.pre_bootstrap_user_data, group.kubelet_extra_args,
      [for part in all(group.cloudinit_pre_nodeadm, group.cloudinit_post_nodeadm) : part.content],
      group.launch_template_id.user_data, file(group.user_data_template_path),
    ),
    {
      unused_argument_taints = (
        drops && known(any(kubelet(group.bootstrap_extra_args).taint_strings), false) && group.taints == null
        ? member(group, "bootstrap_extra_args") : null
      )
    },
  )
}

function "eks_managed_group" {
  parameters = ["cluster", "key", "group"]
  locals {
    name      = first(group.name, key)
    is_prefix = group.use_name_prefix != false
  }
  result = unless(group.create == false, merge(
    eks_group(cluster, is_prefix ? "${name}-" : name, is_prefix, group, group.taints, eks_module_user_data(group, true)),
    { name = known(name, key) },
    { misnamed_taints = group.taints == null ? member(group, "taint") : null },
  ))
}

# In version 17 a `name` is exact, and the start of any other holds that of the cluster.
function "eks_17_group" {
  parameters = ["cluster", "key", "group"]
  result = merge(
    eks_group(
      cluster, first(group.name, group.name_prefix, "${cluster}-${key}"), group.name == null, group, group.taints,
      kubelet(group.kubelet_extra_args, group.pre_userdata, group.launch_template_id.user_data),
    ),
    { name = known(first(group.name, key), key) },
  )
}

function "eks_self_managed_group" {
  parameters = ["cluster", "key", "group"]
  locals {
    user_data = eks_module_user_data(group, false)
  }
  result = unless(group.create == false, merge(user_data, {
    name                = known(first(group.name, key), key)
    cluster             = cluster
    types               = group.mixed_instances_policy == null ? group.instance_type : null
    image               = first(group.ami_type, group.platform)
    tags                = merge(group.tags, group.autoscaling_group_tags)
    self_managed_taints = any(user_data.taint_strings, user_data.kubelet_taints) ? null : member(group, "taints")
  }))
}

function "eks_auto_mode_pools" {
  parameters = ["cluster", "compute"]
  result = [
    for name in compute.node_pools : {
      name          = name
      cluster       = cluster
      labels        = { "karpenter.sh/nodepool" = name, "eks.amazonaws.com/compute-type" = "auto" }
      taint_strings = name == "system" ? [at(name, "CriticalAddonsOnly:NoSchedule")] : []
    } if compute.enabled
  ]
}

function "eks_other_nodes" {
  parameters = ["compute", "remote_networks"]
  result     = compute.enabled ? "it has Auto Mode" : any(remote_networks.remote_node_networks) ? "it has hybrid nodes" : null
}

resource "aws_eks_cluster" {
  exports {
    id = known_as(self.name)
  }
  yields {
    clusters  = { name = self.name, other_nodes = eks_other_nodes(self.compute_config, self.remote_network_config) }
    eks_pools = eks_auto_mode_pools(self.name, self.compute_config)
  }
}

resource "aws_eks_node_group" {
  exports {
    resources = [{ autoscaling_groups = [{ name = self }] }]
  }
  yields {
    eks_pools = merge(
      eks_group(
        self.cluster_name, first(self.node_group_name, self.node_group_name_prefix, ""), self.node_group_name == null, self,
        all(self.taint), kubelet(first(self.launch_template.id, self.launch_template.name).user_data),
      ),
      { name = known(first(self.node_group_name, self.node_group_name_prefix, label), label) },
    )
  }
}

resource "aws_launch_template" "aws_launch_configuration" {
  only_if_mentioned = true
  exports {
    id   = self
    name = self
  }
  yields {
    taints = kubelet(self.user_data, self.user_data_base64)
  }
}

resource "aws_autoscaling_group" {
  exports {
    id   = self
    name = self
  }
  locals {
    mixed     = self.mixed_instances_policy.launch_template.launch_template_specification.launch_template_id
    template  = first(self.launch_template.id, self.launch_template.name, self.launch_configuration, mixed)
    user_data = kubelet(template.user_data, template.user_data_base64)
    tags      = { for tag in all(self.tag) : tag.key => tag.value }
    owners    = [for key, value in tags : trimprefix(key, "kubernetes.io/cluster/") if known(startswith(key, "kubernetes.io/cluster/"), false)]
    joins     = user_data.joins || any(owners)
  }
  yields {
    eks_pools = unless(!joins, merge(user_data, { name = known(first(self.name, self.name_prefix, label), label), cluster = first(owners...), tags = tags }))
    taints    = unless(joins, { tags = tags, has_user_data = true })
  }
}

resource "aws_autoscaling_group_tag" {
  locals {
    group = self.autoscaling_group_name
  }
  yields {
    eks_taints = {
      tags          = { (self.tag.key) = self.tag.value }
      taints        = taints(all(group.taint))
      labels        = group.labels
      has_user_data = group.cluster_name == null ? true : group.launch_template
    }
  }
}

resource "aws_eks_addon" {
  yields {
    releases = eks_add_on(label, self.addon_name, self.configuration_values)
  }
}

module "terraform-aws-modules/eks/aws" {
  exports {
    cluster_name = first(self.cluster_name, self.name)
    cluster_id   = known_as(first(self.cluster_name, self.name))
  }
  locals {
    cluster      = first(self.cluster_name, self.name, label)
    compute      = first(self.cluster_compute_config, self.compute_config)
    defaults     = self.eks_managed_node_group_defaults
    managed      = self.eks_managed_node_groups
    own_defaults = first(self.self_managed_node_group_defaults, self.workers_group_defaults)
  }
  yields {
    clusters = unless(self.create == false, {
      name        = cluster
      other_nodes = first(
        eks_other_nodes(compute, first(self.cluster_remote_network_config, self.remote_network_config)),
        any(values(self.fargate_profiles)) ? "it has Fargate profiles" : null,
      )
    })
    eks_pools = unless(self.create == false, [
      [for key, group in managed : eks_managed_group(cluster, key, merge(defaults, group))],
      [for key, group in self.node_groups : eks_17_group(cluster, key, merge(self.node_groups_defaults, group))],
      [for key, group in self.self_managed_node_groups : eks_self_managed_group(cluster, key, merge(own_defaults, group))],
      [for group in all(self.worker_groups, self.worker_groups_launch_template) : eks_self_managed_group(cluster, label, merge(own_defaults, group))],
      eks_auto_mode_pools(cluster, compute),
    ])
    # Only version 21 calls its cluster `name`.
    taints = [for group in managed : { listed_taints = group.taints[0] == null ? null : member(group, "taints") } if known(self.name != null && self.cluster_name == null, false)]
    releases = eks_add_ons(first(self.cluster_addons, self.addons))
  }
}

module "terraform-aws-modules/eks/aws//modules/eks-managed-node-group" {
  yields {
    eks_pools = eks_managed_group(self.cluster_name, label, self)
  }
}

module "terraform-aws-modules/eks/aws//modules/self-managed-node-group" {
  yields {
    eks_pools = eks_self_managed_group(self.cluster_name, label, self)
  }
}

# GKE

# These machine types have their GPUs without `guest_accelerator`.
function "gke_built_in_gpu" {
  parameters = ["machine"]
  locals {
    by_start = {
      "a2-highgpu" = "nvidia-tesla-a100", "a2-megagpu" = "nvidia-tesla-a100", "a2-ultragpu" = "nvidia-a100-80gb"
      "a3-highgpu" = "nvidia-h100-80gb", "a3-edgegpu" = "nvidia-h100-80gb", "a3-megagpu" = "nvidia-h100-mega-80gb"
      "a3-ultragpu" = "nvidia-h200-141gb", "a4-highgpu" = "nvidia-b200", "a4x-highgpu" = "nvidia-gb200"
      "g2-" = "nvidia-l4", "g4-" = "nvidia-rtx-pro-6000"
    }
  }
  result = first([for start, gpu in by_start : gpu if startswith(machine, start)]...)
}

# Autopilot makes nodes with whatever labels and taints the workloads ask for.
function "gke_autopilot_pool" {
  parameters = ["cluster"]
  result     = { name = at(label, "autopilot"), cluster = cluster, Autopilot = true }
}

# `config` has the arguments of a `node_config` block. The taints of Arm and of GPUs are added later.
function "gke_pool" {
  parameters = ["cluster", "name", "is_prefix", "config", "taints"]
  locals {
    name_label  = { "cloud.google.com/gke-nodepool" = name }
    machine     = known(first(config.machine_type, "e2-medium"), "")
    accelerator = first(config.guest_accelerator.count == 0 ? null : config.guest_accelerator.type, gke_built_in_gpu(machine))
    has_tpu     = any(regexall("^(?:ct[0-9]|tpu[0-9])", machine))
    sandbox     = first(config.sandbox_config.sandbox_type, config.sandbox_config.type)
  }
  result = {
    name    = known(name, label)
    cluster = cluster
    labels = merge(
      config.labels,
      is_prefix ? {} : name_label,
      { "cloud.google.com/gke-accelerator" = accelerator, "sandbox.gke.io/runtime" = lower(sandbox) },
      config.spot ? { "cloud.google.com/gke-spot" = "true", "cloud.google.com/gke-provisioning" = "spot" } : {},
      config.preemptible ? { "cloud.google.com/gke-preemptible" = "true" } : {},
    )
    label_prefixes = is_prefix ? name_label : {}
    taints         = taints(taints)
    taint_strings = all(
      unless(!has_tpu, at(config.machine_type, "google.com/tpu=present:NoSchedule")),
      unless(sandbox == null, at(sandbox, "sandbox.gke.io/runtime=gvisor:NoSchedule")),
      unless(!startswith(upper(config.image_type), "WINDOWS"), at(config.image_type, "node.kubernetes.io/os=windows:NoSchedule")),
    )
    types     = first(config.machine_type, "e2-medium")
    image     = config.image_type
    arm_taint = config.taint_config.architecture_taint_behavior
  }
}

function "gke_block_pool" {
  parameters = ["cluster", "pool", "fallback"]
  result     = gke_pool(cluster, first(pool.name, pool.name_prefix, fallback), pool.name == null, pool.node_config, all(pool.node_config.taint))
}

resource "google_container_cluster" {
  exports {
    id = known_as(self.name)
  }
  yields {
    clusters = {
      name        = self.name
      other_nodes = self.enable_autopilot || self.cluster_autoscaling.enabled ? "GKE provisions its nodes" : null
    }
    gke_pools = [
      unless(!self.enable_autopilot, gke_autopilot_pool(self.name)),
      [for pool in all(self.node_pool) : gke_block_pool(self.name, pool, label) if pool.name != "default-pool" || !self.remove_default_node_pool],
      unless(
        self.remove_default_node_pool || self.enable_autopilot || any(self.node_pool),
        gke_pool(self.name, "default-pool", false, self.node_config, all(self.node_config.taint)),
      ),
    ]
  }
}

resource "google_container_node_pool" {
  yields {
    gke_pools = gke_block_pool(self.cluster, self, label)
  }
}

module "terraform-google-modules/kubernetes-engine/google//modules/gke-node-pool" {
  yields {
    gke_pools = gke_block_pool(self.cluster, self, label)
  }
}

module "terraform-google-modules/kubernetes-engine/google//modules/gke-standard-cluster" {
  exports {
    cluster_name = self.name
    cluster_id   = known_as(self.name)
  }
  yields {
    gke_pools = [for pool in all(self.node_pool) : gke_block_pool(self.name, pool, label)]
  }
}

module "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-*" "terraform-google-modules/kubernetes-engine/google//modules/gke-autopilot-cluster" {
  exports {
    name         = self.name
    cluster_name = self.name
  }
  yields {
    clusters  = { name = self.name, other_nodes = "GKE provisions its nodes" }
    gke_pools = gke_autopilot_pool(self.name)
  }
}

module "terraform-google-modules/kubernetes-engine/google" "terraform-google-modules/kubernetes-engine/google//modules/private-cluster*" "terraform-google-modules/kubernetes-engine/google//modules/beta-p*" "terraform-google-modules/kubernetes-engine/google//modules/safer-cluster*" {
  exports {
    name       = self.name
    cluster_id = known_as(self.name)
  }
  locals {
    pools    = all(first(self.node_pools, [{ name = "default-node-pool" }]), self.windows_node_pools)
    labels   = self.node_pools_labels
    defaults = labels.default_values
    # The safer clusters always remove it.
    has_default_pool = self.initial_node_count != null && self.initial_node_count > 0 && !self.remove_default_node_pool && !any(regexall("safer-cluster", self.source))
  }
  yields {
    clusters = { name = self.name, other_nodes = self.cluster_autoscaling.enabled ? "GKE provisions its nodes" : null }
    gke_pools = [unless(!has_default_pool, gke_pool(self.name, "default-pool", false, { machine_type = pools[0].machine_type }, null)), [
      for pool in pools : gke_pool(
        self.name, pool.name, false,
        merge(pool, {
          labels = merge(
            defaults.cluster_name == false ? {} : { cluster_name = self.name },
            defaults.node_pool == false ? {} : { node_pool = pool.name },
            labels.all, labels[pool.name],
          )
          guest_accelerator = { type = pool.accelerator_type, count = tonumber(first(pool.accelerator_count, 0)) }
          sandbox_config    = { type = first(pool.sandbox_enabled, self.sandbox_enabled) ? "gvisor" : null }
        }),
        all(self.node_pools_taints.all, self.node_pools_taints[pool.name]),
      )
    ]]
    taints = [
      for name, list in self.node_pools_taints : { orphaned_taints = contains(concat(["all"], pools[*].name), name) ? null : at(name, list) }
    ]
  }
}

# Cloud Foundation Fabric
module "googlecloudplatform/cloud-foundation-fabric//modules/gke-nodepool" {
  yields {
    gke_pools = gke_pool(
      first(self.cluster_name, self.cluster_id), first(self.name, label), self.name == null,
      merge(self.node_config, { labels = first(self.k8s_labels, self.labels) }),
      [for key, taint in self.taints : { key = key, value = taint.value, effect = taint.effect }],
    )
  }
}

# AKS

function "aks_pool" {
  parameters = ["cluster", "pool", "mode"]
  locals {
    is_spot = pool.priority == "Spot"
    # The sizes of the N family have a GPU. Those of AMD and the FPGAs are NP, NG, NV…as_v4 and those that name their model.
    size      = upper(first(pool.vm_size, "none"))
    is_nvidia = any(regexall("^STANDARD_N[CDV]", size)) && !any(regexall("^STANDARD_NV[0-9]+AS_V4|MI[0-9]{3}|V710", size))
    hints   = { for key, value in pool.tags : replace(key, "_", "/") => value if startswith(key, "k8s.io_cluster-autoscaler_node-template_") }
  }
  result = {
    name    = known(pool.name, label)
    cluster = cluster
    labels = merge(
      pool.node_labels,
      { "kubernetes.azure.com/agentpool" = pool.name, agentpool = pool.name, "kubernetes.azure.com/mode" = lower(first(pool.mode, mode)) },
      is_spot ? { "kubernetes.azure.com/scalesetpriority" = "spot" } : {},
      is_nvidia ? { accelerator = "nvidia", "kubernetes.azure.com/accelerator" = "nvidia" } : {},
    )
    # The provider wants a list.
    unlisted_taints = known(tostring(pool.node_taints), null)
    taint_strings = all(
      pool.node_taints,
      unless(!is_spot, at(pool.priority, "kubernetes.azure.com/scalesetpriority=spot:NoSchedule")),
      unless(!pool.only_critical_addons_enabled, at(pool.only_critical_addons_enabled, "CriticalAddonsOnly=true:NoSchedule")),
    )
    types = pool.vm_size
    image = pool.os_type
    tags  = hints
  }
}

resource "azurerm_kubernetes_cluster" {
  exports {
    id = known_as(self.name)
  }
  yields {
    clusters = {
      name        = self.name
      other_nodes = self.node_provisioning_profile.mode == "Auto" || any(self.aci_connector_linux) ? "AKS provisions nodes for it" : null
    }
    aks_pools = [
      [for pool in all(self.default_node_pool) : aks_pool(self.name, pool, "system")],
      # Version 1 of the provider has all pools in the cluster.
      [for pool in all(self.agent_pool_profile) : aks_pool(self.name, pool, "user")],
    ]
  }
}

resource "azurerm_kubernetes_cluster_node_pool" {
  locals {
    spot_taint = "kubernetes.azure.com/scalesetpriority=spot:NoSchedule"
    omits_it   = known(self.priority == "Spot" && !contains(all(self.node_taints), spot_taint), false) && !ignores_changes(self, "node_taints")
  }
  yields {
    aks_pools = merge(aks_pool(self.kubernetes_cluster_id, self, "user"), omits_it ? { omitted_taint = at(self.priority, spot_taint) } : {})
  }
}

module "azure/aks/azurerm" "azure/aks/azurerm//v4" {
  exports {
    aks_name = first(self.cluster_name, "${first(self.prefix, label)}-aks")
    aks_id   = known_as(first(self.cluster_name, "${first(self.prefix, label)}-aks"))
  }
  locals {
    cluster = first(self.cluster_name, "${first(self.prefix, label)}-aks")
    default_pool = {
      name                         = first(self.agents_pool_name, "nodepool")
      node_labels                  = self.agents_labels
      vm_size                      = self.agents_size
      only_critical_addons_enabled = self.only_critical_addons_enabled
    }
  }
  yields {
    clusters = {
      name        = cluster
      other_nodes = self.node_provisioning_profile.mode == "Auto" || self.aci_connector_linux_enabled ? "AKS provisions nodes for it" : null
    }
    aks_pools = [
      aks_pool(cluster, default_pool, "system"),
      # Unless it is told otherwise, the module puts a suffix on the name.
      [
        for key, pool in self.node_pools : merge(aks_pool(cluster, merge(pool, { name = null }), "user"), {
          name           = first(pool.name, key)
          label_prefixes = { "kubernetes.azure.com/agentpool" = first(pool.name, key), agentpool = first(pool.name, key) }
        })
      ],
    ]
  }
}

# `profile` has the properties of an agent pool in Azure's own API.
function "azapi_pool" {
  parameters = ["cluster", "name", "profile"]
  result = aks_pool(cluster, {
    name    = name, mode = profile.mode, priority = profile.scaleSetPriority, vm_size = profile.vmSize
    os_type = profile.osType, node_labels = profile.nodeLabels, node_taints = profile.nodeTaints
  }, "user")
}

resource "azapi_resource" {
  only_if_mentioned = "Microsoft.ContainerService/managedClusters"
  exports {
    id = known_as(self.name)
  }
  locals {
    kind       = lower(split("@", self.type)[0])
    is_cluster = kind == "microsoft.containerservice/managedclusters"
    # Version 1 of the provider takes JSON.
    body = try(jsondecode(self.body), self.body)
  }
  yields {
    clusters = unless(!is_cluster, {
      name        = self.name
      other_nodes = body.properties.nodeProvisioningProfile.mode == "Auto" || body.sku.name == "Automatic" ? "AKS provisions nodes for it" : null
    })
    aks_pools = [
      unless(!is_cluster, [for profile in body.properties.agentPoolProfiles : azapi_pool(self.name, profile.name, profile)]),
      unless(kind != "microsoft.containerservice/managedclusters/agentpools", azapi_pool(self.parent_id, self.name, body.properties)),
    ]
  }
}

# OKE

# It is not known which taints the nodes of a GPU shape get.
function "oke_pool" {
  parameters = ["cluster", "name", "shape", "labels", "user_data"]
  result = merge(user_data, {
    name      = known(first(name, label), label)
    cluster   = cluster
    labels    = merge(user_data.labels, labels)
    types     = shape
    gpu_shape = known(strcontains(first(shape, "none"), "GPU"), false)
  })
}

resource "oci_containerengine_cluster" {
  exports {
    id = known_as(self.name)
  }
  yields {
    clusters = { name = self.name }
  }
}

resource "oci_containerengine_node_pool" {
  yields {
    other_pools = oke_pool(
      self.cluster_id, self.name, self.node_shape, { for pair in all(self.initial_node_labels) : pair.key => pair.value },
      kubelet(self.node_metadata.user_data, self.node_metadata["kubelet-extra-args"]),
    )
  }
}

resource "oci_containerengine_virtual_node_pool" {
  yields {
    other_pools = merge(
      oke_pool(self.cluster_id, self.display_name, null, { for pair in all(self.initial_virtual_node_labels) : pair.key => pair.value }, null),
      { taints = taints(all(self.taints)) },
    )
  }
}

module "oracle-terraform-modules/oke/oci" {
  exports {
    cluster_id = known_as(first(self.cluster_name, "oke"))
  }
  locals {
    cluster = first(self.cluster_name, "oke")
  }
  yields {
    clusters = unless(self.create_cluster == false, { name = cluster })
    other_pools = [
      for name, pool in self.worker_pools : merge(
        oke_pool(
          cluster, name, first(pool.shape, self.worker_shape.shape),
          merge({ "oke.oraclecloud.com/pool.name" = name }, self.worker_node_labels, pool.node_labels),
          kubelet([for part in all(self.worker_cloud_init, pool.cloud_init) : part.content]),
        ),
        # Only virtual nodes get these.
        {
          taints = [
            for key, taint in pool.taints : { key = key, value = taint.value, effect = first(taint.effect, "NoSchedule") }
            if first(pool.mode, self.worker_pool_mode) == "virtual-node-pool"
          ]
        },
      ) if pool.create != false
    ]
  }
}

# DigitalOcean, Linode and Scaleway

function "digitalocean_pool" {
  parameters = ["cluster", "pool"]
  result = {
    name    = pool.name
    cluster = cluster
    labels  = merge(pool.labels, { "doks.digitalocean.com/node-pool" = pool.name })
    taints  = taints(all(pool.taint))
  }
}

resource "digitalocean_kubernetes_cluster" {
  exports {
    id = known_as(self.name)
  }
  yields {
    clusters    = { name = self.name }
    other_pools = [for pool in all(self.node_pool) : digitalocean_pool(self.name, pool)]
  }
}

resource "digitalocean_kubernetes_node_pool" {
  yields {
    other_pools = digitalocean_pool(self.cluster_id, self)
  }
}

resource "linode_lke_cluster" {
  exports {
    id = known_as(self.label)
  }
  yields {
    clusters = { name = self.label }
    other_pools = [
      for at, pool in all(self.pool) :
      { name = first(pool.label, "${label}-${at}"), cluster = self.label, labels = pool.labels, taints = taints(all(pool.taint)) }
    ]
  }
}

resource "linode_lke_node_pool" {
  yields {
    other_pools = { name = first(self.label, label), cluster = self.cluster_id, labels = self.labels, taints = taints(all(self.taint)) }
  }
}

resource "scaleway_k8s_cluster" {
  exports {
    id = known_as(self.name)
  }
  yields {
    clusters = { name = self.name }
  }
}

resource "scaleway_k8s_pool" {
  locals {
    tag_labels = { for tag in self.tags : split("=", tag)[1] => split("=", tag)[2] if startswith(tag, "noprefix=") }
  }
  yields {
    other_pools = {
      name           = self.name
      cluster        = self.cluster_id
      labels         = merge(self.labels, tag_labels, { "k8s.scaleway.com/pool-name" = self.name })
      taints         = taints(all(self.taints))
      startup_taints = taints(all(self.startup_taints))
      # Scaleway puts its own domain before the key, unless that starts with `noprefix=`.
      taint_strings = [
        for tag in self.tags :
        startswith(tag, "taint=noprefix=") ? trimprefix(tag, "taint=noprefix=") : at(tag, "k8s.scaleway.com/${trimprefix(tag, "taint=")}")
        if startswith(tag, "taint=")
      ]
    }
  }
}

# Workloads

function "requirements" {
  parameters = ["blocks"]
  result     = [for wanted in all(blocks) : { key = wanted.key, operator = wanted.operator, values = wanted.values }]
}

function "containers" {
  parameters = ["blocks"]
  result = [
    for container in all(blocks) : {
      image        = first(container.image, "none")
      resources    = { limits = container.resources.limits, requests = container.resources.requests }
      volumeMounts = [for mount in all(container.volume_mount) : { mountPath = mount.mount_path }]
    }
  ]
}

function "pod_spec" {
  parameters = ["spec"]
  locals {
    affinity = spec.affinity.node_affinity
    terms    = affinity.required_during_scheduling_ignored_during_execution.node_selector_term
    tolerations = [
      for entry in all(spec.toleration) : {
        key               = string(entry.key)
        operator          = entry.operator
        value             = string(entry.value)
        effect            = entry.effect
        tolerationSeconds = at(entry.toleration_seconds, tonumber(first(entry.toleration_seconds)))
      }
    ]
  }
  result = {
    tolerations       = spec.toleration == null ? null : tolerations
    nodeSelector      = spec.node_selector
    nodeName          = spec.node_name
    hostNetwork       = spec.host_network
    priorityClassName = spec.priority_class_name
    runtimeClassName  = spec.runtime_class_name
    containers        = containers(spec.container)
    initContainers    = containers(spec.init_container)
    volumes           = [for volume in all(spec.volume) : { hostPath = { path = volume.host_path.path }, persistentVolumeClaim = volume.persistent_volume_claim }]
    affinity = affinity == null ? null : {
      nodeAffinity = {
        preferredDuringSchedulingIgnoredDuringExecution = affinity.preferred_during_scheduling_ignored_during_execution == null ? null : []
        requiredDuringSchedulingIgnoredDuringExecution = terms == null ? null : {
          nodeSelectorTerms = [for term in all(terms) : { matchExpressions = requirements(term.match_expressions), matchFields = requirements(term.match_fields) }]
        }
      }
    }
  }
}

function "object" {
  parameters = ["version", "kind", "spec"]
  result = {
    apiVersion = version
    kind       = at(label, kind)
    metadata = {
      name        = first(self.metadata.name, self.metadata.generate_name, label)
      namespace   = self.metadata.namespace
      labels      = self.metadata.labels
      annotations = { "taintlint/ignore" = self.metadata.annotations["taintlint/ignore"] }
    }
    spec = spec
  }
}

function "controller" {
  parameters = ["spec"]
  result     = { selector = {}, template = { metadata = { labels = spec.template.metadata.labels }, spec = pod_spec(spec.template.spec) } }
}

resource "kubernetes_pod" "kubernetes_pod_v1" {
  yields {
    manifests = object("v1", "Pod", pod_spec(self.spec))
  }
}

resource "kubernetes_replication_controller" "kubernetes_replication_controller_v1" {
  yields {
    manifests = object("v1", "ReplicationController", controller(self.spec))
  }
}

resource "kubernetes_deployment" "kubernetes_deployment_v1" {
  yields {
    manifests = object("apps/v1", "Deployment", controller(self.spec))
  }
}

resource "kubernetes_stateful_set" "kubernetes_stateful_set_v1" {
  yields {
    manifests = object("apps/v1", "StatefulSet", controller(self.spec))
  }
}

resource "kubernetes_daemonset" "kubernetes_daemon_set_v1" {
  yields {
    manifests = object("apps/v1", "DaemonSet", controller(self.spec))
  }
}

resource "kubernetes_job" "kubernetes_job_v1" {
  yields {
    manifests = object("batch/v1", "Job", controller(self.spec))
  }
}

resource "kubernetes_cron_job" "kubernetes_cron_job_v1" {
  yields {
    manifests = object("batch/v1", "CronJob", { jobTemplate = { spec = controller(self.spec.job_template.spec) } })
  }
}

resource "kubernetes_node_taint" {
  yields {
    taints = { taints = taints(all(self.taint)) }
  }
}

resource "kubernetes_manifest" {
  yields {
    manifests = self.manifest
  }
}

resource "kubectl_manifest" {
  yields {
    manifests = self.override_namespace == null ? [self.yaml_body] : [
      for document in documents(self.yaml_body) :
      merge(document, { metadata = merge(document.metadata, { namespace = self.override_namespace }) })
    ]
  }
}

data "kubectl_file_documents" {
  exports {
    documents = [for document in documents(self.content) : yamlencode(document)]
    manifests = { for at, document in documents(self.content) : at => yamlencode(document) }
  }
}

function "path_documents" {
  parameters = []
  result     = all([for name in fileset(".", self.pattern) : documents(templatefile(name, self.vars))])
}

data "kubectl_path_documents" {
  exports {
    documents = [for document in path_documents() : yamlencode(document)]
    manifests = { for at, document in path_documents() : at => yamlencode(document) }
  }
}

data "template_file" {
  exports {
    rendered = templatestring(self.template, first(self.vars, {}))
  }
}

data "local_file" {
  exports {
    content = file(self.filename)
  }
}

data "cloudinit_config" "template_cloudinit_config" {
  exports {
    rendered = known_as(join("\n", all(self.part)[*].content))
  }
}

# Releases

function "release" {
  parameters = ["name", "spec"]
  result     = { release = name, spec = spec }
}

function "helm_release" {
  parameters = ["name", "config"]
  locals {
    secrets = [for secret in all(config.set_sensitive) : { name = secret.name, value = sensitive(true) }]
    values  = helm_values(config.values, [config.set, config.set_list, secrets])
  }
  result = release(name, {
    chart           = first(config.chart, name)
    repository      = config.repository
    version         = first(config.chart_version, config.source == null ? config.version : null)
    releaseName     = config.name
    targetNamespace = config.namespace
    values          = config.set_wo == null ? values : helm_values([yamlencode(values), yamlencode(helm_values(null, config.set_wo))], null)
    postRenderers   = config.postrender
  })
}

function "eks_add_on" {
  parameters = ["name", "add_on", "values"]
  result     = release(name, { chart = add_on, repository = "eks-add-ons", targetNamespace = "kube-system", values = helm_values(values, null) })
}

function "eks_add_ons" {
  parameters = ["add_ons"]
  result     = [for name, add_on in add_ons : eks_add_on(name, first(add_on.name, name), add_on.configuration_values)]
}

# The arguments of a module of add-ons, each of which may be switched off by `enable_NAME`. The module may give a chart
# values of its own, so the catalogue has no say.
function "add_ons" {
  parameters = ["others"]
  result = [
    for name, config in mentioning_placement(self) : helm_release(name, merge(config, { repository = "a module" }))
    if any(config.values, config.set) && self["enable_${trimsuffix(name, "_helm_config")}"] != false && others[name] == null
  ]
}

resource "helm_release" {
  yields {
    releases = helm_release(label, self)
  }
}

module "aws-ia/eks-blueprints-addon/aws" {
  yields {
    releases = unless(self.create == false || self.create_release == false, helm_release(label, self))
  }
}

module "aws-ia/eks-blueprints-addons/aws" {
  locals {
    # The charts to which it gives no values that bear on placement.
    charts = {
      argocd                                = "argo-cd"
      argo_events                           = "argo-events"
      argo_rollouts                         = "argo-rollouts"
      argo_workflows                        = "argo-workflows"
      aws_cloudwatch_metrics                = "aws-cloudwatch-metrics"
      aws_efs_csi_driver                    = "aws-efs-csi-driver"
      aws_for_fluentbit                     = "aws-for-fluent-bit"
      aws_fsx_csi_driver                    = "aws-fsx-csi-driver"
      aws_load_balancer_controller          = "aws-load-balancer-controller"
      cert_manager                          = "cert-manager"
      cluster_autoscaler                    = "cluster-autoscaler"
      external_dns                          = "external-dns"
      external_secrets                      = "external-secrets"
      ingress_nginx                         = "ingress-nginx"
      karpenter                             = "karpenter"
      kube_prometheus_stack                 = "kube-prometheus-stack"
      metrics_server                        = "metrics-server"
      secrets_store_csi_driver              = "secrets-store-csi-driver"
      secrets_store_csi_driver_provider_aws = "secrets-store-csi-driver-provider-aws"
      velero                                = "velero"
    }
  }
  yields {
    releases = [
      add_ons(charts),
      [
        for name, chart in charts : helm_release(at(self["enable_${name}"], name), merge({ chart = chart }, self[name]))
        if known(self["enable_${name}"] == true, false)
      ],
      eks_add_ons(self.eks_addons),
      [for name, config in self.helm_releases : helm_release(name, config)],
    ]
  }
}

# Its chart `karpenter-resources` makes a NodePool of each release.
module "aws-ia/eks-data-addons/aws" {
  locals {
    pools = {
      for name, config in self.karpenter_resources_helm_config : name => helm_values(config.values, config.set) if self.enable_karpenter_resources
    }
  }
  yields {
    releases = add_ons({})
    manifests = [
      for name, values in pools : {
        apiVersion = "karpenter.sh/v1"
        kind       = at(name, "NodePool")
        metadata   = { name = first(values.name, name) }
        spec = {
          template = {
            metadata = { labels = merge([for label in values.nodePool.labels : label]...) }
            spec = {
              nodeClassRef = { kind = "EC2NodeClass" }
              requirements = values.nodePool.requirements
              # Helm lets other fields through, and the API server drops them.
              taints = [for taint in values.nodePool.taints : { key = taint.key, value = taint.value, effect = taint.effect }]
            }
          }
        }
      }
    ]
  }
}

module "*" {
  only_if_mentioned = true
  yields {
    releases = add_ons({})
    # Like those of Helm values, they may have any spelling.
    module_taints = [for list in named_lists(mentioning_placement(self), "taints") : { spec = { values = list } }]
    # The module may convert their types, and nothing is known of the pods that get them.
    module_tolerations = [
      for list in named_lists(mentioning_placement(self), "tolerations") : {
        tolerations = [
          for entry in list.tolerations :
          { key = string(entry.key), operator = string(entry.operator), value = string(entry.value), effect = string(entry.effect) }
          if try(entry.effect != null, false)
        ]
      }
    ]
  }
}
