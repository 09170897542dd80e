# Custom resources and configuration files. A list of tolerations that no row leads to still gets the lenient check,
# which also covers Helm values held as a map. `Row` in src/config/kinds/row.rs describes the columns.

# Workloads
- group: argoproj.io
  kinds: [Rollout]
  complete: true
  pod: spec.template.spec
- group: apps.kruise.io
  kinds: [CloneSet, StatefulSet]
  complete: true
  pod: spec.template.spec
- group: apps.openshift.io
  kinds: [DeploymentConfig]
  complete: true
  pod: spec.template.spec

# Pod tolerations
- group: argoproj.io
  kinds: [Experiment]
  pods: ["spec.templates[]"]
  complete: true
  tolerations: ["spec.templates[].template.spec.tolerations"]
- group: argoproj.io
  kinds: [AnalysisTemplate, ClusterAnalysisTemplate]
  tolerations: ["spec.metrics[].provider.job.spec.template.spec.tolerations"]
- group: argoproj.io
  kinds: [Workflow, WorkflowTemplate, ClusterWorkflowTemplate]
  pods: ["spec.templates[]"]
  pod-keys: &argo-pods [container, containerSet, script, resource]
  shared: [spec, spec.templateDefaults]
  controller: job
  complete: true
  free-keys: [inline, plugin, withItems, arguments, inputs]
  tolerations:
    - spec.tolerations
    - spec.templates[].tolerations
    - spec.templateDefaults.tolerations
- group: argoproj.io
  kinds: [CronWorkflow]
  pods: ["spec.workflowSpec.templates[]"]
  pod-keys: *argo-pods
  shared: [spec.workflowSpec, spec.workflowSpec.templateDefaults]
  controller: job
  complete: true
  free-keys: [inline, plugin, withItems, arguments, inputs]
  tolerations:
    - spec.workflowSpec.tolerations
    - spec.workflowSpec.templates[].tolerations
    - spec.workflowSpec.templateDefaults.tolerations
- group: monitoring.coreos.com
  kinds: [Prometheus, Alertmanager, ThanosRuler]
  pods: [spec]
  complete: true
  tolerations: [spec.tolerations]
# It may be a DaemonSet.
- group: monitoring.coreos.com
  kinds: [PrometheusAgent]
  complete: true
  tolerations: [spec.tolerations]
- group: kafka.strimzi.io
  kinds: [Kafka]
  complete: true
  tolerations:
    - spec.kafka.template.pod.tolerations
    - spec.zookeeper.template.pod.tolerations
    - spec.entityOperator.template.pod.tolerations
    - spec.cruiseControl.template.pod.tolerations
    - spec.kafkaExporter.template.pod.tolerations
    - spec.jmxTrans.template.pod.tolerations
- group: kafka.strimzi.io
  kinds: [KafkaNodePool, KafkaBridge, KafkaConnect, KafkaMirrorMaker2]
  complete: true
  tolerations: [spec.template.pod.tolerations, spec.template.buildPod.tolerations]
- group: postgresql.cnpg.io
  kinds: [Cluster]
  complete: true
  pods: [spec]
  tolerations: [spec.affinity.tolerations]
- group: postgresql.cnpg.io
  kinds: [Pooler]
  pods: [spec]
  complete: true
  tolerations: [spec.template.spec.tolerations]
- group: "*.k8s.elastic.co"
  kinds: [Elasticsearch]
  pods: ["spec.nodeSets[]"]
  complete: true
  free-keys: [config]
  tolerations: ["spec.nodeSets[].podTemplate.spec.tolerations"]
- group: "*.k8s.elastic.co"
  kinds: [Kibana]
  pods: [spec]
  complete: true
  free-keys: [config]
  tolerations: [spec.podTemplate.spec.tolerations]
- group: "*.k8s.elastic.co"
  kinds: [Agent]
  tolerations:
    - spec.daemonSet.podTemplate.spec.tolerations
    - spec.deployment.podTemplate.spec.tolerations
    - spec.statefulSet.podTemplate.spec.tolerations
- group: keda.sh
  kinds: [ScaledJob]
  pods: [spec.jobTargetRef]
  controller: job
  complete: true
  tolerations: [spec.jobTargetRef.template.spec.tolerations]
- group: serving.knative.dev
  kinds: [Service, Configuration]
  complete: true
  tolerations: [spec.template.spec.tolerations]
- group: serving.knative.dev
  kinds: [Revision]
  complete: true
  tolerations: [spec.tolerations]
- group: tekton.dev
  kinds: [TaskRun]
  complete: true
  free-keys: [params, taskSpec]
  tolerations: [spec.podTemplate.tolerations]
- group: tekton.dev
  kinds: [PipelineRun]
  complete: true
  free-keys: [params, pipelineSpec]
  tolerations:
    - spec.podTemplate.tolerations
    - spec.taskRunTemplate.podTemplate.tolerations
    - spec.taskRunSpecs[].podTemplate.tolerations
    - spec.taskRunSpecs[].taskPodTemplate.tolerations
- group: kubeflow.org
  kinds: [PyTorchJob, TFJob, MPIJob, XGBoostJob, PaddleJob, JAXJob]
  pods:
    - spec.pytorchReplicaSpecs.*
    - spec.tfReplicaSpecs.*
    - spec.mpiReplicaSpecs.*
    - spec.xgbReplicaSpecs.*
    - spec.paddleReplicaSpecs.*
    - spec.jaxReplicaSpecs.*
  controller: job
  complete: true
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
  pods: [spec.headGroupSpec, "spec.workerGroupSpecs[]"]
  complete: true
  tolerations:
    - spec.headGroupSpec.template.spec.tolerations
    - spec.workerGroupSpecs[].template.spec.tolerations
