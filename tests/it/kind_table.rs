//! Every path of the kind table is checked, whether or not its document is skimmed first.

use serde_json::{Value, json};

use crate::support::{Project, items, read, repo, text};

/// The quick reader gives up at a carriage return.
const UNSKIMMABLE: &str = "#\r\n";

fn rows() -> Vec<Value> {
    let table = |name| {
        let mut table: serde_yaml::Value =
            serde_yaml::from_str(&read(repo(&format!("rules/data/{name}.yaml")))).unwrap();
        table.apply_merge().unwrap();
        items(&json!(table)).to_vec()
    };
    ["built-in-kinds", "custom-kinds"].into_iter().flat_map(table).collect()
}

fn listed<'r>(row: &'r Value, column: &str) -> impl Iterator<Item = &'r str> {
    row[column].as_array().into_iter().flatten().map(text)
}

/// `value` at the end of `path`.
fn nested(path: &str, value: Value) -> Value {
    if path.is_empty() {
        return json!({"patch": value});
    }
    path.rsplit('.').fold(value, |mut value, step| {
        let Some((key, filter)) = step.trim_end_matches(']').split_once('[') else {
            return json!({step.replace('*', "any"): value});
        };
        if let Some((field, wanted)) = filter.split_once('=') {
            value[field] = wanted.into();
        }
        json!({key: [value]})
    })
}

/// Each path of a row with a faulty value for it.
fn faults(row: &Value) -> Vec<(String, Value)> {
    let entry = json!({"key": "a", "effect": "Bogus"});
    let taints = match row["form"].as_str() {
        Some("one") => entry.clone(),
        Some("strings") if row["when"].is_null() => json!("a=b:Bogus"),
        Some("strings" | "string-list") => json!(["a=b:Bogus"]),
        Some("map") => json!({"a": "b:Bogus"}),
        _ => json!([entry]),
    };
    let pods = row["pod"].as_str().into_iter().map(|pod| format!("{pod}.tolerations"));
    let mut faults: Vec<_> =
        pods.chain(listed(row, "tolerations").map(String::from)).map(|path| (path, json!([entry]))).collect();
    for (column, value) in [
        ("taints", taints.clone()),
        ("startup-taints", taints),
        ("values", json!(format!("tolerations:\n- {entry}\n"))),
        ("patches", json!(format!("- op: add\n  path: /spec/tolerations/-\n  value: {entry}\n"))),
        ("kubeadm", json!(format!("kind: JoinConfiguration\nnodeRegistration:\n  taints:\n  - {entry}\n"))),
    ] {
        faults.extend(listed(row, column).map(|path| (path.to_owned(), value.clone())));
    }
    faults
}

#[test]
fn a_fault_at_any_path_is_found_with_and_without_skimming() {
    let own = json!([
        {"group": "example.com", "kinds": ["Pool"], "taints": ["spec.marks"]},
        {"taints": ["flags[name=marks].value"], "form": "strings"},
    ]);
    let (project, mut count) = (Project::new().with(".taintlint.yaml", json!({"kinds": own}).to_string()), 0);
    // A row of the user's for documents without a kind takes the place of all of ours, so it gets a folder of its own.
    project.write("ours/.taintlint.yaml", "");
    for (folder, row) in rows().iter().map(|row| ("ours", row)).chain(items(&own).iter().map(|row| ("own", row))) {
        for (path, value) in faults(row) {
            let mut document = nested(&path, value);
            if let Some(group) = row["group"].as_str() {
                document["apiVersion"] = format!("{}/v1", group.replace('*', "a")).trim_start_matches('/').into();
                document["kind"] = listed(row, "kinds").next().unwrap_or("Any").into();
            }
            if let Some(location) = row["when"].get("spec.location") {
                document["spec"]["location"] = location.clone();
            }
            let yaml = serde_yaml::to_string(&document).unwrap();
            project.write(&format!("{folder}/{count}-plain.yaml"), &yaml);
            project.write(&format!("{folder}/{count}-parsed.yaml"), yaml + UNSKIMMABLE);
            count += 1;
        }
    }
    let places = project.check("").places();
    let of = |name: String| places.iter().filter_map(|place| Some(place.split_once(&name)?.1)).collect::<Vec<_>>();
    for at in 0..count {
        let (plain, parsed) = (of(format!("/{at}-plain.yaml")), of(format!("/{at}-parsed.yaml")));
        assert!(
            plain == parsed && plain.iter().any(|place| place.ends_with("invalid-effect")),
            "{at}: {plain:?} {parsed:?}"
        );
    }
    assert!(count > 150, "{count}");
}
