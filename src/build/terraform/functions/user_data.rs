//! The labels and taints that user data gives a kubelet: as its flags, in a NodeConfig, or in Bottlerocket's TOML.

use crate::build::terraform::decode;
use crate::build::terraform::text::{self, Text};
use crate::build::terraform::value::{Kind, Member, Members, Value};

#[derive(Default)]
struct Found {
    labels: Members,
    /// As `key=value:Effect`.
    taint_strings: Vec<Value>,
    taints: Vec<Value>,
    joins: bool,
}

/// What all the strings in `values` say: `labels`, `taint_strings`, `kubelet_taints`, and whether the machine `joins` a
/// cluster at all.
pub(super) fn kubelet(values: &[Value]) -> Value {
    let mut found = Found::default();
    for value in values {
        found.search(value);
    }
    let members: [(&str, Value); 4] = [
        ("labels", found.labels.into()),
        ("taint_strings", found.taint_strings.into_iter().collect()),
        ("kubelet_taints", found.taints.into_iter().collect()),
        ("joins", found.joins.into()),
    ];
    members.into_iter().map(|(key, value)| (key.into(), value.into())).collect::<Members>().into()
}

impl Found {
    fn search(&mut self, value: &Value) {
        match (&value.kind, &value.doubt) {
            (Kind::Unknown(reason), _) | (_, Some(reason)) => self.doubt(reason),
            (Kind::Text(text), _) => self.read(text),
            _ => value.children().into_iter().for_each(|child| self.search(child)),
        }
    }

    fn doubt(&mut self, reason: &text::Doubt) {
        self.labels.extend([Value::any_member(reason)]);
        self.taint_strings.push(Value::any_more(reason));
    }

    fn read(&mut self, text: &Text) {
        let marks = [
            "bootstrap.sh",
            "Start-EKSBootstrap",
            "node.eks.aws",
            "[settings.kubernetes",
            "--register-with-taints",
            "--node-labels",
        ];
        self.joins |= marks.iter().any(|mark| text.raw().contains(mark));
        let mut section = "";
        for line in text.raw().lines().map(str::trim).filter(|line| !line.starts_with('#')) {
            section = if line.starts_with('[') && line.ends_with(']') { line } else { section };
            // A hole may be more flags, unless it is the value of one.
            let is_loose =
                |word: &&str| text::is_only_hole(word) && (line.to_lowercase().contains("kubelet") || *word == line);
            let flags = line.split_once("ubelet").map_or(line, |(_, flags)| flags);
            if let Some(reason) = flags.split([' ', '"', '\'']).find(is_loose).and_then(text::reason_of) {
                self.doubt(&reason);
            }
            self.taint_strings.extend(flag(line, "--register-with-taints").map(|taint| text.slice(taint).into()));
            for (key, value) in
                flag(line, "--node-labels").map(|label| label.split_once('=').unwrap_or((label, &label[..0])))
            {
                self.add_label(text, key, value);
            }
            if let Some((key, values)) = line.split_once('=') {
                self.read_toml(text, section, key.trim().trim_matches(['"', '\'']), values);
            }
        }
        if text.raw().contains("registerWithTaints") {
            self.read_node_config(text);
        }
    }

    fn add_label(&mut self, text: &Text, key: &str, value: &str) {
        self.labels.insert(key.into(), Member { key: text.slice(key).place(), value: text.slice(value).into() });
    }

    /// `key = "value:Effect"`, or a list of those.
    fn read_toml(&mut self, text: &Text, section: &str, key: &str, values: &str) {
        for value in values.split(['"', '\'']).skip(1).step_by(2) {
            match section {
                "[settings.kubernetes.node-labels]" => self.add_label(text, key, value),
                "[settings.kubernetes.node-taints]" => {
                    let mut taint = text.slice(key);
                    taint.push("=", None);
                    taint.append_part(text, value);
                    self.taint_strings.push(taint.into());
                }
                _ => {}
            }
        }
    }

    /// It may be one part of a MIME message.
    fn read_node_config(&mut self, text: &Text) {
        let rest = text
            .raw()
            .find("apiVersion")
            .map_or(text.raw(), |at| &text.raw()[crate::source::line_start(text.raw(), at)..]);
        let part = text.slice(rest.split("\n--").next().unwrap_or(rest));
        let taints = decode::document(&part).and_then(|config| {
            ["spec", "kubelet", "config", "registerWithTaints"]
                .iter()
                .try_fold(Some(config), |map, key| map.map_or(Ok(None), |map| Ok(map.get(key)?.cloned())))
        });
        match taints.and_then(|taints| taints.map_or(Ok(Vec::new()), |taints| Ok(taints.items()?.to_vec()))) {
            Ok(taints) => self.taints.extend(taints),
            Err(stop) => self.doubt(&stop.reason()),
        }
    }
}

/// The items of each `name=a,b` or `name a,b` in `line`.
fn flag<'l>(line: &'l str, name: &'l str) -> impl Iterator<Item = &'l str> {
    let values = line.split(name).skip(1).filter_map(|rest| rest.strip_prefix(['=', ' ']));
    let lists =
        values.filter_map(|rest| rest.trim_start_matches(['"', '\'', '\\']).split([' ', '"', '\'', '\\', '`']).next());
    lists.flat_map(|list| list.split(',')).filter(|item| !item.is_empty())
}
