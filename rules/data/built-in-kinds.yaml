# The kinds of Kubernetes itself. The API server refuses a field that it does not know, so in these a list of
# tolerations anywhere else is an error. `Row` in src/config/kinds/row.rs describes the columns.
- {group: "", kinds: [Pod], pod: spec, controller: pod}
- {group: "", kinds: [PodTemplate], pod: template.spec}
- {group: "", kinds: [ReplicationController], pod: spec.template.spec}
- {group: apps, kinds: [Deployment, ReplicaSet, StatefulSet], pod: spec.template.spec}
- {group: apps, kinds: [DaemonSet], pod: spec.template.spec, controller: daemon-set}
- {group: batch, kinds: [Job], pod: spec.template.spec, controller: job}
- {group: batch, kinds: [CronJob], pod: spec.jobTemplate.spec.template.spec, controller: job}
- {group: node.k8s.io, kinds: [RuntimeClass], tolerations: [scheduling.tolerations], unique: true, declares: runtime-class}
- {group: "", kinds: [Node], taints: [spec.taints], unique: true, declares: node}
- {group: "", kinds: [Namespace], declares: namespace}
