//! Writes what one instance of a root module declares as a stream of YAML, which is then read as any other.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use compact_str::CompactString as Str;
use foldhash::HashSet;

use super::eval::{Evaluator, References};
use super::library::Library;
use super::module::{Definition, Module};
use super::roots::Root;
use super::table::{TableRow, mentions_placement};
use super::value::{Kind, Members, Stop, Value};
use super::{encode, functions};
use crate::source::Location;
use crate::syntax::hcl::Attribute;
use crate::syntax::text::{Doubt, Text};

/// Words in the source of a module, or the type of a resource, that show that it may add nodes to a cluster.
const ADDS_NODES: [&str; 10] = [
    "node-group",
    "node_group",
    "nodegroup",
    "node-pool",
    "node_pool",
    "nodepool",
    "-pools",
    "fargate",
    "ocean",
    "castai",
];

const UNREAD_SOURCE: &str = "its source is not read; give its clone with --with, or run `terraform init`";

const MAX_MODULE_DEPTH: usize = 16;

#[derive(Default)]
pub(super) struct Written {
    /// What would be applied.
    pub active: Text,
    /// Blocks that have no instance and pools that are switched off, of which only the writing is checked.
    pub dormant: Text,
    /// The blocks that may hold a pool or a workload which is not known, and why.
    pub unknown: Vec<(Location, String)>,
    pub broken_yaml: Vec<(Location, String)>,
    /// The workspaces that it has values for, if its own is not known.
    pub workspaces: BTreeSet<Str>,
}

struct Writer<'a, 'w> {
    evaluator: Evaluator<'a>,
    of_interest: &'w HashSet<&'a Path>,
    written: Written,
    /// They may take the place of those that the defaults of its switches give.
    pools: Text,
    /// They are written last, when it is known whether they have other nodes.
    clusters: Vec<(Value, Location)>,
    other_nodes: Option<String>,
    /// Those that are taken to add no pool.
    unread_modules: Vec<String>,
    has_loose_karpenter: bool,
    /// It has written a pool that may not exist.
    has_doubtful_pool: bool,
}

/// What holds for all that a module instance declares.
#[derive(Clone, Copy, Default)]
struct Circumstances<'r> {
    /// Set if it may not exist.
    doubt: Option<&'r Doubt>,
    is_dormant: bool,
    wants_only_pools: bool,
    depth: usize,
}

impl Circumstances<'_> {
    fn outputs_of(self, row: TableRow) -> impl Iterator<Item = &'static Attribute> {
        row.yields().filter(move |output| !self.wants_only_pools || is_of_pools(output))
    }
}

fn is_of_pools(output: &Attribute) -> bool {
    output.name.ends_with("pools")
}

/// `has_loose_karpenter` says that a module which declares no cluster mentions Karpenter.
pub(super) fn write<'a>(
    root: &Root<'a>,
    library: &'a Library<'a>,
    files: Rc<dyn References + 'a>,
    of_interest: &HashSet<&'a Path>,
    has_loose_karpenter: bool,
) -> Written {
    let new_writer = || Writer {
        evaluator: Evaluator::new(library, files.clone(), root.module, root.inputs.clone()).with(root.given.clone()),
        of_interest,
        written: Written::default(),
        pools: Text::default(),
        clusters: Vec::new(),
        other_nodes: None,
        unread_modules: Vec::new(),
        has_loose_karpenter,
        has_doubtful_pool: false,
    };
    let mut writer = new_writer();
    match root.row {
        Some(row) => writer.unit(root.module, row),
        None => writer.module(0, Circumstances::default()),
    }
    if writer.evaluator.switches.was_one_read
        && root.variant.is_none()
        && let Some(pools) = new_writer().pools_behind_switches()
    {
        if root.gets_values_elsewhere() {
            writer.pools = pools;
            writer.other_nodes.get_or_insert_with(|| "values from elsewhere may turn on another pool".into());
        } else {
            writer.written.dormant.append(&pools);
        }
    }
    writer.written.active.append(&writer.pools);
    for (variable, taints) in std::mem::take(&mut writer.evaluator.dropped_taints) {
        let Some(head) = taints.place.clone() else { continue };
        let item = Members::from([("undeclared_taints".into(), taints.into())]).into();
        encode::document(
            &labelled(&item, "taints", ["variable", &variable], &head),
            &head,
            &mut writer.written.dormant,
        );
    }
    for (cluster, head) in writer.clusters {
        let doubt = writer.other_nodes.as_deref().map(|why| ("other_nodes".into(), Value::from(why).into()));
        let unread = writer
            .unread_modules
            .first()
            .map(|_| ("unread_modules".into(), Value::from(writer.unread_modules.join(", ").as_str()).into()));
        let members: Members =
            cluster.members().cloned().unwrap_or_default().into_iter().chain(doubt).chain(unread).collect();
        encode::document(&cluster.replaced(members), &head, &mut writer.written.active);
    }
    Written { broken_yaml: writer.evaluator.broken_yaml, workspaces: writer.evaluator.workspaces, ..writer.written }
}

