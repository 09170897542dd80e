//! Commands and heredocs in scripts, Makefiles and workflows, and the files that configure one node.

use crate::support::{NONE, Project, indent, pod, workload};

fn agent() -> String {
    workload("DaemonSet", "agent", "tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]")
}

/// Each gives some nodes the taint `a=b:EFFECT`, and the label `pool=x`.
const POOLS: [(&str, &str); 15] = [
    ("a.sh", "kubectl --context c taint nodes -l pool=x a=b:EFFECT --overwrite"),
    ("a.sh", "node=n1\nkubectl label node \"$node\" pool=x\nif true; then kubectl taint node ${node} a=b:EFFECT; fi"),
    ("a.sh", "/etc/eks/bootstrap.sh c --kubelet-extra-args '--node-labels=pool=x --register-with-taints=a=b:EFFECT'"),
    (
        "a.sh",
        "curl -sfL https://get.k3s.io | INSTALL_K3S_EXEC=\"agent --node-label pool=x --node-taint a=b:EFFECT\" sh -",
    ),
    (
        "a.sh",
        "gcloud beta container node-pools create p \\\r\n  --cluster \"$(name)\" --spot \\\r\n  --node-labels pool=x --node-taints=a=b:EFFECT\r\n",
    ),
    (
        "a.ps1",
        "$taint = 'a=b:EFFECT'\naz aks nodepool add -g g --cluster-name c -n p `\n  --labels team=y pool=x --node-taints $taint",
    ),
    ("Makefile", "TAINT ?= a=b:EFFECT\nup:\n\t@$(KUBECTL) taint nodes -l pool=x $(TAINT)\n"),
    (
        ".github/workflows/a.yml",
        "jobs:\n  a:\n    steps:\n      - run: |\n          az aks nodepool add --cluster-name ${{ inputs.name }} --name p \\\n            --labels pool=x --node-taints a=b:EFFECT\n",
    ),
    ("user-data.yaml", "runcmd:\n  - kubelet --node-labels=pool=x --register-with-taints=a=b:EFFECT\n"),
    ("config.yaml", "node-label: [pool=x]\nnode-taint: ['a=b:EFFECT']\n"),
    ("talos.yaml", "machine:\n  nodeLabels: {pool: x}\n  nodeTaints: {a: 'b:EFFECT'}\n"),
    (
        "talconfig.yaml",
        "clusterName: c\nnodes:\n  - {hostname: n, nodeLabels: {pool: x}, nodeTaints: {a: 'b:EFFECT'}}\n",
    ),
    (
        "join.yaml",
        "apiVersion: kubeadm.k8s.io/v1beta3\nkind: JoinConfiguration\nnodeRegistration:\n  kubeletExtraArgs: {node-labels: pool=x}\n  taints: [{key: a, value: b, effect: EFFECT}]\n",
    ),
    ("group_vars/gpu.yml", "node_labels: {pool: x}\nnode_taints: ['a=b:EFFECT']\n"),
    ("hosts.yaml", "all:\n  hosts:\n    n1:\n      node_labels: {pool: x}\n      node_taints: ['a=b:EFFECT']\n"),
];

#[test]
fn a_command_or_a_node_configuration_gives_a_pool_of_a_cluster_that_is_not_whole() {
    let selecting = |value: &str| workload("Deployment", value, &format!("nodeSelector: {{pool: {value}}}"));
    for (name, text) in POOLS {
        let project = Project::new().with(name, text.replace("EFFECT", "NoSchedule"));
        let project = project.with("agent.yaml", agent()).with("x.yaml", selecting("x")).with("y.yaml", selecting("y"));
        assert_eq!(
            project.check("").places(),
            ["agent.yaml:10 daemonset-misses-node", "x.yaml:10 selects-untolerated"],
            "{text}"
        );
    }
}

#[test]
fn the_taint_of_a_command_is_validated_and_fixed_where_it_is_written() {
    let aws = [
        (
            "a.sh",
            "aws eks create-nodegroup --nodegroup-name p --taints key=a,value=b,effect=EFFECT key=c,effect=NO_EXECUTE",
        ),
        ("a.sh", "aws eks create-nodegroup --nodegroup-name p --taints '[{\"key\": \"a\", \"effect\": \"EFFECT\"}]'"),
    ];
    for ((name, text), right) in
        POOLS.map(|pool| (pool, "NoSchedule")).into_iter().chain(aws.map(|pool| (pool, "NO_SCHEDULE")))
    {
        let project = Project::new().with(name, text.replace("EFFECT", "noschedule"));
        assert_eq!(project.check("").rules(), ["invalid-effect"], "{text}");
        assert_eq!(project.run("check --fix").code, 0, "{text}");
        assert_eq!(project.read(name), text.replace("EFFECT", right));
    }
}