- group: ray.io
  kinds: [RayService]
  pods: [spec.rayClusterConfig.headGroupSpec, "spec.rayClusterConfig.workerGroupSpecs[]"]
  complete: true
  tolerations:
    - spec.rayClusterConfig.headGroupSpec.template.spec.tolerations
    - spec.rayClusterConfig.workerGroupSpecs[].template.spec.tolerations
- group: ray.io
  kinds: [RayJob]
  pods: [spec.rayClusterSpec.headGroupSpec, "spec.rayClusterSpec.workerGroupSpecs[]", spec.submitterPodTemplate]
  complete: true
  tolerations:
    - spec.rayClusterSpec.headGroupSpec.template.spec.tolerations
    - spec.rayClusterSpec.workerGroupSpecs[].template.spec.tolerations
    - spec.submitterPodTemplate.spec.tolerations
- group: sparkoperator.k8s.io
  kinds: [SparkApplication]
  pods: [spec.driver, spec.executor]
  shared: [spec]
  controller: job
  complete: true
  tolerations:
    - spec.driver.tolerations
    - spec.executor.tolerations
    - spec.driver.template.spec.tolerations
    - spec.executor.template.spec.tolerations
- group: sparkoperator.k8s.io
  kinds: [ScheduledSparkApplication]
  pods: [spec.template.driver, spec.template.executor]
  shared: [spec.template]
  controller: job
  complete: true
  tolerations:
    - spec.template.driver.tolerations
    - spec.template.executor.tolerations
    - spec.template.driver.template.spec.tolerations
    - spec.template.executor.template.spec.tolerations
- group: flink.apache.org
  kinds: [FlinkDeployment]
  pods: [spec.jobManager, spec.taskManager]
  shared: [spec.podTemplate.spec]
  tolerations:
    - spec.podTemplate.spec.tolerations
    - spec.jobManager.podTemplate.spec.tolerations
    - spec.taskManager.podTemplate.spec.tolerations
- group: kubevirt.io
  kinds: [VirtualMachine, VirtualMachineInstanceReplicaSet]
  pods: [spec.template]
  complete: true
  tolerations: [spec.template.spec.tolerations]
- group: kubevirt.io
  kinds: [VirtualMachineInstance]
  complete: true
  tolerations: [spec.tolerations]
- group: kubevirt.io
  kinds: [KubeVirt]
  tolerations: [spec.infra.nodePlacement.tolerations, spec.workloads.nodePlacement.tolerations]
- group: apps.kruise.io
  kinds: [DaemonSet, BroadcastJob]
  complete: true
  tolerations: [spec.template.spec.tolerations]
- group: apps.kruise.io
  kinds: [UnitedDeployment]
  tolerations: ["spec.topology.subsets[].tolerations"]
- group: apps.kruise.io
  kinds: [WorkloadSpread]
  tolerations: ["spec.subsets[].tolerations"]
- group: operator.openshift.io
  kinds: [IngressController]
  complete: true
  pods: [spec.nodePlacement]
  tolerations: [spec.nodePlacement.tolerations]
- group: operator.openshift.io
  kinds: [DNS]
  complete: true
  tolerations: [spec.nodePlacement.tolerations]
- {group: imageregistry.operator.openshift.io, kinds: [Config], pods: [spec], tolerations: [spec.tolerations]}
- group: operators.coreos.com
  kinds: [Subscription]
  complete: true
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
  shared: [spec.placement.all]
  joins: [tolerations]
  tolerations:
    - spec.placement.*.tolerations
    - spec.storage.storageClassDeviceSets[].placement.tolerations
    - spec.storage.storageClassDeviceSets[].preparePlacement.tolerations
# The Job that prepares a disk is sent to the node of its OSD.
- group: ceph.rook.io
  kinds: [CephCluster]
  pods: [spec.placement.prepareosd]
  implied-by: spec.placement.osd
  goes-with: spec.placement.osd
  shared: [spec.placement.all]
  joins: [tolerations]
  controller: job
  open-if: {/spec.storage.storageClassDeviceSets: "*"}
- {group: csi.ceph.io, kinds: [Driver], pods: [spec.nodePlugin], controller: daemon-set, tolerations: [spec.nodePlugin.tolerations]}
- group: csi.ceph.io
  kinds: [OperatorConfig]
  pods: [spec.driverSpecDefaults.nodePlugin]
  controller: daemon-set
  tolerations: [spec.driverSpecDefaults.nodePlugin.tolerations]
- group: ceph.rook.io
  kinds: [CephFilesystem]
  tolerations: [spec.metadataServer.placement.tolerations]
- group: ceph.rook.io
  kinds: [CephObjectStore]
  tolerations: [spec.gateway.placement.tolerations]
- group: kueue.x-k8s.io
  kinds: [ResourceFlavor]
  complete: true
  tolerations: [spec.tolerations]
  taints: [spec.nodeTaints]
- group: kueue.x-k8s.io
  kinds: [Workload]
  tolerations: ["spec.podSets[].template.spec.tolerations"]
- group: opentelemetry.io
  kinds: [OpenTelemetryCollector]
  complete: true
  free-keys: [config]
  tolerations: [spec.tolerations, spec.targetAllocator.tolerations]
