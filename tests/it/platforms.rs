//! Which taint of the control plane a DaemonSet is asked to tolerate follows the platform that its workspace shows.

use crate::support::{Project, text, workload};

/// The end of the key that the agent in `apps/` is asked for, beside some other files.
fn asked_for(others: &[(&str, &str)]) -> Option<String> {
    let project = Project::new().with("apps/agent.yaml", workload("DaemonSet", "agent", "")).in_git();
    others.iter().for_each(|(path, text)| project.write(path, text));
    let [whole, named] = ["", "apps/agent.yaml"].map(|paths| project.check(paths).json()["findings"].clone());
    assert_eq!(whole, named);
    let message = text(&whole.get(0)?["message"]).to_owned();
    Some(message.split("node-role.kubernetes.io/").nth(1)?.split(':').next()?.to_owned())
}

#[test]
fn any_file_may_show_the_platform() {
    let route = "apiVersion: machine.openshift.io/v1beta1\nkind: MachineHealthCheck";
    for (path, content, key) in [
        ("a.yaml", "a: 1", Some("control-plane")),
        ("a.yaml", "# eks.amazonaws.com/role-arn: a", Some("control-plane")),
        ("examples/eks/up.sh", "eksctl create cluster", Some("control-plane")),
        ("talos/config.yaml", "allowSchedulingOnControlPlanes: false", Some("control-plane")),
        ("talconfig.yaml", "allowSchedulingOnMasters: true", None),
        ("talos/config.yaml.j2", "cluster:\n  allowSchedulingOnControlPlanes: true", None),
        ("up.sh", "gcloud container clusters create a", None),
        ("Makefile", "a:\n\taz aks get-credentials", None),
        ("infra/main.tf", "data \"aws_eks_cluster\" \"a\" {}", None),
        ("a.yaml", "annotations: {azure.workload.identity/client-id: a}", None),
        ("machines/a.yaml", route, Some("master")),
    ] {
        assert_eq!(asked_for(&[(path, content)]).as_deref(), key, "{path}: {content}");
    }
}

#[test]
fn the_nearest_sign_counts() {
    let signs = [("cloud/up.sh", "eksctl create cluster"), ("apps/init.yaml", "apiVersion: kubeadm.k8s.io/v1beta4")];
    assert_eq!(asked_for(&signs).as_deref(), Some("control-plane"));
}
