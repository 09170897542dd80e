//! Literals in TypeScript, Python, Jsonnet and Bicep, and the templates of clouds.

use crate::support::{NONE, Project, gpu_pool, stranded};

fn findings(name: &str, text: &str) -> Vec<String> {
    Project::new().with(name, text).check("").places()
}

/// `EFFECT` stands for the effect of one taint or toleration, which is right as the third and wrong as the fourth.
const DIALECTS: [(&str, &str, &str, &str); 17] = [
    (
        "a.ts",
        "new Helm(this, 'a', {chart: 'x', values: {tolerations: [{key: 'a', effect: 'EFFECT'}]}});",
        "NoSchedule",
        "NO_SCHEDULE",
    ),
    (
        "a.ts",
        "const effect = 'EFFECT' as const;\nexport const gpuToleration = {key: 'a', effect};",
        "NoSchedule",
        "NoSchedul",
    ),
    ("a.js", "pod.tolerations.push(cond ? {key: `a-${b}`, effect: \"EFFECT\"} : other)", "NoExecute", "NoExecut"),
    ("a.ts", "JsonPatch.add('/spec/tolerations', [{operator: 'Exists', effect: 'EFFECT'}])", "NoExecute", "NoExecut"),
    (
        "a.ts",
        "new aws.eks.NodeGroup('a', {scalingConfig: {}, taints: [{key: 'a', effect: 'EFFECT'}]})",
        "NO_SCHEDULE",
        "NoSchedule",
    ),
    (
        "a.ts",
        "new eks.NodeGroupV2('a', {cluster, taints: {a: {value: 'b', effect: 'EFFECT'}}})",
        "NoSchedule",
        "NO_SCHEDULE",
    ),
    (
        "a.py",
        "spec = V1PodSpec(tolerations=[client.V1Toleration(key='a', effect='EFFECT', toleration_seconds=5)])",
        "NoExecute",
        "NoExecut",
    ),
    (
        "a.py",
        "gcp.container.NodePool('a', node_config={'taints': [{'key': 'a', 'value': 'b', 'effect': 'EFFECT'}]})",
        "NO_SCHEDULE",
        "NoSchedule",
    ),
    (
        "a.py",
        "eks.create_nodegroup(nodegroupName='a', taints=[dict(key='a', effect='EFFECT')])",
        "NO_SCHEDULE",
        "NoSchedule",
    ),
    (
        "a.py",
        "text = f\"\"\"\ntolerations: [{{}}]\nspec:\n  {more}\n  tolerations:\n    - {key}: a\n    - key: a\n      effect: EFFECT\n\"\"\"",
        "NoSchedule",
        "NoSchedul",
    ),
    ("a.jsonnet", "base + {spec+: {tolerations+: [{key: 'a', effect: 'EFFECT'}]}}", "NoSchedule", "NoSchedul"),
    ("a.libsonnet", "{f(n):: $.make(n, extraTaints=[{key: n, effect: 'EFFECT'}])}", "NoSchedule", "NoSchedul"),
    (
        "a.bicep",
        "resource a 'Microsoft.ContainerService/managedClusters/agentPools@2024-01-01' = {\n  properties: {\n    nodeTaints: ['a=b:EFFECT']\n  }\n}\n",
        "NoSchedule",
        "NO_SCHEDULE",
    ),
    (
        "a.bicep",
        "var pools = ['a']\nresource a 'Microsoft.ContainerService/managedClusters/agentPools@1' = [for p in pools: {\n  name: p\n  properties: {\n    nodeTaints: ['a=b:EFFECT']\n  }\n}]\n",
        "NoSchedule",
        "NO_SCHEDULE",
    ),
    (
        "a.json",
        r#"{"$schema": "x/deploymentTemplate.json#", /* "pools" */ "resources": [{"type": "Microsoft.ContainerService/managedClusters", "apiVersion": "1", "name": "[parameters('n')]", "properties": {"agentPoolProfiles": [{"name": "a", "nodeTaints": ["[parameters('t')]", "a=b:EFFECT"]}]}}]}"#,
        "NoSchedule",
        "NoSchedul",
    ),
    (
        "a.yaml",
        "Resources:\n  A:\n    Type: AWS::EKS::Nodegroup\n    Properties:\n      Taints:\n        - {Key: !Ref K, Value: {Ref: V}, Effect: EFFECT}\n        - {Key: b, Value: true, Effect: !Ref E}\n",
        "NO_SCHEDULE",
        "NoSchedule",
    ),
    (
        "a.ts",
        "cluster.addManifest('a', {apiVersion: 'v1', kind: 'Pod', spec: {tolerations: [{key: 'a', effect: 'EFFECT'}]}})",
        "NoSchedule",
        "noschedule",
    ),
];

