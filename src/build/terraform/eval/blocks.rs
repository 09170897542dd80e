//! Resources and module calls: their instances, their arguments and what they export.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::state::{Instance, Object};
use super::{Evaluator, Inputs};
use crate::build::terraform::module::Definition;
use crate::build::terraform::scope::Scope;
use crate::build::terraform::table::TableRow;
use crate::build::terraform::value::{Attempt, Kind, Member, Members, Stop, Value};
use crate::build::terraform::{encode, functions};
use crate::kube::Str;
use crate::syntax::hcl::{Attribute, Block, Body, Form};
use crate::syntax::text::Doubt;

/// How many instances `count` or `for_each` may make of one block, and one root module of all its modules.
const MAX_INSTANCES: usize = 2000;

fn too_many() -> Stop {
    Stop::past_limit(&format!("{MAX_INSTANCES} instances"))
}

fn key_and_value(key: &Value, value: &Value) -> Value {
    Members::from([("key".into(), key.clone().into()), ("value".into(), value.if_present().into())]).into()
}

/// The elements of a `for_each`. Where they are not known, one unknown element that may be absent stands for them.
fn rounds(collection: Attempt) -> Vec<(Value, Value)> {
    let elements = collection.and_then(|collection| collection.elements());
    let elements = elements.and_then(|all| if all.len() > MAX_INSTANCES { Err(too_many()) } else { Ok(all) });
    elements.unwrap_or_else(|stop| vec![(stop.clone().into(), Value::any_more(&stop.reason()))])
}

/// The kind of the blocks that a nested block stands for.
fn kind_of(block: &Block) -> &Str {
    if block.kind == "dynamic" { block.labels.first().unwrap_or(&block.kind) } else { &block.kind }
}

impl<'a> Evaluator<'a> {
    /// The resource or module call at `address`: an object, or a list or a map of them.
    pub(crate) fn instances_of(&mut self, instance: usize, address: &str) -> Value {
        self.memoised(instance, address, |this| {
            let definitions = this.module_of(instance).find(address);
            let first = definitions.first().ok_or_else(|| Stop::unknown(address, "it is not defined"))?;
            first.body().ok_or_else(|| first.why_unreadable())?;
            let scope = Scope::new(instance, Some(&first.file.source));
            let mut meta = |name| {
                written(definitions, name)
                    .map(|(block, own)| this.evaluate(&own.value, &scope.in_file(&block.file.source)))
            };
            if let Some(count) = meta("count") {
                return Ok(this.counted(definitions, count, &scope));
            }
            let Some(collection) = meta("for_each") else { return Ok(this.if_enabled(definitions, scope)) };
            let mut members = Members::new();
            for (key, value) in rounds(collection) {
                let object = this.new_object(definitions, scope.with("each", key_and_value(&key, &value)));
                members.insert(key.text_or_hole()?.raw().into(), object.doubted(value.doubt.as_ref()).into());
            }
            Ok(members.into())
        })
    }