- group: rabbitmq.com
  kinds: [RabbitmqCluster]
  pods: [spec]
  complete: true
  tolerations: [spec.tolerations, spec.override.statefulSet.spec.template.spec.tolerations]
# It runs a Job on each node that it selects.
- group: upgrade.cattle.io
  kinds: [Plan]
  pods: [spec]
  pod-keys: [nodeSelector]
  controller: daemon-set
  complete: true
  tolerations: [spec.tolerations]
- group: nvidia.com
  kinds: [ClusterPolicy]
  pods: [spec.daemonsets]
  implied-by: spec.devicePlugin
  controller: daemon-set
  device-plugin: true
  tolerates: ["nvidia.com/gpu:NoSchedule"]
  joins: [tolerations]
  tolerations: [spec.daemonsets.tolerations]
- group: datadoghq.com
  kinds: [DatadogAgent]
  pods: [spec.override.nodeAgent]
  implied-by: spec.global
  controller: daemon-set
  open-if: {disabled: "*"}
  tolerations: [spec.override.nodeAgent.tolerations]
- group: dynatrace.com
  kinds: [DynaKube]
  pods: [spec.oneAgent.classicFullStack, spec.oneAgent.cloudNativeFullStack, spec.oneAgent.hostMonitoring]
  controller: daemon-set
  tolerations:
    - spec.oneAgent.classicFullStack.tolerations
    - spec.oneAgent.cloudNativeFullStack.tolerations
    - spec.oneAgent.hostMonitoring.tolerations
- group: actions.summerwind.dev
  kinds: [RunnerDeployment, RunnerReplicaSet, RunnerSet]
  pods: [spec.template.spec]
  tolerations: [spec.template.spec.tolerations]
- group: apps.emqx.io
  kinds: [EMQX, EmqxBroker, EmqxEnterprise]
  tolerations:
    - spec.toleRations
    - spec.coreTemplate.spec.toleRations
    - spec.replicantTemplate.spec.toleRations
- group: starrocks.com
  kinds: [StarRocksCluster]
  pods: [spec.starRocksFeSpec, spec.starRocksBeSpec, spec.starRocksCnSpec, spec.starRocksFeProxySpec]
  tolerations:
    - spec.starRocksFeSpec.tolerations
    - spec.starRocksBeSpec.tolerations
    - spec.starRocksCnSpec.tolerations
    - spec.starRocksFeProxySpec.tolerations

# How the chart catalogue writes the pods that a chart has an operator make.
- {group: operated.taintlint, tolerations: [spec.tolerations], pods: [spec]}

# Releases, and YAML in strings
- group: argoproj.io
  kinds: [Application]
  deploys: argo-application
  complete: true
  free-keys: [kustomize, plugin, directory, info]
  values-maps: [spec.source.helm.valuesObject, "spec.sources[].helm.valuesObject"]
  values:
    - spec.source.helm.values
    - spec.sources[].helm.values
  patches:
    - spec.source.kustomize.patches[]
    - spec.sources[].kustomize.patches[]
- group: argoproj.io
  kinds: [ApplicationSet]
  deploys: argo-set
  values-maps: [spec.template.spec.source.helm.valuesObject, "spec.template.spec.sources[].helm.valuesObject"]
  values:
    - spec.template.spec.source.helm.values
    - spec.template.spec.sources[].helm.values
- {group: helm.cattle.io, kinds: [HelmChart], deploys: k3s-chart, values-maps: [spec.values], values: [spec.valuesContent]}
- {group: helm.cattle.io, kinds: [HelmChartConfig], deploys: k3s-config, values: [spec.valuesContent]}
- {group: source.toolkit.fluxcd.io, kinds: [GitRepository, HelmRepository, OCIRepository, HelmChart], deploys: flux-source}
- {group: source.extensions.fluxcd.io, kinds: [ArtifactGenerator], deploys: flux-source}
- group: helm.toolkit.fluxcd.io
  kinds: [HelmRelease]
  deploys: flux-release
  complete: true
  free-keys: [postRenderers]
  values-maps: [spec.values]
  patches: ["spec.postRenderers[].kustomize.patches[]"]
- group: kustomize.toolkit.fluxcd.io
  kinds: [Kustomization]
  patches: ["spec.patches[]"]
  deploys: flux-kustomization
- group: fluxcd.controlplane.io
  kinds: [FluxInstance]
  deploys: flux-kustomization
- {group: "", kinds: [PatchTransformer, PatchJson6902Transformer, PatchStrategicMergeTransformer], patches: [""]}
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
  complete: true
  taints: [spec.template.spec.taints]
  startup-taints: [spec.template.spec.startupTaints]
  unique: true
  declares: karpenter
- group: karpenter.sh
  kinds: [Provisioner]
  complete: true
  taints: [spec.taints]
  startup-taints: [spec.startupTaints]
  unique: true
  declares: karpenter
- group: karpenter.sh
  kinds: [NodeClaim]
  complete: true
  taints: [spec.taints]
  startup-taints: [spec.startupTaints]
  unique: true
