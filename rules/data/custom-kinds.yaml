# Custom resources and configuration files. A list of tolerations that no row leads to still gets the lenient check,
# which also covers Helm values held as a map. `Row` in src/manifest/kinds.rs describes the columns.

# Workloads
- group: argoproj.io
  kinds: [Rollout]
  pod: spec.template.spec
- group: apps.kruise.io
  kinds: [CloneSet, StatefulSet]
  pod: spec.template.spec
- group: apps.openshift.io
  kinds: [DeploymentConfig]
  pod: spec.template.spec

# Pod tolerations
- group: argoproj.io
  kinds: [Experiment]
  tolerations: ["spec.templates[].template.spec.tolerations"]
- group: argoproj.io
  kinds: [AnalysisTemplate, ClusterAnalysisTemplate]
  tolerations: ["spec.metrics[].provider.job.spec.template.spec.tolerations"]
- group: argoproj.io
  kinds: [WorkflowTemplate, ClusterWorkflowTemplate]
  tolerations:
    - spec.tolerations
    - spec.templates[].tolerations
    - spec.templateDefaults.tolerations
- group: argoproj.io
  kinds: [CronWorkflow]
  tolerations:
    - spec.workflowSpec.tolerations
    - spec.workflowSpec.templates[].tolerations
    - spec.workflowSpec.templateDefaults.tolerations
- group: monitoring.coreos.com
  kinds: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
  tolerations: [spec.tolerations]
- group: kafka.strimzi.io
  kinds: [Kafka]
  tolerations:
    - spec.kafka.template.pod.tolerations
    - spec.zookeeper.template.pod.tolerations
    - spec.entityOperator.template.pod.tolerations
    - spec.cruiseControl.template.pod.tolerations
    - spec.kafkaExporter.template.pod.tolerations
- group: kafka.strimzi.io
  kinds: [KafkaNodePool, KafkaBridge, KafkaConnect, KafkaMirrorMaker2]
  tolerations: [spec.template.pod.tolerations, spec.template.buildPod.tolerations]
- group: postgresql.cnpg.io
  kinds: [Cluster]
  tolerations: [spec.affinity.tolerations]
- group: postgresql.cnpg.io
  kinds: [Pooler]
  tolerations: [spec.template.spec.tolerations]
- group: "*.k8s.elastic.co"
  kinds: [Elasticsearch]
  tolerations: ["spec.nodeSets[].podTemplate.spec.tolerations"]
- group: "*.k8s.elastic.co"
  kinds: [Kibana]
  tolerations: [spec.podTemplate.spec.tolerations]
- group: "*.k8s.elastic.co"
  kinds: [Agent]
  tolerations:
    - spec.daemonSet.podTemplate.spec.tolerations
    - spec.deployment.podTemplate.spec.tolerations
    - spec.statefulSet.podTemplate.spec.tolerations
- group: keda.sh
  kinds: [ScaledJob]
  tolerations: [spec.jobTargetRef.template.spec.tolerations]
- group: serving.knative.dev
  kinds: [Service, Configuration]
  tolerations: [spec.template.spec.tolerations]
- group: serving.knative.dev
  kinds: [Revision]
  tolerations: [spec.tolerations]
- group: tekton.dev
  kinds: [TaskRun]
  tolerations: [spec.podTemplate.tolerations]
- group: tekton.dev
  kinds: [PipelineRun]
  tolerations:
    - spec.podTemplate.tolerations
    - spec.taskRunTemplate.podTemplate.tolerations
    - spec.taskRunSpecs[].podTemplate.tolerations
    - spec.taskRunSpecs[].taskPodTemplate.tolerations
- group: kubeflow.org
  kinds: [PyTorchJob, TFJob, MPIJob, XGBoostJob, PaddleJob, JAXJob]
  tolerations:
    - spec.pytorchReplicaSpecs.*.template.spec.tolerations
    - spec.tfReplicaSpecs.*.template.spec.tolerations
    - spec.mpiReplicaSpecs.*.template.spec.tolerations
    - spec.xgbReplicaSpecs.*.template.spec.tolerations
    - spec.paddleReplicaSpecs.*.template.spec.tolerations
    - spec.jaxReplicaSpecs.*.template.spec.tolerations
