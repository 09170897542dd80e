//! The values of a release, merged as Helm merges them.

use foldhash::HashMap;

use crate::extract::is_list_name;
use crate::source::{Location, Source};
use crate::syntax::yaml::{Member, Type, Yaml};

/// How long a list `--set` may make, and how many keys its name may have.
const MAX_INDEX: usize = 100;
const MAX_STEPS: usize = 30;

#[derive(Clone, Debug, Default)]
pub(crate) struct Layers {
    pub merged: Yaml,
    /// What is not known, in words. It may set whatever no later layer does.
    pub gaps: Vec<String>,
    /// The layers of secrets that are absent or encrypted. They are taken to set no placement.
    pub secrets: Vec<String>,
    /// Those that its layers and patches were written in, even if they are empty.
    pub files: Vec<Source>,
}

impl Layers {
    /// Lays a map over what there is.
    pub(crate) fn add(&mut self, layer: &Yaml) {
        // Terraform hands over one map that it has merged from several files.
        for key in layer.members().iter().filter_map(|member| member.key.as_ref()?.written()) {
            if !self.files.contains(&key.source) {
                self.files.push(key.source);
            }
        }
        match layer.ty() {
            Type::Map => merge(&mut self.merged, layer),
            Type::Null => {}
            _ => self.add_gap(match &layer.place {
                Some(place) => format!("the values at {} cannot be read", place.origin()),
                None => "a layer of its values cannot be read".into(),
            }),
        }
    }

    /// The same for the documents of a file or a string. `None` stands for those that are not there, `what` by name.
    pub(crate) fn add_all(&mut self, documents: Option<Vec<Yaml>>, what: &str) {
        match documents {
            Some(documents) => documents.iter().for_each(|document| self.add(document)),
            None if what.to_ascii_lowercase().contains("secret") => self.secrets.push(what.into()),
            None => self.add_gap(format!("{what} is not in the repository")),
        }
    }

    /// The same for a layer that is known to hold secrets.
    pub(crate) fn add_secrets(&mut self, documents: Option<Vec<Yaml>>, what: &str) {
        match documents.filter(|documents| !documents.iter().all(Yaml::is_unknown)) {
            None => self.secrets.push(what.into()),
            documents => self.add_all(documents, what),
        }
    }

    /// Secrets that are all the values of a release may well say where it runs.
    pub(crate) fn doubt_lone_secrets(&mut self) {
        if self.merged.members().is_empty() {
            for what in std::mem::take(&mut self.secrets) {
                self.add_gap(format!("{what} is not read, and is its only layer"));
            }
        }
    }

    /// A layer that is not known may replace any list so far.
    pub(crate) fn add_gap(&mut self, why: String) {
        self.gaps.push(why);
        self.merged.visit_mut(&mut |map| {
            if map.ty() == Type::Map {
                let lists = map.members_mut().iter_mut().filter(|member| is_list_name(&member.name));
                lists.for_each(|list| list.value.items_mut().push(Yaml::unknown("a layer may add to the list")));
            }
        });
    }

    /// As some `--set` flags do.
    pub(crate) fn set_all(&mut self, flags: &[String]) {
        for (name, value) in flags.iter().flat_map(|flag| flag.split(',')).filter_map(|pair| pair.split_once('=')) {
            self.set(name, None, &Yaml::string(value), false);
        }
    }

    /// As `--set NAME=VALUE` does, or with `is_string` `--set-string`.
    pub(crate) fn set(&mut self, name: &str, key: Option<&Location>, value: &Yaml, is_string: bool) {
        let Some(steps) = steps(name).filter(|_| !Yaml::string(name).is_unknown()) else {
            return self.add_gap(format!("the parameter {name} cannot be read"));
        };
        let mut slot = &mut self.merged;
        for step in steps {
            slot = match step {
                SetStep::Key(name) => {
                    let member = slot.member_mut(&name);
                    member.key = member.key.take().or_else(|| key.cloned());
                    &mut member.value
                }
                SetStep::Index(at) => {
                    let items = slot.items_mut();
                    items.resize(items.len().max(at + 1), Yaml::default());
                    &mut items[at]
                }
            };
        }
        *slot = typed(value, is_string);
    }
}

/// Maps merge, and anything else is replaced. A null stays, since it has a chart's default yet to remove.
pub(crate) fn merge(base: &mut Yaml, over: &Yaml) {
    if base.ty() != Type::Map || over.ty() != Type::Map {
        return base.clone_from(over);
    }
    let members = base.members_mut();
    let positions: HashMap<_, _> = members.iter().enumerate().map(|(at, own)| (own.name.clone(), at)).collect();
    for member in over.members() {
        match positions.get(&member.name) {
            Some(&at) => {
                merge(&mut members[at].value, &member.value);
                members[at].key.clone_from(&member.key);
            }
            None => members.push(member.clone()),
        }
    }
}

/// [`merge`] for each of `layers` that is a map.
pub(crate) fn merge_maps<'y>(base: &mut Yaml, layers: impl IntoIterator<Item = &'y Yaml>) {
    for layer in layers.into_iter().filter(|layer| layer.ty() == Type::Map) {
        merge(base, layer);
    }
}

/// Helm takes the text for a boolean, a whole number or null where it can.
fn typed(value: &Yaml, is_string: bool) -> Yaml {
    let text = &unescaped(value.text());
    let is_number = text.parse::<i64>().is_ok() && (text == "0" || !text.starts_with('0'));
    let typed = match text.to_lowercase().as_str() {
        _ if matches!(value.ty(), Type::List | Type::Map | Type::Null) => return value.clone(),
        _ if is_string => Yaml::string(text),
        word @ ("true" | "false" | "null") => Yaml::plain(word),
        list if list.starts_with('{') => Yaml::unknown("it is a list in --set"),
        _ if is_number => Yaml::plain(text),
        _ => Yaml::string(text),
    };
    typed.placed(value.place.as_ref())
}

/// In the value of a `--set`, a backslash keeps the character after it from meaning anything.
pub(crate) fn unescaped(text: &str) -> String {
    text.split("\\\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join("\\")
}

/// Lays `given` over the defaults of a chart. A null removes the default that it meets.
pub(crate) fn coalesce(defaults: &Yaml, given: &Yaml) -> Yaml {
    if defaults.ty() != Type::Map || given.ty() != Type::Map {
        return given.clone();
    }
    let mut all = defaults.clone();
    for member in given.members() {
        match defaults.member(&member.name) {
            Some(_) if member.value.ty() == Type::Null => all.members_mut().retain(|own| own.name != member.name),
            Some(default) => {
                *all.member_mut(&member.name) =
                    Member { value: coalesce(&default.value, &member.value), ..member.clone() }
            }
            None => all.members_mut().push(member.clone()),
        }
    }
    all
}

pub(crate) enum SetStep {
    Key(String),
    Index(usize),
}

/// Reads the name of a `--set`, such as `a.b[0].c\.d`.
pub(crate) fn steps(name: &str) -> Option<Vec<SetStep>> {
    let mut steps = Vec::new();
    for part in name.replace("\\.", "\0").split('.') {
        let mut pieces = part.split('[');
        steps.push(SetStep::Key(pieces.next()?.replace('\0', ".").replace('\\', "")));
        for index in pieces {
            steps.push(SetStep::Index(index.strip_suffix(']')?.parse().ok().filter(|index| *index < MAX_INDEX)?));
        }
    }
    (steps.len() <= MAX_STEPS).then_some(steps)
}
