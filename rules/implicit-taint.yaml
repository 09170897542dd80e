severity: warning
summary: A pool omits a taint that its cloud adds
explanation: |
  AKS taints each spot pool. The azurerm provider reads that taint back, so where `node_taints` lacks
  it, each plan shows a change. The rule is silent where `ignore_changes` covers the taints.
bad: |
  resource "azurerm_kubernetes_cluster_node_pool" "jobs" {
    name     = "jobs"
    priority = "Spot"
  }
good: |
  resource "azurerm_kubernetes_cluster_node_pool" "jobs" {
    name        = "jobs"
    priority    = "Spot"
    node_taints = ["kubernetes.azure.com/scalesetpriority=spot:NoSchedule"]
  }