- group: eksctl.io
  kinds: [ClusterConfig]
  complete: true
  autoscaler-tags: ["managedNodeGroups[].tags", "nodeGroups[].tags"]
  taints: ["managedNodeGroups[].taints"]
  cluster:
    platform: eks
    open-if: {autoModeConfig.enabled: "*", fargateProfiles: "*", remoteNetworkConfig: "*"}
  pools:
    - &eksctl
      at: "nodeGroups[]"
      name: [name]
      named-by: [alpha.eksctl.io/nodegroup-name]
      cluster: [/metadata.name]
      platform: eks
      labels: [labels]
      types: [instanceType, instanceTypes, instancesDistribution.instanceTypes]
      images: [amiFamily]
      obscured-by: {overrideBootstrapCommand: "*label*|*taint*", launchTemplate: "*"}
    - <<: *eksctl
      at: "managedNodeGroups[]"
      named-by: [alpha.eksctl.io/nodegroup-name, eks.amazonaws.com/nodegroup]
      adds:
        - {when: {spot: "*"}, labels: &eks-spot {eks.amazonaws.com/capacityType: SPOT}}
        - {unless: {spot: "*"}, labels: &eks-on-demand {eks.amazonaws.com/capacityType: ON_DEMAND}}
- group: eksctl.io
  kinds: [ClusterConfig]
  taints: ["nodeGroups[].taints"]
  form: list-or-map
- group: kubeadm.k8s.io
  kinds: [InitConfiguration, JoinConfiguration]
  complete: true
  dead-ends:
    - path: nodeRegistration.kubeletExtraArgs.register-with-taint
      why: the kubelet has no such flag
      help: the flag is register-with-taints
      rename: register-with-taints
  taints: [nodeRegistration.taints]
- group: kubeadm.k8s.io
  kinds: [InitConfiguration, JoinConfiguration]
  taints:
    - nodeRegistration.kubeletExtraArgs.register-with-taints
    - nodeRegistration.kubeletExtraArgs[name=register-with-taints].value
  form: strings
- group: kubeadm.k8s.io
  kinds: [InitConfiguration, JoinConfiguration]
  when:
    nodeRegistration.taints: "*"
    nodeRegistration.kubeletExtraArgs.register-with-taints: "*"
    nodeRegistration.kubeletExtraArgs[name=register-with-taints].value: "*"
  pools:
    - name: [nodeRegistration.name]
      labels: [nodeRegistration.kubeletExtraArgs.node-labels, "nodeRegistration.kubeletExtraArgs[name=node-labels].value"]
      adds:
        - {when: {kind: InitConfiguration}, labels: {node-role.kubernetes.io/control-plane: ""}}
        - {when: {controlPlane: "**"}, labels: {node-role.kubernetes.io/control-plane: ""}}
- group: kubelet.config.k8s.io
  kinds: [KubeletConfiguration]
  complete: true
  taints: [registerWithTaints]
- &kops-group
  group: kops.k8s.io
  kinds: [InstanceGroup]
  autoscaler-tags: [spec.cloudLabels]
  complete: true
  taints: [spec.taints, spec.kubelet.taints]
  form: strings
  pools:
    - unless: {spec.role: Bastion}
      named-by: [kops.k8s.io/instancegroup]
      cluster-label: kops.k8s.io/cluster
      labels: [spec.nodeLabels]
      types: [spec.machineType, spec.mixedInstancesPolicy.instances]
      adds:
        - when: {spec.role: Master|ControlPlane}
          labels: &control-plane-label {node-role.kubernetes.io/control-plane: ""}
          taints: &control-plane-taint ["node-role.kubernetes.io/control-plane:NoSchedule"]
        - when: {spec.role: APIServer}
          labels: {node-role.kubernetes.io/api-server: ""}
          taints: ["node-role.kubernetes.io/api-server:NoSchedule"]
        - {when: {spec.role: Node}, labels: {node-role.kubernetes.io/node: ""}}
- &kops-cluster
  group: kops.k8s.io
  kinds: [Cluster]
  cluster:
    open-if: {spec.kubelet.taints: "*", spec.containerd.nvidiaGPU.enabled: "*"}
# kOps still reads the name that its group once had.
- {<<: *kops-group, group: kops}
- {<<: *kops-cluster, group: kops}
- group: bootstrap.cluster.x-k8s.io
  kinds: [KubeadmConfig]
  complete: true
  pools:
    - cluster-label: &capi-cluster cluster.x-k8s.io/cluster-name
      unless: {spec.initConfiguration: "*", spec.joinConfiguration.controlPlane: "*"}
      labels:
        - spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.node-labels
        - spec.joinConfiguration.nodeRegistration.kubeletExtraArgs[name=node-labels].value
  taints:
    - spec.initConfiguration.nodeRegistration.taints
    - spec.joinConfiguration.nodeRegistration.taints
- group: bootstrap.cluster.x-k8s.io
  kinds: [KubeadmConfig]
  form: strings
  taints:
    - spec.initConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints
    - spec.initConfiguration.nodeRegistration.kubeletExtraArgs[name=register-with-taints].value
    - spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints
    - spec.joinConfiguration.nodeRegistration.kubeletExtraArgs[name=register-with-taints].value
- group: bootstrap.cluster.x-k8s.io
  kinds: [KubeadmConfigTemplate]
  complete: true
  pools:
    - cluster-label: *capi-cluster
      labels:
        - spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.node-labels
        - spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs[name=node-labels].value
      obscured-by:
        spec.template.spec.preKubeadmCommands[]: &registers "*with-taints*|*withtaints*"
        spec.template.spec.files[].content: *registers
  taints:
    - spec.template.spec.initConfiguration.nodeRegistration.taints
    - spec.template.spec.joinConfiguration.nodeRegistration.taints
