//! Seeded manifests. `TAINTLINT_SEED` chooses other ones.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::support::indent;

pub fn rng() -> Rng {
    Rng::with_seed(std::env::var("TAINTLINT_SEED").map_or(1, |seed| seed.parse().unwrap()))
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn word(rng: &mut Rng, alphabet: &str, lengths: &[usize]) -> String {
    let letters: Vec<_> = alphabet.chars().collect();
    (0..pick(rng, lengths)).map(|_| pick(rng, &letters)).collect()
}

/// Mostly one of `good`, else one of `odd`; both are lists with `|` between the choices.
fn mostly(rng: &mut Rng, good: &str, odd: &str) -> String {
    let choices = if rng.u8(..6) > 0 { good } else { odd };
    pick(rng, &choices.split('|').collect::<Vec<_>>()).to_owned()
}

/// The fields of a toleration or taint as YAML, a few of them faulty.
fn written_fields(rng: &mut Rng, is_taint: bool) -> Vec<String> {
    let name = |rng: &mut Rng| word(rng, "abcdeXYZ0123-_.", &[1, 2, 5, 5, 63, 64]);
    let key = match rng.u8(..8) {
        0 => format!("\"{}/{}\"", word(rng, "abcdefgh01.-A", &[0, 3, 8]), name(rng)),
        1 => format!("'{}'", name(rng)),
        _ => mostly(
            rng,
            "dedicated|example.com/gpu|spot|node-role.kubernetes.io/control-plane",
            "''|null|a/b/c|12|a b|yes|é",
        ),
    };
    let value = match rng.u8(..8) {
        0 => word(rng, "0112789eExbo_.+", &[1, 2, 3, 4]),
        1 => format!("\"{}\"", name(rng)),
        _ => mostly(rng, "gpu|\"true\"|''", "true|No|on|1.0|089|~|tRUE|2024-01-01|[]|a/b|-1|!!str 7"),
    };
    let effect = mostly(
        rng,
        "NoSchedule|NoExecute|NoExecute|PreferNoSchedule",
        "''|noschedule|NO_EXECUTE|NoExecut|'no-execute'|None|1",
    );
    let operator = mostly(rng, "Equal|Equal|Exists", "''|exists|EQUAL|Exist|Gt|In|null");
    let seconds = mostly(rng, "300|0|-1|3e2|0x1f", "\"300\"|'5'|1.5|5m|null|true|1e19");
    let exists = operator.eq_ignore_ascii_case("exists");
    let fields = [
        (19, "key|key", "Key|keys", key),
        (if is_taint { 1 } else { 12 }, "operator", "Operator", operator),
        (if exists { 3 } else { 12 }, "value", "Value|values", value),
        (17, "effect", "Effect|efect", effect),
        (if is_taint { 0 } else { 4 }, "tolerationSeconds", "toleration_seconds|tolerationsSeconds", seconds),
    ];
    let mut written = Vec::new();
    for (chance, name, slips, value) in fields {
        let name = if rng.u8(..5) == 0 { mostly(rng, name, slips) } else { mostly(rng, name, name) };
        written.extend((rng.u8(..20) < chance).then(|| format!("{name}: {value}")));
    }
    rng.shuffle(&mut written);
    written
}

/// An object of any built-in kind with one list, in any layout, with comments.
pub fn written_object(rng: &mut Rng, name: &str) -> String {
    let kind = pick(rng, &["Pod", "Deployment", "DaemonSet", "DaemonSet", "CronJob", "RuntimeClass", "Node"]);
    let mut entries: Vec<_> = (0..pick(rng, &[0, 1, 1, 1, 2])).map(|_| written_fields(rng, kind == "Node")).collect();
    entries.extend(entries.first().filter(|_| rng.u8(..8) == 0).cloned());
    let flow = |fields: &Vec<String>| format!("{{{}}}", fields.join(", "));
    let key = if kind == "Node" {
        mostly(rng, "taints", "taints|taints|Taints")
    } else {
        mostly(rng, "tolerations", "tolerations|Tolerations|toleration")
    };
    let list = match rng.u8(..5) {
        0 => format!("{key}: [{}] # note\n", entries.iter().map(flow).collect::<Vec<_>>().join(", ")),
        1 if entries.is_empty() => String::new(),
        _ if entries.is_empty() && !key.ends_with("ations") || entries.is_empty() && key.starts_with('T') => {
            String::new()
        }
        style => {
            let block = |fields: &Vec<String>| match style {
                _ if fields.is_empty() || style == 1 => format!("- {}\n", flow(fields)),
                2 => format!("- {}\n", fields.join("  # note\n  ")),
                _ => format!("- {}\n", fields.join("\n  ")),
            };
            format!("{key}:\n{}", indent(&entries.iter().map(block).collect::<String>(), pick(rng, &[0, 2, 4])))
        }
    };
    let containers = "containers: [{name: app, image: app}]\n";
    let priority = pick(rng, &["", "", "priorityClassName: system-node-critical\n"]);
    let pod = if rng.bool() { [priority, containers, &list].concat() } else { [&list, priority, containers].concat() };
    let template = format!("template:\n  metadata: {{labels: {{app: x}}}}\n  spec:\n{}", indent(&pod, 4));
    let (version, body) = match kind {
        "Pod" => ("v1", format!("spec:\n{}", indent(&pod, 2))),
        "Node" => ("v1", format!("spec:\n  unschedulable: false\n{}", indent(&list, 2))),
        "RuntimeClass" => {
            ("node.k8s.io/v1", format!("handler: runc\nscheduling:\n  nodeSelector: {{a: b}}\n{}", indent(&list, 2)))
        }
        "CronJob" => (
            "batch/v1",
            format!(
                "spec:\n  schedule: '@daily'\n  jobTemplate:\n    spec:\n{}          restartPolicy: Never\n",
                indent(&template, 6)
            ),
        ),
        _ => ("apps/v1", format!("spec:\n  selector: {{matchLabels: {{app: x}}}}\n{}", indent(&template, 2))),
    };
    format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: {name}}}\n{body}")
}

