severity: warning
needs: objects
summary: A hint that the cluster autoscaler cannot parse, or that disagrees with its pool
explanation: |
  While a pool has no nodes, the cluster autoscaler learns their taints and labels from
  `node-template` tags (eksctl, kOps) or `capacity` annotations (Cluster API, OpenShift). It skips in
  silence one that it cannot parse, and believes one that is wrong. The pool then scales up for pods
  that cannot run there, or not for those that can.

  With Cluster API, a taint in the annotation must also be one that the bootstrap template registers.
bad: |
  apiVersion: eksctl.io/v1alpha5
  kind: ClusterConfig
  metadata: {name: builds}
  nodeGroups:
    - name: highmem
      minSize: 0
      taints: [{key: class, value: highmem, effect: NoSchedule}]
      tags:
        k8s.io/cluster-autoscaler/node-template/taint/class: highmem:NO_SCHEDULE
good: |
  apiVersion: eksctl.io/v1alpha5
  kind: ClusterConfig
  metadata: {name: builds}
  nodeGroups:
    - name: highmem
      minSize: 0
      taints: [{key: class, value: highmem, effect: NoSchedule}]
      tags:
        k8s.io/cluster-autoscaler/node-template/taint/class: highmem:NoSchedule