#[test]
fn a_literal_is_validated_once_in_the_dialect_of_its_api() {
    for (name, text, right, wrong) in DIALECTS {
        assert_eq!(findings(name, &text.replace("EFFECT", right)), NONE, "{text}");
        let line = text[..text.find("EFFECT").unwrap()].matches('\n').count() + 1;
        assert_eq!(findings(name, &text.replace("EFFECT", wrong)), [format!("{name}:{line} invalid-effect")], "{text}");
    }
}

#[test]
fn a_fix_changes_only_the_literal() {
    for (name, text, right, wrong) in DIALECTS {
        let project = Project::new().with(name, text.replace("EFFECT", wrong));
        project.run("check --fix --unsafe-fixes");
        assert_eq!(project.read(name), text.replace("EFFECT", right));
    }
}

#[test]
fn a_fix_adds_a_toleration_in_the_syntax_of_the_program() {
    let text = "export const values = {nodeSelector: {'karpenter.sh/nodepool': 'gpu'}, tolerations: [{key: 'a', operator: 'Exists'}]};";
    let project = Project::new().with("pool.yaml", gpu_pool()).with("a.ts", text);
    assert_eq!(project.check("").rules(), ["selects-untolerated"]);
    assert_eq!(project.run("check --fix --unsafe-fixes").code, 0);
    assert!(project.read("a.ts").contains(r#"'Exists'}, {"key": "dedicated", "#), "{}", project.read("a.ts"));
}

#[test]
fn a_comment_of_the_language_ignores_a_finding() {
    for (name, comment) in [("a.ts", "//"), ("a.py", "#")] {
        let text = format!(
            "{comment} taintlint: ignore[invalid-effect]\ntolerations = [{{'effect': 'No', 'operator': 'Exists'}}]\n"
        );
        assert_eq!(findings(name, &text), NONE);
        assert_eq!(findings(name, &text.replace("taintlint", "other")).len(), 1);
    }
}

#[test]
fn a_literal_node_group_is_a_pool() {
    let groups = [
        (
            "a.ts",
            "const labels = {pool: 'gpu'};\ncluster.addNodegroupCapacity('gpu', {labels, taints: [{key: 'dedicated', value: 'gpu', effect: eks.TaintEffect.NO_SCHEDULE}]});",
        ),
        (
            "a.py",
            "for_gpu = 'gpu'\neks.Nodegroup(self, 'gpu', labels={'pool': for_gpu}, taints=[eks.TaintSpec(key='dedicated', value=f'{for_gpu}', effect=eks.TaintEffect.NO_SCHEDULE)])",
        ),
        (
            "a.jsonnet",
            "local base = import 'b.libsonnet';\n{apiVersion: 'eksctl.io/v1alpha5', kind: 'ClusterConfig', nodeGroups: [base + {name: n, labels+: {pool: n}} + {taints+: {dedicated: n + ':NoSchedule'}} for n in ['gpu']]}",
        ),
        (
            "a.ts",
            "new NodePool(this, 'a', {metadata: {name: 'gpu'}, spec: {template: {metadata: {labels: {pool: 'gpu'}}, spec: {taints: ['gpu'].map(value => ({key: 'dedicated', value, effect: Effect.NO_SCHEDULE}))}}}})",
        ),
    ];
    for (name, text) in groups {
        let project = Project::new().with(name, text).with("app.yaml", stranded());
        assert_eq!(project.check("").rules(), ["selects-untolerated"], "{text}");
    }
}

#[test]
fn what_is_no_constant_may_tolerate_anything() {
    let rules = |text: &str| {
        let text = text
            .replace("SELECTS", "nodeSelector: {'karpenter.sh/nodepool': 'gpu'}")
            .replace("OTHER", "[{key: 'a', operator: 'Exists'}]");
        Project::new().with("pool.yaml", gpu_pool()).with("a.ts", text).check("").rules()
    };
    assert_eq!(rules("const list = OTHER; f({SELECTS, tolerations: list})"), ["selects-untolerated"]);
    for text in [
        "const list = OTHER; function g(list) { f({SELECTS, tolerations: list}) }",
        "const list = OTHER; list.push(more); f({SELECTS, tolerations: list})",
        "let list = OTHER; if (a) { list = more } f({SELECTS, tolerations: list})",
        "const list = OTHER; f({SELECTS, tolerations: [...list, ...more]})",
        "const list = OTHER; f({SELECTS, tolerations: list, ...overrides})",
        "const values = {SELECTS, tolerations: OTHER}; values.tolerations = more;",
        "const base = {SELECTS}; f({...base, tolerations: [{key: 'dedicated', operator: 'Exists'}]})",
        "const defaults = {tolerations: [{key: 'dedicated', operator: 'Exists'}]}; dag(defaults); f({SELECTS})",
        "const a = b, b = a; f({SELECTS, tolerations: a})",
    ] {
        assert_eq!(rules(text), NONE, "{text}");
    }
}

#[test]
fn tests_and_vendored_code_are_left_alone_even_if_they_are_named() {
    let faulty = "tolerations = [{'operator': 'Exists', 'effect': 'No'}]";
    for name in ["test_a.py", "a.spec.ts", "a.test.js", "tests/a.py", "vendor/a.py", "node_modules/x/a.js"] {
        let project = Project::new().with(name, faulty);
        assert_eq!([project.run("check").code, project.run(&format!("check {name}")).code], [0, 0], "{name}");
    }
    assert_eq!(Project::new().with("latest.py", faulty).run("check latest.py").code, 1);
}

#[test]
fn a_program_that_cannot_be_read_is_listed_and_is_no_error() {
    let doubling: String = (0..60).map(|at| format!("const a{} = [a{at}, a{at}];\n", at + 1)).collect();
    for (text, reason) in [
        ("const a = {tolerations: [{effect: 'No'".to_owned(), "does not parse at line 1"),
        (format!("const a0 = 1;\n{doubling}f({{tolerations: a60}})"), "multiply past the limit"),
        (format!("f({{tolerations: []}}) /*{}*/", " ".repeat(1 << 20)), "past the limit of 1 MiB"),
    ] {
        let project = Project::new().with("a.ts", text);
        assert_eq!(project.run("check a.ts").code, 0);
        assert!(project.run("inventory").stdout.contains(reason), "{reason}");
    }
    let deep = format!("f({{tolerations: {}{}}})", "[".repeat(20_000), "]".repeat(20_000));
    assert!(Project::new().with("a.ts", deep).run("check").code < 2);
}

/// A module with carriage returns is parsed whole, and any other without the functions that say nothing.
#[test]
fn a_module_says_the_same_without_its_other_functions() {
    const STATEMENTS: [&str; 14] = [
        "ENTRIES = [{'key': 'other', 'operator': 'Exists'}]",
        "ENTRIES: list = [\n{'key': 'other', 'operator': 'exists'},\n]",
        "EFFECT = 'NoSchedul'",
        "log = logging.getLogger()",
        "def a():\n    ENTRIES.append(more())",
        "def b():\n    global EFFECT\n    EFFECT += 'e'",
        "def c(x):\n    log.info(x)\n\n# end",
        "def d():\n    return '''\ndef e():\nlast'''",
        "@decorated\nasync def f():\n    pass",
        "def g():\n    run(node_selector={'pool': 'gpu'}, tolerations=ENTRIES)",
        "def h():\n    V1Toleration(key='a', effect=EFFECT)",
        "def i():\n    V1DaemonSet(spec={'template': {'spec': {'containers': []}}})",
        "def j():\n    return \"\"\"\nkind: Pod\ndef k():\ntolerations: [{effect: a}]\n\"\"\"",
        "class L:\n    def m(self):\n        pass",
    ];
    let (mut rng, mut found) = (crate::generate::rng(), 0);
    let project = Project::new().with("pool.yaml", gpu_pool());
    for _ in 0..60 {
        let mut statements = rng.choose_multiple(STATEMENTS, 8);
        rng.shuffle(&mut statements);
        let module = statements.join("\n") + "\n";
        let [shortened, whole] = [module.clone(), module.replace('\n', "\r\n")].map(|module| {
            project.write("a.py", module);
            project.check("").places()
        });
        assert_eq!(shortened, whole, "{module}");
        found += whole.len();
    }
    assert!(found > 20, "{found}");
}

#[test]
fn no_safe_fix_changes_an_entry_or_a_list_that_is_a_constant() {
    let entry = "{key: 'gpu', effect: 'NO_SCHEDULE'}";
    for (text, is_safe) in [
        (
            format!(
                "const gpu = {entry};\nmakePool([gpu]);\nnew k8s.core.v1.Pod('p', {{spec: {{tolerations: [gpu]}}}});"
            ),
            false,
        ),
        (
            format!(
                "const all = [{entry}];\nmakePool(all);\nc.addHelmChart('a', {{chart: 'a', values: {{tolerations: all}}}});"
            ),
            false,
        ),
        (format!("c.addHelmChart('a', {{chart: 'a', values: {{tolerations: [{entry}]}}}});"), true),
    ] {
        let project = Project::new().with("a.ts", &text);
        assert_eq!(project.check("").rules(), ["invalid-effect"], "{text}");
        project.run("check --fix");
        assert_eq!(project.read("a.ts") != text, is_safe, "{text}");
    }
}

#[test]
fn the_true_of_python_is_fixed_to_the_string_in_lower_case() {
    let project = Project::new().with("a.py", "V1PodSpec(tolerations=[V1Toleration(key='a', value=True)])");
    project.run("check --fix");
    assert_eq!(project.read("a.py"), "V1PodSpec(tolerations=[V1Toleration(key='a', value=\"true\")])");
}

#[test]
fn what_is_filled_in_added_hidden_or_only_described_is_no_fault() {
    let template =
        |key: &str, end: &str| format!("POD = '''\ntolerations:\n- key: {key}\n  operator: Exists\n'''{end}");
    let selecting = "{'apiVersion': 'v1', 'kind': 'Pod', 'spec': {'nodeSelector': {'pool': 'gpu'}, 'containers': [{'image': 'a'}]}}";
    let list = "[{'key': 'dedicated', 'operator': 'Exists'}]";
    for (name, text) in [
        ("a.py", template("{key}", "")),
        ("a.py", template("{}", ".format(key)")),
        ("a.py", template("%s", " % key")),
        ("a.py", template("%(key)s", " % names")),
        (
            "a.py",
            "def f():\n    '''Args:\n    tolerations:\n      - key: The key.\n        effect: One of three.\n    '''"
                .into(),
        ),
        ("a.py", format!("def add(spec):\n    spec['tolerations'] = {list}\npod = {selecting}\nadd(pod['spec'])")),
        ("a.ts", format!("const pod = {selecting};\nObject.assign(pod.spec, {{tolerations: {list}}});")),
        ("a.jsonnet", "{tolerations: [{pool:: 'gpu', key: self.pool, operator: 'Exists'}]}".into()),
    ] {
        let output = Project::new().with("pool.yaml", gpu_pool()).with(name, &text).check("");
        assert_eq!(output.code, 0, "{text}\n{output:?}");
    }
    assert_eq!(Project::new().with("a.py", template("{}", "")).check("").rules(), ["wrong-type"]);
}

#[test]
fn the_enum_of_eks_is_wrong_in_a_toleration() {
    let rules = |library: &str| {
        let text = format!("f({{tolerations: [{{key: 'a', effect: {library}.TaintEffect.NO_SCHEDULE}}]}});");
        Project::new().with("a.ts", text).check("").rules()
    };
    assert_eq!(rules("eks"), ["invalid-effect"]);
    assert_eq!(rules("kplus"), NONE);
    let taints = "[{key: 'a', effect: eks.TaintEffect.NO_SCHEDULE}]";
    assert_eq!(findings("a.ts", &format!("export const taints = {taints};\nmakePool({{taints: {taints}}});")), NONE);
}

#[test]
fn the_arguments_of_a_release_may_be_one_object() {
    let text = "Release('a', ReleaseArgs(chart='ingress-nginx', values={'tolerations': [{'key': 'a', 'operator': 'Exists'}]}), opts=o)";
    assert_eq!(Project::new().with("a.py", text).check("").rules(), ["dropped-tolerations"]);
}

#[test]
fn diff_notices_a_program_that_loses_its_last_tolerations() {
    let program = |list: &str| {
        format!(
            "new k8s.core.v1.Pod('train', {{spec: {{containers: [{{image: 'a'}}], nodeSelector: {{pool: 'gpu'}}, {list}}}}});"
        )
    };
    let before = program("tolerations: [{key: 'dedicated', operator: 'Exists'}]");
    let project = Project::new().with("pool.yaml", gpu_pool()).with("a.ts", before).committed();
    for (after, expected) in [(program(""), &["lost-toleration"][..]), ("new Bucket('logs');".into(), &[])] {
        project.write("a.ts", after);
        assert_eq!(project.run("diff --base main --format json").rules(), expected);
    }
}