- group: bootstrap.cluster.x-k8s.io
  kinds: [KubeadmConfigTemplate]
  form: strings
  taints:
    - spec.template.spec.initConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints
    - spec.template.spec.initConfiguration.nodeRegistration.kubeletExtraArgs[name=register-with-taints].value
    - spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints
    - spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs[name=register-with-taints].value
- group: controlplane.cluster.x-k8s.io
  kinds: [KubeadmControlPlane]
  complete: true
  pools:
    - cluster-label: *capi-cluster
      labels:
        - spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs.node-labels
        - spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs[name=node-labels].value
      adds:
        - labels: *control-plane-label
        # Even an empty list takes the place of kubeadm's own taint.
        - unless:
            spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.taints: "**"
            spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.taints: "**"
          taints: *control-plane-taint
  taints:
    - spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.taints
    - spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.taints
- group: controlplane.cluster.x-k8s.io
  kinds: [KubeadmControlPlane]
  form: strings
  taints:
    - spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints
    - spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.kubeletExtraArgs[name=register-with-taints].value
    - spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints
    - spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs[name=register-with-taints].value
- group: controlplane.cluster.x-k8s.io
  kinds: [KubeadmControlPlaneTemplate]
  complete: true
  taints:
    - spec.template.spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.taints
    - spec.template.spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.taints
- group: controlplane.cluster.x-k8s.io
  kinds: [KubeadmControlPlaneTemplate]
  form: strings
  taints:
    - spec.template.spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints
    - spec.template.spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.kubeletExtraArgs[name=register-with-taints].value
    - spec.template.spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints
    - spec.template.spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs[name=register-with-taints].value
- &machine
  group: cluster.x-k8s.io
  kinds: [Machine]
  taints: [spec.taints]
  unique: true
  extra-fields: [propagation]
  absent-fields: [timeAdded]
  required-fields: [propagation]
  choices: {propagation: [Always, OnInitialization]}
- <<: *machine
  kinds: [MachineDeployment, MachineSet, MachinePool]
  complete: true
  taints: [spec.template.spec.taints]
  autoscaler-annotations: true
  pools:
    - cluster: [spec.clusterName]
      labels: [spec.template.metadata.labels]
      parts: [spec.template.spec.bootstrap.configRef, spec.template.spec.infrastructureRef]
- <<: *machine
  kinds: [Cluster]
  pools:
    - &topology
      at: "spec.topology.workers.machineDeployments[]"
      name: [name]
      cluster: [/metadata.name]
      labels: [metadata.labels]
      obscured-by: {class: "*"}
    - {<<: *topology, at: "spec.topology.workers.machinePools[]"}
  taints:
    - spec.topology.controlPlane.taints
    - spec.topology.workers.machineDeployments[].taints
    - spec.topology.workers.machinePools[].taints
- <<: *machine
  kinds: [ClusterClass]
  taints:
    - spec.controlPlane.taints
    - spec.workers.machineDeployments[].taints
    - spec.workers.machinePools[].taints
- <<: *machine
  group: controlplane.cluster.x-k8s.io
  kinds: [KubeadmControlPlane]
  taints: [spec.machineTemplate.taints, spec.machineTemplate.spec.taints]
- <<: *machine
  group: controlplane.cluster.x-k8s.io
  kinds: [KubeadmControlPlaneTemplate]
  taints: [spec.template.spec.machineTemplate.taints, spec.template.spec.machineTemplate.spec.taints]
- &managed-pool
  group: infrastructure.cluster.x-k8s.io
  kinds: [AzureManagedMachinePool]
  complete: true
  taints: [spec.taints]
  absent-fields: [timeAdded]
  required-fields: [value]
  pools:
    - name: [spec.name]
      named-by: &aks-names [kubernetes.azure.com/agentpool, agentpool]
      cluster-label: *capi-cluster
      platform: aks
      labels: [spec.nodeLabels]
      types: [spec.sku]
      images: [spec.osType]
      adds:
        - &aks-spot
          when: {spec.scaleSetPriority: Spot}
          labels: {kubernetes.azure.com/scalesetpriority: spot}
          taints: ["kubernetes.azure.com/scalesetpriority=spot:NoSchedule"]
        - {when: {spec.mode: System}, labels: {kubernetes.azure.com/mode: system}}
- <<: *managed-pool
  kinds: [AzureManagedMachinePoolTemplate]
  pools: []
  taints: [spec.template.spec.taints]
- <<: *managed-pool
  kinds: [AWSManagedMachinePool]
  effects: kebab
  pools:
    - name: [spec.eksNodegroupName]
      cluster-label: *capi-cluster
      platform: eks
      labels: [spec.labels]
      types: [spec.instanceType, spec.awsLaunchTemplate.instanceType]
      images: [spec.amiType]
- <<: *managed-pool
  kinds: [GCPManagedMachinePool]
  taints: [spec.kubernetesTaints]
  pools:
    - name: [spec.nodePoolName]
      named-by: &gke-names [cloud.google.com/gke-nodepool]
      cluster-label: *capi-cluster
      platform: gke
      labels: [spec.kubernetesLabels]
      types: [spec.machineType, spec.instanceType]
      images: [spec.imageType]
      adds: &gke-adds [{arch: arm64, taints: ["kubernetes.io/arch=arm64:NoSchedule"]}]
