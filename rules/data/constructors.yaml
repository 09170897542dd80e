# What a constructor or a function in a program makes of its arguments, and the same for the types of resources in Bicep,
# ARM and CloudFormation. The first row counts that has the last part of the name among its `names`, and the key `has`
# among the arguments. Keys are in camel case here, whatever the language. custom-kinds.yaml describes each kind.

# cdk8s, Pulumi and the Python client
- {names: [KubeDaemonSet, DaemonSet, V1DaemonSet], has: spec, api-version: apps/v1, kind: DaemonSet}
- {names: [KubeDeployment, Deployment, V1Deployment], has: spec, api-version: apps/v1, kind: Deployment}
- {names: [KubeStatefulSet, StatefulSet, V1StatefulSet], has: spec, api-version: apps/v1, kind: StatefulSet}
- {names: [KubeJob, Job, V1Job], has: spec, api-version: batch/v1, kind: Job}
- {names: [KubeCronJob, CronJob, V1CronJob], has: spec, api-version: batch/v1, kind: CronJob}
- {names: [KubePod, Pod, V1Pod], has: spec, api-version: v1, kind: Pod}
- {names: [NodePool], has: spec, api-version: karpenter.sh/v1, kind: NodePool}
- {names: [Provisioner], has: spec, api-version: karpenter.sh/v1alpha5, kind: Provisioner}
- {names: [Helm, HelmChart, Release, Chart, addHelmChart], has: chart, kind: HelmRelease}

# EKS: CDK, CloudFormation, Pulumi and the SDKs
- {names: [NodeGroup], has: scalingConfig, kind: EksNodeGroup}
- {names: [NodeGroup, NodeGroupV2], has: cluster, kind: EksSelfManagedGroup}
- names: [addNodegroupCapacity, Nodegroup, CfnNodegroup, ManagedNodeGroup, createManagedNodeGroup, createNodegroup, EksNodeGroup, "AWS::EKS::Nodegroup"]
  kind: EksNodeGroup

# GKE
- {names: [NodePool, ContainerNodePool], has: nodeConfig, kind: GkeNodePool}

# AKS: Bicep, ARM, the verified module and Pulumi
- names: [AgentPool, KubernetesClusterNodePool, agentPools, Microsoft.ContainerService/managedClusters/agentPools]
  kind: AksAgentPool
- {names: [ManagedCluster, Microsoft.ContainerService/managedClusters, "br/public:avm/res/container-service/managed-cluster"], kind: AksCluster}
