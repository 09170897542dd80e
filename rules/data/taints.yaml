# Well-known taints. `WellKnown` in src/kube/well_known.rs describes the columns. Effects and values are listed only
# where the taint is known never to have others.

# Kubernetes
- key: node.kubernetes.io/not-ready
  about: The node is not Ready. Every new node has it until its network works.
  nature: passing
  effects: [NoSchedule, NoExecute]
  values: [""]
- key: node.kubernetes.io/unreachable
  about: The node has stopped reporting to the control plane.
  nature: passing
  effects: [NoSchedule, NoExecute]
  values: [""]
- {key: node.kubernetes.io/memory-pressure, about: The node is short of memory., nature: passing, effects: [NoSchedule], values: [""]}
- {key: node.kubernetes.io/disk-pressure, about: The node is short of disk space., nature: passing, effects: [NoSchedule], values: [""]}
- {key: node.kubernetes.io/pid-pressure, about: The node is short of process IDs., nature: passing, effects: [NoSchedule], values: [""]}
- {key: node.kubernetes.io/network-unavailable, about: The node has no pod network., nature: passing, effects: [NoSchedule], values: [""]}
- {key: node.kubernetes.io/unschedulable, about: The node is cordoned., nature: passing, effects: [NoSchedule], values: [""]}
- key: node.kubernetes.io/out-of-service
  about: An administrator has declared the node dead, so that its pods are deleted and their volumes detached.
  nature: passing
  effects: [NoSchedule, NoExecute]
- key: node.cloudprovider.kubernetes.io/uninitialized
  about: A new node waits for the cloud controller manager.
  nature: startup
  effects: [NoSchedule]
  values: ["true"]
  agents: [cloud-controller, cloud-provider, cloud-node-manager, ccm]
- {key: node.cloudprovider.kubernetes.io/shutdown, about: The cloud reports that the machine is shut down., nature: passing}
- key: node-role.kubernetes.io/control-plane
  about: The node runs the control plane.
  nature: system
  effects: [NoSchedule, NoExecute] # OpenShift advises the second, and k3s has it
  values: ["", "true"] # none from kubeadm; `true` is usual with k3s and RKE2
  labelled: ""
- {key: CriticalAddonsOnly, about: The node is kept for system pods. Tolerating it gives no priority., nature: system}

# Retired
- key: node-role.kubernetes.io/master
  about: The control plane taint of kubeadm up to 1.24, and of OpenShift.
  nature: system
  successor: node-role.kubernetes.io/control-plane
  labelled: ""
- {key: node.alpha.kubernetes.io/notReady, about: Renamed in Kubernetes 1.9., nature: passing, successor: node.kubernetes.io/not-ready, gone: true}
- {key: node.alpha.kubernetes.io/unreachable, about: Renamed in Kubernetes 1.9., nature: passing, successor: node.kubernetes.io/unreachable, gone: true}
- {key: node.kubernetes.io/out-of-disk, about: Kubernetes no longer sets it., nature: passing, successor: node.kubernetes.io/disk-pressure, gone: true}
- {key: karpenter.sh/disruption, about: Karpenter 0.32 to 0.37 is removing the node., nature: passing, successor: karpenter.sh/disrupted}

# Distributions
- {key: node-role.kubernetes.io/infra, about: The node is kept for infrastructure pods (OpenShift).}
- {key: node-role.kubernetes.io/arbiter, about: An OpenShift arbiter node., nature: system}
- {key: UpdateInProgress, about: OpenShift is about to update the node., nature: passing, effects: [PreferNoSchedule]}
- {key: node-role.kubernetes.io/controlplane, about: The node runs the control plane (RKE1)., nature: system}
- {key: node-role.kubernetes.io/etcd, about: The node runs etcd (Rancher)., nature: system}

# Clouds
- {key: eks.amazonaws.com/compute-type, about: An EKS Fargate node. It runs one pod and no DaemonSets., nature: virtual}
- {key: virtual-kubelet.io/provider, about: A virtual node. It runs no DaemonSets., nature: virtual}
- {key: azure.com/aci, about: An AKS virtual node. It runs no DaemonSets., nature: virtual}
- key: kubernetes.azure.com/scalesetpriority
  about: An AKS spot node.
  nature: optional
  effects: [NoSchedule]
  values: [spot]
  labelled: spot
- {key: remediator.kubernetes.azure.com/unschedulable, about: AKS is draining the node., nature: passing}
- {key: kubernetes.io/arch, about: An Arm node on GKE., nature: optional}
- {key: nvidia.com/gpu, about: The node has NVIDIA GPUs., nature: device}
- {key: amd.com/gpu, about: The node has AMD GPUs., nature: device}
- {key: google.com/tpu, about: The node has TPUs., nature: device}
- {key: aws.amazon.com/neuron, about: The node has AWS Neuron accelerators., nature: device}
- {key: sandbox.gke.io/runtime, about: A GKE Sandbox node. The gvisor RuntimeClass brings the toleration.}
- {key: components.gke.io/gke-managed-components, about: The node is kept for GKE's own pods., nature: system}
- {key: cloud.google.com/compute-class, about: The node belongs to a GKE compute class.}
- {key: cloud.google.com/gke-spot, about: A GKE spot node., nature: optional}
- {key: cloud.google.com/gke-preemptible, about: A preemptible GKE node., nature: optional}
- {key: cloud.google.com/impending-node-termination, about: GKE is about to shut the node down., nature: passing}
- {key: os, about: "By convention, a Windows node.", nature: windows}
- {key: node.kubernetes.io/os, about: "By convention, a Windows node.", nature: windows}

# Autoscalers and Cluster API
- key: karpenter.sh/disrupted
  about: Karpenter is removing the node. A pod that tolerates this is not drained.
  nature: passing
  effects: [NoSchedule]
  values: [""]
- {key: karpenter.sh/unregistered, about: Karpenter has yet to register the node., nature: passing, effects: [NoExecute]}
- key: ToBeDeletedByClusterAutoscaler
  about: The cluster autoscaler is removing the node. The value is a time.
  nature: passing
  effects: [NoSchedule]
  values: []
- key: DeletionCandidateOfClusterAutoscaler
  about: The cluster autoscaler may remove the node. The value is a time.
  nature: passing
  effects: [PreferNoSchedule]
  values: []
- {key: startup-taint.cluster-autoscaler.kubernetes.io/, about: A new node waits for one of its agents., nature: startup}
- {key: ignore-taint.cluster-autoscaler.kubernetes.io/, about: A new node waits for one of its agents., nature: startup}
- {key: status-taint.cluster-autoscaler.kubernetes.io/, about: A passing state of the node., nature: passing}
- {key: node.cluster.x-k8s.io/uninitialized, about: Cluster API has yet to label the node., nature: passing, effects: [NoSchedule]}
- {key: node.cluster.x-k8s.io/outdated-revision, about: Cluster API will replace the node., nature: passing, effects: [PreferNoSchedule]}

# Agents
- {key: node.cilium.io/agent-not-ready, about: A new node waits for Cilium., nature: startup, agents: [cilium]}
- {key: cni.istio.io/not-ready, about: A new node waits for istio-cni., nature: startup, agents: [istio-cni, istiod]}
- {key: ebs.csi.aws.com/agent-not-ready, about: A new node waits for the EBS driver., nature: startup, agents: [ebs-csi-node]}
- {key: efs.csi.aws.com/agent-not-ready, about: A new node waits for the EFS driver., nature: startup, agents: [efs-csi-node]}
- {key: readiness.k8s.io/, about: The Node Readiness Controller waits for a condition., nature: startup}