- group: trainer.kubeflow.org
  kinds: [TrainingRuntime, ClusterTrainingRuntime]
  tolerations: ["spec.template.spec.replicatedJobs[].template.spec.template.spec.tolerations"]
- group: ray.io
  kinds: [RayCluster]
  tolerations:
    - spec.headGroupSpec.template.spec.tolerations
    - spec.workerGroupSpecs[].template.spec.tolerations
- group: ray.io
  kinds: [RayService]
  tolerations:
    - spec.rayClusterConfig.headGroupSpec.template.spec.tolerations
    - spec.rayClusterConfig.workerGroupSpecs[].template.spec.tolerations
- group: ray.io
  kinds: [RayJob]
  tolerations:
    - spec.rayClusterSpec.headGroupSpec.template.spec.tolerations
    - spec.rayClusterSpec.workerGroupSpecs[].template.spec.tolerations
    - spec.submitterPodTemplate.spec.tolerations
- group: sparkoperator.k8s.io
  kinds: [SparkApplication]
  tolerations: [spec.driver.tolerations, spec.executor.tolerations]
- group: sparkoperator.k8s.io
  kinds: [ScheduledSparkApplication]
  tolerations: [spec.template.driver.tolerations, spec.template.executor.tolerations]
- group: kubevirt.io
  kinds: [VirtualMachine, VirtualMachineInstanceReplicaSet]
  tolerations: [spec.template.spec.tolerations]
- group: kubevirt.io
  kinds: [VirtualMachineInstance]
  tolerations: [spec.tolerations]
- group: kubevirt.io
  kinds: [KubeVirt]
  tolerations: [spec.infra.nodePlacement.tolerations, spec.workloads.nodePlacement.tolerations]
- group: apps.kruise.io
  kinds: [DaemonSet, BroadcastJob]
  tolerations: [spec.template.spec.tolerations]
- group: apps.kruise.io
  kinds: [UnitedDeployment]
  tolerations: ["spec.topology.subsets[].tolerations"]
- group: apps.kruise.io
  kinds: [WorkloadSpread]
  tolerations: ["spec.subsets[].tolerations"]
- group: operator.openshift.io
  kinds: [IngressController, DNS]
  tolerations: [spec.nodePlacement.tolerations]
- group: operators.coreos.com
  kinds: [Subscription]
  tolerations: [spec.config.tolerations]
- group: operators.coreos.com
  kinds: [ClusterServiceVersion]
  tolerations: ["spec.install.spec.deployments[].spec.template.spec.tolerations"]
- group: install.istio.io
  kinds: [IstioOperator]
  tolerations:
    - spec.components.pilot.k8s.tolerations
    - spec.components.cni.k8s.tolerations
    - spec.components.ztunnel.k8s.tolerations
    - spec.components.ingressGateways[].k8s.tolerations
    - spec.components.egressGateways[].k8s.tolerations
    - spec.values.global.defaultTolerations
- group: ceph.rook.io
  kinds: [CephCluster]
  tolerations:
    - spec.placement.*.tolerations
    - spec.storage.storageClassDeviceSets[].placement.tolerations
    - spec.storage.storageClassDeviceSets[].preparePlacement.tolerations
- group: ceph.rook.io
  kinds: [CephFilesystem]
  tolerations: [spec.metadataServer.placement.tolerations]
- group: ceph.rook.io
  kinds: [CephObjectStore]
  tolerations: [spec.gateway.placement.tolerations]
- group: kueue.x-k8s.io
  kinds: [ResourceFlavor]
  tolerations: [spec.tolerations]
  taints: [spec.nodeTaints]