- <<: *managed-pool
  kinds: [ROSAMachinePool]
  required-fields: []
  pools: [{name: [spec.nodePoolName], cluster-label: *capi-cluster, platform: other, labels: [spec.labels], types: [spec.instanceType]}]
- group: bootstrap.cluster.x-k8s.io
  kinds: [RKE2Config, RKE2ConfigTemplate, KThreesConfig, KThreesConfigTemplate]
  taints: [spec.agentConfig.nodeTaints, spec.template.spec.agentConfig.nodeTaints]
  pools: [{cluster-label: *capi-cluster, labels: ["spec.agentConfig.nodeLabels[]", "spec.template.spec.agentConfig.nodeLabels[]"]}]
  form: strings
  unverified: true
- group: anywhere.eks.amazonaws.com
  kinds: [Cluster]
  complete: true
  taints:
    - spec.controlPlaneConfiguration.taints
    - spec.workerNodeGroupConfigurations[].taints
  pools: [{at: "spec.workerNodeGroupConfigurations[]", name: [name], cluster: [/metadata.name], labels: [labels]}]
- group: node.eks.aws
  kinds: [NodeConfig]
  taints: [spec.kubelet.config.registerWithTaints]
- group: metal3.io
  kinds: [BareMetalHost]
  taints: [spec.taints]
- group: compute.coreweave.com
  kinds: [NodePool]
  taints: [spec.nodeTaints]
  pools: [{named-by: [compute.coreweave.com/node-pool], platform: other, labels: [spec.nodeLabels]}]
- group: hypershift.openshift.io
  kinds: [NodePool]
  taints: [spec.taints]
  pools: [{cluster: [spec.clusterName], platform: other, labels: [spec.nodeLabels]}]
  unverified: true
- group: core.gardener.cloud
  kinds: [Shoot]
  taints: ["spec.provider.workers[].taints"]
  pools:
    - at: "spec.provider.workers[]"
      name: [name]
      named-by: [worker.gardener.cloud/pool]
      cluster: [/metadata.name]
      platform: other
      labels: [labels]
      types: [machine.type]
  unverified: true
- group: machine.openshift.io
  kinds: [MachineSet]
  taints: [spec.template.spec.taints]
  pools: [{cluster-label: machine.openshift.io/cluster-api-cluster, labels: [spec.template.spec.metadata.labels]}]
  autoscaler-annotations: true
- group: machine.openshift.io
  kinds: [Machine]
  taints: [spec.taints]
- &upbound
  group: eks.aws.upbound.io
  kinds: [NodeGroup]
  complete: true
  taints: [spec.forProvider.taint, spec.initProvider.taint]
  effects: upper
  absent-fields: [timeAdded]
  pools:
    - cluster: [spec.forProvider.clusterName, spec.forProvider.clusterNameRef.name]
      platform: eks
      labels: [spec.initProvider.labels, spec.forProvider.labels]
      types: [spec.forProvider.instanceTypes]
      images: [spec.forProvider.amiType]
- <<: *upbound
  group: eks.aws.m.upbound.io
- <<: *upbound
  group: eks.services.k8s.aws
  kinds: [Nodegroup]
  taints: [spec.taints]
  pools:
    - name: [spec.name]
      named-by: [eks.amazonaws.com/nodegroup]
      cluster: [spec.clusterName, spec.clusterRef.from.name]
      platform: eks
      labels: [spec.labels]
      types: [spec.instanceTypes]
      images: [spec.amiType]
      adds:
        - {when: {spec.capacityType: SPOT}, labels: *eks-spot}
        - {unless: {spec.capacityType: "*"}, labels: *eks-on-demand}
- group: container.cnrm.cloud.google.com
  kinds: [ContainerNodePool, ContainerCluster]
  complete: true
  taints: [spec.nodeConfig.taint]
  effects: upper
  absent-fields: [timeAdded]
  required-fields: [value]
  unverified: true
- group: container.cnrm.cloud.google.com
  kinds: [ContainerNodePool]
  pools:
    - name: [spec.resourceID]
      named-by: *gke-names
      cluster: [spec.clusterRef.name]
      platform: gke
      labels: [spec.nodeConfig.labels]
      types: [spec.nodeConfig.machineType]
      images: [spec.nodeConfig.imageType]
      adds: *gke-adds
- group: cloud.google.com
  kinds: [ComputeClass]
  pools:
    - at: spec.nodePoolConfig
      named-by: [cloud.google.com/compute-class]
      platform: gke
      autoprovisioned: true
      labels: [nodeLabels]
  taints:
    - spec.nodePoolConfig.taints
    - spec.priorities[].taints
  absent-fields: [timeAdded]
- group: containerservice.azure.com
  kinds: [ManagedClustersAgentPool]
  pools:
    - &aks-pool
      at: spec
      name: [azureName, name]
      named-by: *aks-names
      cluster: [owner.name]
      platform: aks
      labels: [nodeLabels]
      types: [vmSize]
      images: [osType]
      adds: [{<<: *aks-spot, when: {scaleSetPriority: Spot}}, {when: {mode: System}, labels: {kubernetes.azure.com/mode: system}}]
  taints: [spec.nodeTaints]
  form: strings
- group: containerservice.azure.com
  kinds: [ManagedCluster]
  pools: [{<<: *aks-pool, at: "spec.agentPoolProfiles[]", cluster: [/metadata.name]}]
  taints: ["spec.agentPoolProfiles[].nodeTaints"]
  form: strings