    /// OpenTofu makes no instance of a block with `lifecycle { enabled = false }`.
    fn if_enabled(&mut self, definitions: &'a [Definition<'a>], scope: Scope) -> Value {
        let switch = definitions.iter().rev().find_map(|definition| {
            let lifecycle = definition.body()?.blocks.iter().find(|block| block.kind == "lifecycle")?;
            Some((&lifecycle.body.get("enabled")?.value, scope.in_file(&definition.file.source)))
        });
        match switch.map_or(Ok(true), |(switch, scope)| self.condition(switch, &scope)) {
            Ok(false) => Value::null(),
            is_on => self.new_object(definitions, scope).doubted(is_on.err().map(Stop::reason).as_ref()),
        }
    }

    fn counted(&mut self, definitions: &'a [Definition<'a>], count: Attempt, scope: &Scope) -> Value {
        let count = count.and_then(|count| {
            usize::try_from(count.integer()?).ok().filter(|count| *count <= MAX_INSTANCES).ok_or_else(too_many)
        });
        let mut object = |index: Value| {
            self.new_object(definitions, scope.with("count", Members::from([("index".into(), index.into())]).into()))
        };
        match count {
            Ok(count) => (0..count).map(|index| object(index.into())).collect(),
            // Nearly every count is one or none.
            Err(stop) => [object(0.into()).doubted(Some(&stop.reason()))].into_iter().collect(),
        }
    }

    /// An instance of a block of which there are none, to check what is written in it.
    pub(crate) fn dormant(&mut self, instance: usize, address: &str) -> Value {
        let definitions = self.module_of(instance).find(address);
        let unknown = Value::from(Stop::unknown(address, "it has no instance"));
        let scope = Scope::new(instance, definitions.first().map(|first| &first.file.source));
        self.new_object(definitions, scope.with("each", unknown.clone()).with("count", unknown))
    }

    fn new_object(&mut self, definitions: &'a [Definition<'a>], scope: Scope) -> Value {
        if let Err(stop) = self.spend(20) {
            return stop.into();
        }
        self.objects.push(Object { definitions, scope, callee: None, arguments: HashMap::default(), inputs: None });
        Value::from(Kind::Object(self.objects.len() - 1)).at(definitions.first().map(|first| first.head()))
    }

    /// An attribute as it is written, or the list of the nested blocks of that name.
    pub(super) fn argument(&mut self, object: usize, name: &str) -> Option<Value> {
        if let Some(inputs) = &self.objects[object].inputs {
            return inputs.get(name).map_or_else(|stop| Some(stop.into()), Option::<&_>::cloned);
        } else if let Some(known) = self.objects[object].arguments.get(name) {
            return Some(known.clone());
        }
        let (definitions, scope) = (self.objects[object].definitions, self.objects[object].scope.clone());
        let value = definitions
            .iter()
            .rev()
            .find_map(|definition| self.member(definition.body()?, name, &scope.in_file(&definition.file.source)))?;
        self.objects[object].arguments.insert(name.into(), value.clone());
        Some(value)
    }

    /// The arguments whose text passes `is_wanted`.
    pub(super) fn arguments(&mut self, object: usize, is_wanted: impl Fn(&str) -> bool) -> Value {
        if let Some(inputs) = &self.objects[object].inputs {
            let mut members = inputs.members().cloned().unwrap_or_default();
            members.retain(|name, member| is_wanted(name) || is_wanted(encode::json(&member.value).raw()));
            return members.into();
        }
        let definition = self.objects[object].definitions[0];
        let attributes = definition.body().into_iter().flat_map(|body| &body.attributes);
        let wanted =
            attributes.filter(|own| is_wanted(&definition.file.source.text()[own.key.to(own.value.span).range()]));
        let members = wanted.filter_map(|own| Some((own.name.clone(), self.argument(object, &own.name)?.into())));
        members.collect::<Members>().into()
    }

    /// An object with the attributes of `body`, and a list for each kind of its blocks.
    pub(crate) fn body(&mut self, body: &Body, scope: &Scope) -> Value {
        let attributes = body.attributes.iter().map(|own| (&own.name, scope.place(own.key)));
        let names: BTreeMap<_, _> = body.blocks.iter().map(|block| (kind_of(block), None)).chain(attributes).collect();
        let members = names
            .into_iter()
            .filter_map(|(name, key)| Some((name.clone(), Member { key, value: self.member(body, name, scope)? })));
        members.collect::<Members>().into()
    }

    /// In JSON, plain blocks look like an attribute, and may have dynamic ones beside them.
    fn member(&mut self, body: &Body, name: &str, scope: &Scope) -> Option<Value> {
        let attribute = body.get(name).map(|own| self.part(&own.value, scope).unwrap_or_else(Value::from));
        match (attribute, self.nested(body, name, scope)) {
            (Some(plain), Some(dynamic)) => Some(functions::all(&[plain, dynamic]).into_iter().collect()),
            (attribute, blocks) => attribute.or(blocks),
        }
    }

    fn nested(&mut self, body: &Body, kind: &str, scope: &Scope) -> Option<Value> {
        let blocks: Vec<_> = body.blocks.iter().filter(|block| kind_of(block) == kind).collect();
        let (place, mut values) = (scope.place(blocks.first()?.head), Vec::new());
        for block in blocks {
            let mut add = |this: &mut Self, body, scope: &Scope, doubt: Option<&Doubt>| {
                let value = this.deeper(|this| Ok(this.body(body, scope))).unwrap_or_else(Value::from);
                values.push(value.doubted(doubt).at(scope.place(block.head)));
            };
            let content = block.body.blocks.iter().find(|inner| inner.kind == "content");
            let (true, Some(for_each), Some(content)) = (block.kind == "dynamic", block.body.get("for_each"), content)
            else {
                add(self, &block.body, scope, None);
                continue;
            };
            let iterator = block.body.get("iterator").and_then(|iterator| iterator.value.as_str()).unwrap_or(kind);
            for (key, value) in rounds(self.evaluate(&for_each.value, scope)) {
                add(self, &content.body, &scope.with(iterator, key_and_value(&key, &value)), value.doubt.as_ref());
            }
        }
        Some(values.into_iter().collect::<Value>().at(place))
    }

    /// The instance of the module that `object` calls.
    pub(crate) fn callee(&mut self, object: usize) -> Attempt<usize> {
        if let Some(known) = self.objects[object].callee {
            return Ok(known);
        }
        let call = self.objects[object].definitions[0];
        let module = self
            .library
            .callee(call)
            .ok_or_else(|| Stop::unknown(&call.address(), "its source is not in the workspace"))?;
        if self.instances.len() >= MAX_INSTANCES {
            return Err(too_many());
        }
        self.instances.push(Instance { module, inputs: Inputs::Call(object), memo: HashMap::default() });
        Ok(*self.objects[object].callee.insert(self.instances.len() - 1))
    }

    /// An attribute as other expressions see it: an output, what the table says, or an argument of a resource.
    pub(super) fn exported(&mut self, object: usize, name: &str) -> Attempt {
        let definition = self.objects[object].definitions[0];
        if let Some(export) =
            TableRow::of(definition).and_then(|row| row.section("exports").find(|export| export.name == name))
        {
            return self.evaluate(&export.value, &self.table_scope(object));
        }
        let address = format!("{}.{name}", definition.address());
        if !definition.is_call() {
            let written = self.argument(object, name).filter(|value| !value.is_null());
            return written.ok_or_else(|| Stop::unknown(&address, "it is known only once applied"));
        } else if self.library.lacks_callee(definition) {
            return Err(Stop::unknown(&address, "its module is not read"));
        }
        let (callee, output) = (self.callee(object)?, format!("output.{name}"));
        Ok(self.memoised(callee, &output, |this| {
            let sensitive = written(this.module_of(callee).find(&output), "sensitive");
            if sensitive.is_some_and(|(_, setting)| matches!(setting.value.form, Form::Bool(true))) {
                return Err(Stop::sensitive(&address));
            }
            let (block, value) = written(this.module_of(callee).find(&output), "value")
                .ok_or_else(|| Stop::unknown(&address, "it is not defined"))?;
            this.part(&value.value, &Scope::new(callee, Some(&block.file.source)))
        }))
    }

    /// Where a row of the table is evaluated for `object`.
    pub(crate) fn table_scope(&self, object: usize) -> Scope {
        let Object { definitions, scope, .. } = &self.objects[object];
        let [_, label] = definitions[0].kind_and_name();
        let label = Value::from(label).at(Some(definitions[0].head()));
        Scope::new(scope.instance, None).with("self", Kind::Object(object).into()).with("label", label)
    }
}

/// The attribute that counts, with its block.
fn written<'a>(definitions: &[Definition<'a>], name: &str) -> Option<(Definition<'a>, &'a Attribute)> {
    definitions.iter().rev().find_map(|definition| Some((*definition, definition.body()?.get(name)?)))
}