- group: kueue.x-k8s.io
  kinds: [Workload]
  tolerations: ["spec.podSets[].template.spec.tolerations"]
- group: opentelemetry.io
  kinds: [OpenTelemetryCollector]
  tolerations: [spec.tolerations]
- group: rabbitmq.com
  kinds: [RabbitmqCluster]
  tolerations: [spec.tolerations]
- group: upgrade.cattle.io
  kinds: [Plan]
  tolerations: [spec.tolerations]
- group: nvidia.com
  kinds: [ClusterPolicy]
  tolerations: [spec.daemonsets.tolerations]

# YAML in strings
- group: argoproj.io
  kinds: [Application]
  values:
    - spec.source.helm.values
    - spec.sources[].helm.values
  patches:
    - spec.source.kustomize.patches[]
    - spec.sources[].kustomize.patches[]
- group: argoproj.io
  kinds: [ApplicationSet]
  values:
    - spec.template.spec.source.helm.values
    - spec.template.spec.sources[].helm.values
- group: helm.cattle.io
  kinds: [HelmChart, HelmChartConfig]
  values: [spec.valuesContent]
- group: helm.toolkit.fluxcd.io
  kinds: [HelmRelease]
  patches: ["spec.postRenderers[].kustomize.patches[]"]
- group: kustomize.toolkit.fluxcd.io
  kinds: [Kustomization]
  patches: ["spec.patches[]"]
- group: kustomize.config.k8s.io
  patches:
    - patchesStrategicMerge[]
    - patches[]
    - patchesJson6902[]
- patches:
    - patchesStrategicMerge[]
    - patches[]
    - patchesJson6902[]
- group: kind.x-k8s.io
  kinds: [Cluster]
  kubeadm:
    - kubeadmConfigPatches[]
    - nodes[].kubeadmConfigPatches[]

# Node taints
- group: karpenter.sh
  kinds: [NodePool]
  taints: [spec.template.spec.taints]
  startup-taints: [spec.template.spec.startupTaints]
  unique: true
  declares: karpenter
- group: karpenter.sh
  kinds: [Provisioner]
  taints: [spec.taints]
  startup-taints: [spec.startupTaints]
  unique: true
  declares: karpenter
- group: karpenter.sh
  kinds: [NodeClaim]
  taints: [spec.taints]
  startup-taints: [spec.startupTaints]
  unique: true
- group: eksctl.io
  kinds: [ClusterConfig]
  taints: ["managedNodeGroups[].taints"]
  declares: eksctl
- group: eksctl.io
  kinds: [ClusterConfig]
  taints: ["nodeGroups[].taints"]
  form: list-or-map
- group: kubeadm.k8s.io
  kinds: [InitConfiguration, JoinConfiguration]
  taints: [nodeRegistration.taints]
- group: kubeadm.k8s.io
  kinds: [InitConfiguration, JoinConfiguration]
  taints:
    - nodeRegistration.kubeletExtraArgs.register-with-taints
    - nodeRegistration.kubeletExtraArgs[name=register-with-taints].value
  form: strings
- group: kubelet.config.k8s.io
  kinds: [KubeletConfiguration]
  taints: [registerWithTaints]
- group: kops.k8s.io
  kinds: [InstanceGroup]
  taints: [spec.taints]
  form: strings
  unverified: true
- group: bootstrap.cluster.x-k8s.io
  kinds: [KubeadmConfig]
  taints:
    - spec.initConfiguration.nodeRegistration.taints
    - spec.joinConfiguration.nodeRegistration.taints
- group: bootstrap.cluster.x-k8s.io
  kinds: [KubeadmConfigTemplate]
  taints:
    - spec.template.spec.initConfiguration.nodeRegistration.taints
    - spec.template.spec.joinConfiguration.nodeRegistration.taints
- group: controlplane.cluster.x-k8s.io
  kinds: [KubeadmControlPlane]
  taints:
    - spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.taints
    - spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.taints