#[test]
fn what_is_only_said_or_taken_off_again_is_no_pool() {
    for text in [
        "# kubectl taint node n a=b:NoSchedule",
        "echo \"run: kubectl taint node n a=b:NoSchedule\"",
        "kubectl taint node n a=b:NoSchedule\nupgrade\nkubectl taint node n a=b:NoSchedule-",
        "kubectl taint nodes --all node-role.kubernetes.io/control-plane-",
        "cat <<EOF\nUsage:\n  kubectl taint node NAME a=b:NoSchedule\nEOF",
        "T=a=b:NoSchedule\nif x; then T=c=d:NoSchedule; fi\nkubectl taint node n $T",
    ] {
        assert_eq!(Project::new().with("a.sh", text).with("agent.yaml", agent()).check("").rules(), NONE, "{text}");
    }
}

#[test]
fn a_comment_above_a_command_covers_all_its_lines() {
    let command = "kubectl taint node n \\\n  a=b:No\n";
    assert_eq!(Project::new().with("a.sh", command).check("").places(), ["a.sh:2 invalid-effect"]);
    assert_eq!(
        Project::new().with("a.sh", format!("# taintlint: ignore[invalid-effect]\n{command}")).check("").rules(),
        NONE
    );
}

#[test]
fn a_manifest_in_a_heredoc_is_checked_but_for_what_the_shell_fills_in() {
    let heredoc = |entry| format!("kubectl apply -f - <<EOF\n{}EOF\necho done\n", pod(entry));
    let in_workflow = |script: String| format!("steps:\n  - run: |\n{}", indent(&script, 6));
    for (entry, expected) in [("- {key: $key, value: \"${v}\", effect: $e}", 0), ("- {key: $key, effect: NoExecut}", 1)]
    {
        assert_eq!(
            Project::new().with("a.sh", heredoc(entry)).check("").places(),
            ["a.sh:8 invalid-effect"][..expected]
        );
        let project = Project::new().with("a.yml", in_workflow(heredoc(entry)));
        assert_eq!(project.check("").places(), ["a.yml:10 invalid-effect"][..expected]);
    }
}

#[test]
fn a_helm_command_is_a_release_with_its_files_and_settings() {
    let rules = |flags: &str| {
        let script = format!(
            "helm repo add fluent https://fluent.github.io/helm-charts\nhelm upgrade -i logs --wait fluent/fluent-bit {flags}"
        );
        let project = Project::new()
            .with("bin/up.sh", script)
            .with("pool.sh", "gcloud container node-pools create p --node-taints a=b:NoSchedule");
        project.with("values/a.yaml", "tolerations: [{key: a, operator: Exists}]").check("").rules()
    };
    assert_eq!(rules(""), ["daemonset-misses-node"]);
    assert_eq!(rules("-f values/a.yaml --set tolerations[0].key=c"), ["daemonset-misses-node"]);
    assert_eq!(rules("--set 'tolerations[0].key=a,tolerations[0].operator=exists'"), ["invalid-operator"]);
    for flags in [
        "-f values/a.yaml",
        "--values=\"$(dirname \"$0\")/../values/a.yaml\"",
        "--set tolerations[0].operator=Exists",
        "--set-json 'tolerations=[{\"operator\": \"Exists\"}]'",
        "-f - <<EOF\ntolerations: [{operator: Exists}]\nEOF",
        "-f values/$ENV.yaml",
        "$MORE",
        "--reuse-values",
    ] {
        assert_eq!(rules(flags), NONE, "{flags}");
    }
}

#[test]
fn aks_refuses_a_taint_only_on_the_pool_that_may_not_have_it() {
    let rules =
        |flags: &str| Project::new().with("a.sh", format!("az aks nodepool add --name p {flags}")).check("").rules();
    assert_eq!(rules("--mode System --node-taints a=b:NoSchedule"), ["refused-taint"]);
    assert_eq!(rules("--node-taints kubernetes.azure.com/own=b:NoSchedule"), ["refused-taint"]);
    assert_eq!(rules("--mode User --node-taints a=b:NoSchedule"), NONE);
    assert_eq!(rules("--priority Spot --node-taints kubernetes.azure.com/scalesetpriority=spot:NoSchedule"), NONE);

    let terraform =
        |taints| format!("resource \"azurerm_kubernetes_cluster_node_pool\" \"a\" {{\n  node_taints = {taints}\n}}\n");
    assert_eq!(Project::new().with("a.tf", terraform("\"a=b:NoSchedule\"")).check("").places(), ["a.tf:2 wrong-type"]);
    for right in ["[\"a=b:NoSchedule\"]", "var.taints", "null"] {
        assert_eq!(Project::new().with("a.tf", terraform(right)).check("").rules(), NONE, "{right}");
    }
}