- group: provisioning.cattle.io
  kinds: [Cluster]
  taints: ["spec.rkeConfig.machinePools[].taints"]
  pools: [{at: "spec.rkeConfig.machinePools[]", name: [name], cluster: [/metadata.name], labels: [labels]}]
- group: nfd.k8s-sigs.io
  kinds: [NodeFeatureRule]
  taints: ["spec.rules[].taints"]
- group: readiness.node.x-k8s.io
  kinds: [NodeReadinessRule]
  taints: [spec.taint]
  form: one

# Talos
- group: ""
  kinds: [KubeNodeConfig]
  taints: [taints]
  form: map
  pools: [{labels: [labels]}]
- taints: [machine.nodeTaints]
  form: map
  dead-ends:
    - path: machine.nodeTaints
      when: {machine.type: worker}
      unless: machine.kubelet.extraConfig.registerWithTaints
      why: a worker may not change its own taints once it has joined
      help: set machine.kubelet.extraConfig.registerWithTaints instead
- taints: [machine.kubelet.extraConfig.registerWithTaints]
- {taints: [machine.kubelet.extraArgs.register-with-taints], form: strings}
- when:
    machine.nodeTaints: "*"
    machine.kubelet.extraConfig.registerWithTaints: "*"
    machine.kubelet.extraArgs.register-with-taints: "*"
  pools:
    - name: [machine.network.hostname]
      labels: [machine.nodeLabels, machine.kubelet.extraArgs.node-labels]
      adds: [{when: {machine.type: controlplane}, labels: *control-plane-label}]
# talhelper
- when: {"nodes[].nodeTaints.*": "*:*|No*|Prefer*"}
  taints: ["nodes[].nodeTaints"]
  form: map
  pools:
    - at: "nodes[]"
      name: [hostname]
      named-by: [kubernetes.io/hostname]
      cluster: [/clusterName]
      labels: [nodeLabels]
      adds: [{when: {controlPlane: "*"}, labels: *control-plane-label}]

# RKE2 and k3s
- taints: [node-taint, node-taint+]
  form: strings
  dead-ends:
    - {path: node-taints, why: &k3s k3s and RKE2 have no such option, help: the option is node-taint, rename: node-taint}
    - {path: node-taints+, why: *k3s, help: the option is node-taint+, rename: node-taint+}
- when: {node-taint: "*", node-taint+: "*"}
  pools:
    - name: [node-name]
      labels: [node-label, node-label+]
      # Only a server has these options.
      adds:
        - &server
          when: {tls-san: "*"}
          labels: {node-role.kubernetes.io/control-plane: "true", node-role.kubernetes.io/master: "true"}
        - {<<: *server, when: {write-kubeconfig-mode: "*"}}
        - {<<: *server, when: {cluster-init: "*"}}
        - {<<: *server, when: {cluster-cidr: "*"}}
        - {<<: *server, when: {cni: "*"}}
        - {<<: *server, when: {disable: "*"}}
        - {<<: *server, when: {kube-apiserver-arg: "*"}}

# Kubespray's variables, for a group or in the inventory
- when: {"node_taints[]": "*:*"}
  taints: [node_taints]
  form: strings
  pools: [{labels: [node_labels]}]
- when: {"all.hosts.*.node_taints[]": "*:*", "all.children.*.vars.node_taints[]": "*:*", "all.children.*.hosts.*.node_taints[]": "*:*"}
  taints: [all.hosts.*.node_taints, all.children.*.vars.node_taints, all.children.*.hosts.*.node_taints]
  form: strings
  pools:
    - &host {at: all.hosts.*, labels: [node_labels]}
    - {<<: *host, at: all.children.*.vars}
    - {<<: *host, at: all.children.*.hosts.*}

# What constructors.yaml makes of programs, and of the templates of clouds
- {group: code.taintlint, kinds: [HelmRelease], deploys: program, values-maps: [values]}
- group: code.taintlint
  kinds: [EksNodeGroup]
  taints: [taints, taint]
  effects: upper
  key-limit: 63
  pools:
    - name: [nodegroupName, nodeGroupName]
      cluster: [clusterName]
      platform: eks
      labels: [labels]
      types: [instanceTypes]
      images: [amiType]
      adds: [{when: {capacityType: SPOT}, labels: *eks-spot}]
- group: code.taintlint
  kinds: [EksSelfManagedGroup]
  taints: [taints]
  pools: [{platform: eks, labels: [labels], types: [instanceType]}]
- group: code.taintlint
  kinds: [GkeNodePool]
  taints: [nodeConfig.taints, nodeConfig.taint]
  effects: upper
  pools: [{name: [name], cluster: [cluster], platform: gke, labels: [nodeConfig.labels], types: [nodeConfig.machineType], adds: *gke-adds}]
- group: code.taintlint
  kinds: [AksAgentPool]
  taints: [nodeTaints]
  form: string-list
  pools:
    - &aks-profile
      name: [agentPoolName, name]
      named-by: *aks-names
      platform: aks
      labels: [nodeLabels]
      types: [vmSize]
      images: [osType]
      adds:
        - {<<: *aks-spot, when: {scaleSetPriority: Spot}}
        - {<<: *aks-spot, when: {priority: Spot}}
        - &aks-system {when: {mode: System}, labels: {kubernetes.azure.com/mode: system}}
        - {when: {mode: User}, labels: {kubernetes.azure.com/mode: user}}