impl<'a> Writer<'a, '_> {
    /// A unit of Terragrunt whose module is known only by its `row`.
    fn unit(&mut self, unit: &'a Module<'a>, row: TableRow) {
        let head = ["terraform", "inputs", "include"]
            .map(|kind| unit.find(kind))
            .into_iter()
            .find(|blocks| !blocks.is_empty());
        let Some(head @ [definition, ..]) = head else { return };
        if unit.mentions_karpenter {
            self.other_nodes = Some("its unit mentions Karpenter".into());
        }
        let object = self.evaluator.unit_call(head);
        let done = self.yields(object, *definition, row, Circumstances::default());
        let reason = done.err().map(Stop::reason).or_else(|| row.is_fallback().then(|| UNREAD_SOURCE.into()));
        self.written.unknown.extend(
            reason.map(|reason| (definition.head(), format!("{} is not known: {reason}", definition.address()))),
        );
    }

    /// The pools that there may be whatever the switches are, if some of them may not exist.
    fn pools_behind_switches(mut self) -> Option<Text> {
        self.evaluator.switches.are_open = true;
        self.module(0, Circumstances { wants_only_pools: true, ..Circumstances::default() });
        self.has_doubtful_pool.then_some(self.pools)
    }

    fn module(&mut self, instance: usize, circumstances: Circumstances) {
        let module = self.evaluator.module_of(instance);
        if !circumstances.is_dormant && module.mentions_karpenter {
            self.other_nodes = Some("its module mentions Karpenter".into());
        }
        for definition in module.definitions() {
            let is_wanted =
                |row: &TableRow| circumstances.outputs_of(*row).next().is_some() && row.applies_to(definition);
            let (row, callee) = (
                self.evaluator.library.row_of(definition).filter(is_wanted),
                self.evaluator.library.callee(definition),
            );
            if row.is_some() || callee.is_some_and(|callee| self.of_interest.contains(callee.folder)) {
                self.block(instance, definition, row, circumstances);
            }
            if !circumstances.is_dormant
                && row.is_none_or(TableRow::is_fallback)
                && may_add_nodes(definition, self.evaluator.library)
            {
                let address = definition.address();
                self.other_nodes = Some(format!("{address} may add nodes"));
                if definition.is_call() {
                    self.written.unknown.push((definition.head(), format!("{address} is not known: {UNREAD_SOURCE}")));
                }
            } else if !circumstances.is_dormant
                && row.is_none()
                && self.evaluator.library.lacks_callee(definition)
                && self.unread_modules.len() < 5
            {
                self.unread_modules.push(definition.address());
            }
        }
    }

    /// Without a `row`, it calls a module that is at hand.
    fn block(
        &mut self,
        instance: usize,
        definition: Definition,
        row: Option<TableRow>,
        mut circumstances: Circumstances,
    ) {
        let address = definition.address();
        let all = self.evaluator.instances_of(instance, &address);
        let mut objects: Vec<_> = if matches!(all.kind, Kind::Object(_) | Kind::Unknown(_)) {
            vec![all]
        } else {
            all.children().into_iter().cloned().collect()
        };
        if objects.is_empty() && mentions_placement(definition.text()) {
            (objects, circumstances.is_dormant) = (vec![self.evaluator.dormant(instance, &address)], true);
        }
        for object in &objects {
            let circumstances = Circumstances { doubt: object.doubt.as_ref().or(circumstances.doubt), ..circumstances };
            let done = match (&object.kind, row) {
                (Kind::Object(object), Some(row)) => self.yields(*object, definition, row, circumstances),
                (Kind::Object(object), None) => {
                    self.evaluator.callee(*object).and_then(|callee| self.callee(callee, circumstances))
                }
                _ => object.known().map(|_| ()),
            };
            if let (Err(stop), false) = (done, circumstances.is_dormant) {
                self.other_nodes = Some(format!("{address} is not known"));
                self.written.unknown.push((definition.head(), format!("{address} is not known: {}", stop.reason())));
            }
        }
    }

    fn callee(&mut self, instance: usize, circumstances: Circumstances) -> Result<(), Stop> {
        if circumstances.depth >= MAX_MODULE_DEPTH {
            return Err(Stop::past_limit(&format!("{MAX_MODULE_DEPTH} levels of modules")));
        }
        self.module(instance, Circumstances { depth: circumstances.depth + 1, ..circumstances });
        Ok(())
    }

    /// Each attribute of the row's `yields` is a list of documents of the group of that name; `manifests` have their
    /// own.
    fn yields(
        &mut self,
        object: usize,
        definition: Definition,
        row: TableRow,
        circumstances: Circumstances,
    ) -> Result<(), Stop> {
        let scope = self.evaluator.with_locals(row, &self.evaluator.table_scope(object));
        if self.has_loose_karpenter && row.yields().any(|list| list.name == "eks_pools") {
            self.other_nodes.get_or_insert_with(|| "another module mentions Karpenter".into());
        }
        let (head, mut done) = (definition.head(), Ok(()));
        for output in circumstances.outputs_of(row) {
            let value = self.evaluator.evaluate(&output.value, &scope).unwrap_or_else(Value::from);
            for item in functions::all(&[value]) {
                let item = item.doubted(circumstances.doubt);
                self.has_doubtful_pool |= is_of_pools(output) && item.doubt.is_some() && !circumstances.is_dormant;
                let document = match output.name.as_str() {
                    "manifests" if item.members().is_ok() => item,
                    "manifests" if matches!(item.kind, Kind::Text(_)) => {
                        done = done.and(self.manifests_in(&item, &head, circumstances));
                        continue;
                    }
                    group
                        if is_of_pools(output)
                            && let (Some(name), Ok(members)) = (self.evaluator.given.assumed, item.members()) =>
                    {
                        let sentence =
                            Value::from(format!("The variable {name} is the name of the .tfvars file.").as_str());
                        let members: Members =
                            members.clone().into_iter().chain([("assumes".into(), sentence.into())]).collect();
                        labelled(&item.replaced(members), group, definition.kind_and_name(), &head)
                    }
                    group if item.members().is_ok() || is_of_pools(output) => {
                        labelled(&item, group, definition.kind_and_name(), &head)
                    }
                    _ => {
                        done = done.and(item.known().map(|_| ()));
                        continue;
                    }
                };
                self.evaluator.spend(10 * document.count())?;
                match (output.name.as_str(), circumstances.is_dormant) {
                    ("clusters", false) => self.clusters.push((document, head.clone())),
                    (_, false) if is_of_pools(output) => encode::document(&document, &head, &mut self.pools),
                    (_, false) => encode::document(&document, &head, &mut self.written.active),
                    (_, true) => encode::document(&document, &head, &mut self.written.dormant),
                }
            }
        }
        done
    }

    fn manifests_in(&mut self, text: &Value, head: &Location, circumstances: Circumstances) -> Result<(), Stop> {
        let converted = self.evaluator.library.manifests.converted(&*text.text()?, head, text.doubt.as_ref());
        let converted = converted
            .inspect_err(|stop| self.evaluator.note_broken_yaml(&Err(stop.clone()), std::slice::from_ref(text)))?;
        self.evaluator.spend(10 * converted.size)?;
        let out = if circumstances.is_dormant { &mut self.written.dormant } else { &mut self.written.active };
        out.append(&converted.stream);
        Ok(())
    }
}