#[test]
fn what_the_shell_or_a_tool_reads_otherwise_is_no_fault() {
    for text in [
        "k3d cluster create dev --k3s-arg '--node-taint=a=b:NoExecute@server:*'",
        "K=\"\"\nread -r K\nkubectl taint nodes n \"$K=x:NoSchedule\"",
        "kubectl taint nodes n a=x:{NoSchedule,NoExecute}",
        "helm upgrade -i a repo/a -f \"$VALUES\" --set 'tolerations[0].value=prod'",
        "gcloud container node-pools create p --node-labels=a=b --node-taints=a=b:NoSchedule\n\
         gcloud container node-pools update p --node-taints=\nhelm install a repo/a --set nodeSelector.a=b",
    ] {
        assert_eq!(Project::new().with("a.sh", text).check("").rules(), NONE, "{text}");
    }
}

#[test]
fn an_effect_is_checked_wherever_it_is_literal() {
    for text in [
        "kubectl taint nodes $NODE a=$TEAM:No",
        "sudo k3s kubectl taint nodes n a=b:No",
        "oc adm taint nodes n a=b:No",
        r#"kubectl patch deploy a -p '{"spec": {"tolerations": [{"key": "a", "effect": "No"}]}}'"#,
    ] {
        assert_eq!(Project::new().with("a.sh", text).check("").rules(), ["invalid-effect"], "{text}");
    }
}

#[test]
fn no_safe_fix_changes_a_variable_and_none_puts_quotes_into_a_set() {
    for (name, text, flags) in [
        (
            "a.sh",
            "E=NoSchedule\naws eks create-nodegroup --taints key=a,effect=$E\nkubectl taint nodes n a=b:$E",
            "--fix",
        ),
        ("a.ts", "const SPOT = true;\nf({spot: SPOT, tolerations: [{key: 'spot', value: SPOT}]});", "--fix"),
        (
            "a.sh",
            "helm install a repo/a --set 'tolerations[0].key=a,tolerations[0].value=true'",
            "--fix --unsafe-fixes",
        ),
    ] {
        let project = Project::new().with(name, text);
        assert_eq!((project.run(&format!("check {flags}")).code, project.read(name).as_str()), (1, text));
    }
}

#[test]
fn the_other_spellings_of_a_command_are_no_fault() {
    let heredoc = pod("- {key: a, operator: Exists, effect: TAINT_EFFECT}");
    for (name, text, pools) in [
        ("a.sh", r"printf 'ARGS=--register-with-taints=a=b:NoSchedule\nB=1\n' > /etc/default/kubelet".into(), 1),
        ("a.sh", r"printf 'ARGS=--register-with-taints=a=%s:NoSchedule\n' $1 > /etc/default/kubelet".into(), 0),
        ("a.sh", "aws eks create-nodegroup --nodegroup-name p --taints file://taints.json".into(), 0),
        ("a.sh", r#"aws eks create-nodegroup --nodegroup-name p --taints 'key="a",effect="NO_SCHEDULE"'"#.into(), 1),
        ("a.sh", "gcloud container node-pools create p --node-taints='^;^a=b:NoSchedule;c=d:NoExecute'".into(), 1),
        ("config.yaml", "kubelet-arg:\n  - register-with-taints=a=b:NoSchedule\n".into(), 1),
        ("a.ps1", "<#\nkubectl taint nodes NAME key=value:Effect\n#>\nkubectl taint nodes n a=b:NoSchedule".into(), 1),
        (
            "Makefile",
            "a:\n\t@# taintlint: ignore[invalid-effect]\n\tkubectl taint nodes n a=b:Bad c=d:NoSchedule".into(),
            1,
        ),
        ("a.sh", format!("cat <<EOF | sed \"s/TAINT_EFFECT/$1/\" | kubectl apply -f -\n{heredoc}\nEOF"), 0),
    ] {
        let project = Project::new().with(name, &text);
        assert_eq!(project.check("").rules(), NONE, "{text}");
        assert_eq!(project.pools("").iter().filter(|pool| pool.contains("NoSchedule")).count(), pools, "{text}");
    }
}