- group: code.taintlint
  kinds: [AksCluster]
  taints: ["agentPoolProfiles[].nodeTaints", "primaryAgentPoolProfiles[].nodeTaints", "agentPools[].nodeTaints"]
  form: string-list
  pools:
    - {<<: *aks-profile, at: "agentPoolProfiles[]", cluster: [/name]}
    - {<<: *aks-profile, at: "primaryAgentPoolProfiles[]", cluster: [/name]}
    - {<<: *aks-profile, at: "agentPools[]", cluster: [/name]}

# Commands. A kind is the words that name one, and each flag is a key with the list of its values.
- {group: code.taintlint, kinds: [helm install, helm upgrade], deploys: command}
- {group: code.taintlint, kinds: [helm repo add, kubectl label], ignore: true}
- group: code.taintlint
  kinds: [kubectl taint, kubelet]
  taints: [taints]
  form: strings
- {group: code.taintlint, kinds: [kubectl taint], startup-taints: [removed], form: strings}
- group: code.taintlint
  kinds: [kubectl taint, kubelet]
  when: {taints: "*"}
  pools: [{joins-cluster: true, labels: [labels, host]}]
- &gcloud
  group: code.taintlint
  kinds: [gcloud container node-pools create]
  taints: [node-taints]
  form: strings
  pools:
    - &gcloud-pool
      named-by: *gke-names
      cluster: ["cluster[]"]
      platform: gke
      labels: [node-labels]
      types: [machine-type]
      images: ["image-type[]"]
      adds:
        - {arch: arm64, taints: ["kubernetes.io/arch=arm64:NoSchedule"]}
        - {when: {spot: "*"}, labels: {cloud.google.com/gke-spot: "true"}}
        - {when: {"accelerator[]": "*nvidia*"}, taints: ["nvidia.com/gpu=present:NoSchedule"]}
- <<: *gcloud
  kinds: [gcloud container clusters create]
  pools: [{<<: *gcloud-pool, named-by: [], cluster: [/metadata.name], adds: *gke-adds}]
- {<<: *gcloud, kinds: [gcloud container node-pools update], pools: [*gcloud-pool]}
- &az
  group: code.taintlint
  kinds: [az aks nodepool add, az aks nodepool update]
  taints: [node-taints]
  form: strings
  pools:
    - named-by: *aks-names
      cluster: ["cluster-name[]"]
      platform: aks
      labels: [labels]
      types: [node-vm-size, s]
      images: ["os-type[]"]
      adds:
        - {<<: *aks-spot, when: {"priority[]": Spot}}
        - {<<: *aks-system, when: {"mode[]": System}}
- <<: *az
  kinds: [az aks create]
  taints: [nodepool-taints]
  pools:
    - name: ["nodepool-name[]"]
      cluster: [/metadata.name]
      platform: aks
      labels: [nodepool-labels]
      types: [node-vm-size, s]
      adds: [{labels: {kubernetes.azure.com/mode: system}}]
- group: code.taintlint
  kinds: [aws eks create-nodegroup]
  taints: [taints]
  effects: upper
  key-limit: 63
  pools:
    - named-by: [eks.amazonaws.com/nodegroup]
      cluster: ["cluster-name[]"]
      platform: eks
      labels: [labels]
      types: [instance-types]
      images: ["ami-type[]"]
# It has no flag for taints, but its groups are open to pods that others keep out.
- group: code.taintlint
  kinds: [eksctl create nodegroup]
  pools:
    - named-by: [alpha.eksctl.io/nodegroup-name, eks.amazonaws.com/nodegroup]
      cluster: ["cluster[]"]
      platform: eks
      labels: [node-labels]
      types: [node-type]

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
# A patch's target may name a kind without its group.
- group: cluster.open-cluster-management.io
  kinds: [Placement, ManagedCluster]
  ignore: true
- group: policy.karmada.io
  kinds: [PropagationPolicy, ClusterPropagationPolicy, ClusterTaintPolicy]
  ignore: true
- group: policy.karmada.io
  ignore: true
- group: cluster.karmada.io
  ignore: true
- group: work.karmada.io
  kinds: [ResourceBinding, ClusterResourceBinding]
  ignore: true
- group: kyverno.io
  kinds: [ClusterPolicy, Policy]
  ignore: true
  tolerations:
    - spec.rules[].mutate.patchStrategicMerge.spec.tolerations
    - spec.rules[].mutate.patchStrategicMerge.spec.+(tolerations)
    - spec.rules[].mutate.patchStrategicMerge.spec.template.spec.tolerations
    - spec.rules[].mutate.patchStrategicMerge.spec.template.spec.+(tolerations)
- group: mutations.gatekeeper.sh
  kinds: [Assign]
  when: {spec.location: spec.tolerations}
  ignore: true
  tolerations: [spec.parameters.assign.value]
- group: "*.kyverno.io"
  ignore: true
- group: "*.gatekeeper.sh"
  ignore: true
- group: apiextensions.k8s.io
  ignore: true
- group: apiextensions.crossplane.io
  kinds: [CompositeResourceDefinition]
  ignore: true
- {group: addons.cluster.x-k8s.io, kinds: [HelmChartProxy], deploys: helm-chart-proxy}
- {group: fleet.cattle.io, kinds: [HelmOp], deploys: fleet}
- {group: actions.github.com, kinds: [AutoscalingRunnerSet], pod: spec.template.spec}