- group: cluster.x-k8s.io
  kinds: [Machine]
  taints: [spec.taints]
  extra-fields: [propagation]
- group: cluster.x-k8s.io
  kinds: [MachineDeployment, MachineSet, MachinePool]
  taints: [spec.template.spec.taints]
  extra-fields: [propagation]
- group: infrastructure.cluster.x-k8s.io
  kinds: [AWSManagedMachinePool]
  taints: [spec.taints]
  effects: kebab
- group: infrastructure.cluster.x-k8s.io
  kinds: [AzureManagedMachinePool]
  taints: [spec.taints]
- group: infrastructure.cluster.x-k8s.io
  kinds: [GCPManagedMachinePool]
  taints: [spec.kubernetesTaints]
- group: machine.openshift.io
  kinds: [MachineSet]
  taints: [spec.template.spec.taints]
- group: machine.openshift.io
  kinds: [Machine]
  taints: [spec.taints]
- group: eks.aws.upbound.io
  kinds: [NodeGroup]
  taints: [spec.forProvider.taint, spec.initProvider.taint]
  effects: upper
- group: eks.services.k8s.aws
  kinds: [Nodegroup]
  taints: [spec.taints]
  effects: upper
- group: container.cnrm.cloud.google.com
  kinds: [ContainerNodePool, ContainerCluster]
  taints: [spec.nodeConfig.taint]
  effects: upper
  unverified: true
- group: cloud.google.com
  kinds: [ComputeClass]
  taints:
    - spec.nodePoolConfig.taints
    - spec.priorities[].taints
- group: containerservice.azure.com
  kinds: [ManagedClustersAgentPool]
  taints: [spec.nodeTaints]
  form: strings
- group: containerservice.azure.com
  kinds: [ManagedCluster]
  taints: ["spec.agentPoolProfiles[].nodeTaints"]
  form: strings
- group: provisioning.cattle.io
  kinds: [Cluster]
  taints: ["spec.rkeConfig.machinePools[].taints"]
- group: nfd.k8s-sigs.io
  kinds: [NodeFeatureRule]
  taints: ["spec.rules[].taints"]
- group: readiness.node.x-k8s.io
  kinds: [NodeReadinessRule]
  taints: [spec.taint]
  form: one

# Talos, then RKE2 and k3s
- group: ""
  kinds: [KubeNodeConfig]
  taints: [taints]
  form: map
- taints: [machine.nodeTaints]
  form: map
- taints: [node-taint]
  form: strings

# Devices
- group: resource.k8s.io
  kinds: [ResourceClaim]
  tolerations:
    - spec.devices.requests[].tolerations
    - spec.devices.requests[].exactly.tolerations
    - spec.devices.requests[].firstAvailable[].tolerations
    - status.allocation.devices.results[].tolerations
  effects: device
- group: resource.k8s.io
  kinds: [ResourceClaimTemplate]
  tolerations:
    - spec.spec.devices.requests[].tolerations
    - spec.spec.devices.requests[].exactly.tolerations
    - spec.spec.devices.requests[].firstAvailable[].tolerations
  effects: device
- group: resource.k8s.io
  kinds: [ResourceSlice]
  taints:
    - spec.devices[].taints
    - spec.devices[].basic.taints
  effects: device
- group: resource.k8s.io
  kinds: [DeviceTaintRule]
  taints: [spec.taint]
  form: one
  effects: device

# Look-alikes: taints of clusters, policy patterns and schemas
- group: cluster.open-cluster-management.io
  ignore: true
- group: policy.karmada.io
  ignore: true
- group: cluster.karmada.io
  ignore: true
- group: work.karmada.io
  kinds: [ResourceBinding, ClusterResourceBinding]
  ignore: true
- group: "*.kyverno.io"
  ignore: true
- group: "*.gatekeeper.sh"
  ignore: true
- group: apiextensions.k8s.io
  ignore: true
- group: apiextensions.crossplane.io
  kinds: [CompositeResourceDefinition]
  ignore: true