const KEYS: [&str; 7] = [
    "dedicated",
    "spot",
    "example.com/gpu",
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/unschedulable",
    "node.kubernetes.io/memory-pressure",
    "node.kubernetes.io/network-unavailable",
];
const EFFECTS: [&str; 4] = ["NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule"];

fn object(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    fields
        .into_iter()
        .filter(|(_, value)| !value.is_null() && value != "")
        .map(|(key, value)| (key.to_owned(), value))
        .collect::<Map<_, _>>()
        .into()
}

/// Valid and distinct tolerations, whose timers outlast a test.
pub fn tolerations(rng: &mut Rng, most: usize) -> Vec<Value> {
    let mut all: Vec<Value> = Vec::new();
    for _ in 0..rng.usize(..=most) {
        let key = if rng.u8(..7) == 0 { "" } else { pick(rng, &KEYS) };
        let operator = if key.is_empty() { "Exists" } else { pick(rng, &["Exists", "Exists", "Equal", ""]) };
        let value = if operator == "Exists" { "" } else { pick(rng, &["", "a"]) };
        let effect = if rng.u8(..4) == 0 { "" } else { pick(rng, &EFFECTS) };
        let mut new = object(
            [("key", key), ("operator", operator), ("value", value), ("effect", effect)]
                .map(|(name, text)| (name, text.into())),
        );
        if !all.iter().any(|old| ["key", "operator", "value", "effect"].iter().all(|name| old[name] == new[name])) {
            if effect == "NoExecute" && rng.bool() {
                new["tolerationSeconds"] = pick(rng, &[200, 300, 900]).into();
            }
            all.push(new);
        }
    }
    all
}

pub fn node(rng: &mut Rng, name: &str, case: &str) -> Value {
    let mut keys = KEYS;
    rng.shuffle(&mut keys);
    let count = pick(rng, &[0, 1, 1, 1, 2]);
    let taints: Vec<_> = keys[..count]
        .iter()
        .map(|key| json!({"key": key, "value": pick(rng, &["", "a"]), "effect": pick(rng, &EFFECTS)}))
        .collect();
    let labels = [
        ("case", case),
        ("self", name),
        ("disk", pick(rng, &["ssd", "ssd", "hdd", ""])),
        ("cores", pick(rng, &["4", "16", ""])),
    ];
    let room = json!({"cpu": "100", "memory": "100Gi", "pods": "100"});
    json!({
        "apiVersion": "v1", "kind": "Node",
        "metadata": {"name": name, "labels": object(labels.map(|(key, value)| (key, value.into())))},
        "spec": {"taints": taints, "unschedulable": rng.u8(..8) == 0},
        "status": {"allocatable": room, "capacity": room},
    })
}

pub fn affinity(rng: &mut Rng) -> Value {
    let requirements = [
        json!({"key": "disk", "operator": "In", "values": ["ssd"]}),
        json!({"key": "disk", "operator": "NotIn", "values": ["hdd"]}),
        json!({"key": "disk", "operator": "Exists"}),
        json!({"key": "cores", "operator": "DoesNotExist"}),
        json!({"key": "cores", "operator": "Gt", "values": ["4"]}),
        json!({"key": "cores", "operator": "Lt", "values": ["17"]}),
    ];
    let term = |rng: &mut Rng| json!({"matchExpressions": (0..rng.usize(1..3)).map(|_| pick(rng, &requirements)).collect::<Vec<_>>()});
    let terms: Vec<_> = (0..rng.usize(1..3)).map(|_| term(rng)).collect();
    json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}})
}
