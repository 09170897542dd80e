//! The labels and taints that user data gives a kubelet: as its flags, in a NodeConfig, or in Bottlerocket's TOML.

use std::ops::Range;

use toml::de::DeTable;

use crate::build::terraform::decode;
use crate::build::terraform::value::{Kind, Member, Members, Value};
use crate::syntax::text::{self, Text};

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
        let marks = ["bootstrap.sh", "Start-EKSBootstrap", "node.eks.aws", "--register-with-taints", "--node-labels"];
        self.joins |= is_bottlerocket(text.raw()) || marks.iter().any(|mark| text.raw().contains(mark));
        let may_say_something = |line: &&str| !line.starts_with('#') && (!line.is_ascii() || line.contains("--"));
        for line in text.raw().lines().map(str::trim).filter(may_say_something) {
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
        }
        if ["node-taints", "node-labels"].iter().any(|key| text.raw().contains(key)) && is_bottlerocket(text.raw()) {
            self.read_toml(text);
        }
        if text.raw().contains("registerWithTaints") {
            self.read_node_config(text);
        }
    }

    fn add_label(&mut self, text: &Text, key: &str, value: &str) {
        self.labels.insert(key.into(), Member { key: text.slice(key).place(), value: text.slice(value).into() });
    }

    /// Bottlerocket's settings. A taint is `key = "value:Effect"`, or has a list of those.
    fn read_toml(&mut self, text: &Text) {
        // A hole that has a line to itself has been doubted already.
        let blanked = |line: &str| if text::is_only_hole(line.trim()) { " ".repeat(line.len()) } else { line.into() };
        let settings = text.raw().split('\n').map(blanked).collect::<Vec<_>>().join("\n");
        let Ok(document) = DeTable::parse(&settings) else {
            return self.doubt(&text.doubt().unwrap_or_else(|| "its user data: it is not valid TOML".into()));
        };
        let piece = |content: &str, span: Range<usize>| match text.raw()[span.clone()].find(content) {
            Some(at) => text.slice(&text.raw()[span.start + at..][..content.len()]),
            None => Text::new(content, text.slice(&text.raw()[span]).place().as_ref()),
        };
        for section in ["node-labels", "node-taints"] {
            let table = ["settings", "kubernetes", section]
                .iter()
                .try_fold(document.get_ref(), |table, key| table.get(*key)?.get_ref().as_table());
            for (key, written) in table.into_iter().flatten() {
                let name = piece(key.get_ref(), key.span());
                for value in written.get_ref().as_array().map_or(std::slice::from_ref(written), |list| list) {
                    let Some(value) = value.get_ref().as_str().map(|content| piece(content, value.span())) else {
                        self.doubt(&format!("{}: its setting is no string", name.raw()).into());
                        continue;
                    };
                    if section == "node-labels" {
                        self.labels.insert(name.raw().into(), Member { key: name.place(), value: value.into() });
                    } else {
                        let mut taint = name.clone();
                        taint.push("=", None);
                        taint.append(&value);
                        self.taint_strings.push(taint.into());
                    }
                }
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

fn is_bottlerocket(user_data: &str) -> bool {
    user_data.lines().any(|line| {
        line.trim_start().trim_start_matches(['[', ' ']).starts_with("settings") && line.contains(['[', '='])
    })
}

/// The items of each `name=a,b` or `name a,b` in `line`.
fn flag<'l>(line: &'l str, name: &'l str) -> impl Iterator<Item = &'l str> {
    let values = line.split(name).skip(1).filter_map(|rest| rest.strip_prefix(['=', ' ']));
    let lists =
        values.filter_map(|rest| rest.trim_start_matches(['"', '\'', '\\']).split([' ', '"', '\'', '\\', '`']).next());
    lists.flat_map(|list| list.split(',')).filter(|item| !item.is_empty())
}