/// A document of a group of `rules/data/terraform-kinds.yaml`. Pools that are not known are one that may be any.
fn labelled(item: &Value, group: &str, [kind, name]: [&str; 2], head: &Location) -> Value {
    let mut members = item.members().cloned().unwrap_or_else(|stop| {
        let any = Value::from(stop).at(item.place.clone());
        ["name", "labels", "taints"].into_iter().map(|key| (key.into(), any.clone().into())).collect()
    });
    let at_head = |text: &str| Value::from(text).at(Some(head.clone()));
    let release = members.remove("release");
    let kind = if release.is_some() && matches!(kind, "module" | "unit") { "release" } else { kind };
    let name = release.unwrap_or_else(|| at_head(name).into());
    let metadata = Members::from([("name".into(), name)]);
    let identity = [
        ("apiVersion", at_head(&format!("{group}.terraform/v1"))),
        ("kind", at_head(kind)),
        ("metadata", metadata.into()),
    ];
    members.extend(identity.map(|(key, value)| (key.into(), value.into())));
    item.replaced(members)
}

/// For a block that the table has no use for. A module is taken to add none, unless its source or arguments speak of them.
fn may_add_nodes(definition: Definition, library: &Library) -> bool {
    let name = match definition.item.word(0) {
        "resource" => definition.item.word(1),
        _ if library.lacks_callee(definition) => definition.source().unwrap_or_default(),
        _ => return false,
    };
    let arguments = if definition.is_call() { definition.text() } else { "" };
    ["node_pool", "nodepool", "node_group", "taint", "workers", "instance_types"]
        .iter()
        .any(|word| arguments.contains(word))
        || ADDS_NODES.iter().any(|word| name.contains(word))
}
