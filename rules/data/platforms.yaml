# The words by which any file shows what a cluster runs on, and so whether its nodes have the control-plane taint.
# With `set-to`, a word counts only as a key with that value. Comments do not count.

# A provider runs the control plane, so it has no nodes.
- control-plane: untainted
  words:
    # EKS
    - aws_eks_cluster
    - aws_eks_node_group
    - terraform-aws-modules/eks/
    - "aws eks "
    - eksctl
    - eks.amazonaws.com/role-arn
    - eks.amazonaws.com/nodegroup
    - eks.amazonaws.com/capacityType
    - "AWS::EKS::"
    - aws-cdk-lib/aws-eks
    - "@pulumi/eks"
    # GKE
    - google_container_cluster
    - google_container_node_pool
    - modules/kubernetes-engine/google
    - container clusters create
    - container clusters get-credentials
    - container node-pools
    - cloud.google.com/gke-
    - iam.gke.io/
    - networking.gke.io/
    # AKS
    - azurerm_kubernetes_cluster
    - Azure/aks/azurerm
    - "az aks "
    - kubernetes.azure.com/
    - azure.workload.identity/
    - Microsoft.ContainerService/
    - .azmk8s.io
    # OKE
    - oci_containerengine_
    - modules/oke/oci
    - oci ce cluster
    - oci ce node-pool
    - oke.oraclecloud.com/
    - oci.oraclecloud.com/oke
    # Others
    - civo_kubernetes_cluster
    - digitalocean_kubernetes_
    - doks.digitalocean.com/
    - exoscale_sks_
    - linode_lke_cluster
    - ovh_cloud_project_kube
    - scaleway_k8s_
    - vultr_kubernetes

# Talos and talhelper, where the control plane takes pods.
- control-plane: untainted
  words: [allowSchedulingOnControlPlanes, allowSchedulingOnMasters]
  set-to: "true"

# k3s and RKE2, whose servers take pods, and a script that takes the taint off.
- control-plane: untainted
  words:
    - get.k3s.io
    - get.rke2.io
    - rancher/k3s
    - rancher/rke2
    - node-role.kubernetes.io/control-plane-
    - "node-role.kubernetes.io/control-plane:NoSchedule-"

# In this form of Talos's configuration, the taint is one more entry that may be there or not.
- control-plane: untainted
  words: ["kind: KubeNodeConfig"]

# What only an OpenShift cluster has.
- control-plane: master
  words:
    - config.openshift.io/
    - machine.openshift.io/
    - machineconfiguration.openshift.io/
    - operator.openshift.io/
    - "namespace: openshift-"

# What a project also ships that runs on OpenShift among other platforms.
- control-plane: either
  words: [.openshift.io/v1]

# kubeadm, kOps, and Talos as it comes.
- control-plane: tainted
  words: [kubeadm.k8s.io/, KubeadmControlPlane, kops.k8s.io/, allowSchedulingOnControlPlanes]
