severity: error
summary: A taint that the platform refuses on that pool
explanation: |
  AKS keeps its own pods on the system pools. So it refuses to create or change one that has any taint
  but `CriticalAddonsOnly`, unless the effect is `PreferNoSchedule`. A plan does not show that; the
  apply fails with `SystemPoolHasRestrictedTaint`.

  On any pool it refuses a key under `kubernetes.azure.com/`, other than `scalesetpriority` and `mode`.
  Pools in Terraform, Bicep, ARM, Pulumi and `az` commands are checked.
bad: |
  resource "azurerm_kubernetes_cluster_node_pool" "core" {
    name        = "core"
    mode        = "System"
    node_taints = ["role=core:NoSchedule"]
  }
good: |
  resource "azurerm_kubernetes_cluster_node_pool" "core" {
    name        = "core"
    mode        = "System"
    node_taints = ["CriticalAddonsOnly=true:NoSchedule"]
  }
