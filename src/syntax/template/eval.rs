//! Goes through a template. Where a condition is unknown it takes each branch, and keeps what they have in common.

use std::sync::Arc;

use foldhash::HashMap;
use gotmpl::parse::{BranchNode, CommandNode, Expr, ListNode, Node, Number, PipeNode, Pos, SmolStr};

use super::parse::Template;
use super::value::{Attempt, Kind, MAX_BYTES, Value};
use super::{collections, functions, holes};
use crate::source::{Location, Source};
use crate::syntax::text::{Doubt, Text};
use crate::syntax::yaml::{self, Type};

/// For all the templates of one release. A step is one action, or one value that a function goes through.
const MAX_STEPS: usize = 2_000_000;

/// How deep blocks, parentheses and includes may nest between them.
const MAX_DEPTH: usize = 150;

/// What a template can ask of the tool that renders it.
pub(crate) trait Surroundings {
    /// The file that defines the template `name`, or that is called so.
    fn template(&self, _name: &str) -> Option<Arc<Template>> {
        None
    }

    /// For `.Files.Get` and `readFile`.
    fn file(&self, _path: &str) -> Option<Source> {
        None
    }

    /// For `.Capabilities.APIVersions.Has`.
    fn has_api(&self, _name: &str) -> bool {
        false
    }
}

impl Surroundings for () {}

/// A list of tolerations that a template has looked for in the values.
pub(crate) struct ListRead {
    pub path: String,
    /// Set if the values have it.
    pub key: Option<Location>,
    /// How many documents the template had begun.
    pub document: usize,
}

pub(crate) struct Reader<'a> {
    surroundings: &'a dyn Surroundings,
    /// A key that a map lacks is unknown, since the tool would fail or give it. For Helm it is nil.
    pub is_strict: bool,
    /// A whole object under an unknown condition is taken to be there.
    pub assumes_objects: bool,
    pub lists_read: Vec<ListRead>,
    /// Those of the templates that it has been handed itself.
    definitions: HashMap<SmolStr, Arc<Template>>,
    /// The names of the templates that it is within.
    included: Vec<SmolStr>,
    variables: Vec<(SmolStr, Value)>,
    /// Set within a branch that may not be taken, with the number of variables that are older than that.
    doubt: Option<(Doubt, usize)>,
    documents: usize,
    steps: usize,
    depth: usize,
}

/// Where a template is being read.
#[derive(Clone, Copy)]
struct Frame<'f> {
    template: &'f Template,
    dot: &'f Value,
}

#[derive(PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(surroundings: &'a dyn Surroundings) -> Self {
        let (lists_read, definitions, included, variables) = Default::default();
        Self {
            surroundings,
            is_strict: false,
            assumes_objects: false,
            lists_read,
            definitions,
            included,
            variables,
            doubt: None,
            documents: 0,
            steps: MAX_STEPS,
            depth: 0,
        }
    }

    /// For a tool that has no templates or files to offer, and that may be given more values than are known.
    pub(crate) fn strict() -> Self {
        Self { is_strict: true, ..Self::new(&()) }
    }

    /// Set if its work was cut off, to the words of the limit.
    pub(crate) fn passed_limit(&self) -> Option<String> {
        (self.steps == 0).then(|| format!("{MAX_STEPS} steps or {} MiB in a template", MAX_BYTES >> 20))
    }

    /// What `template` prints of `data`. Past the limit, that is one hole.
    pub(crate) fn render(&mut self, template: &Arc<Template>, data: &Value) -> Text {
        self.documents = 0;
        let text = self.whole(template, data);
        if self.steps == 0 { Value::unknown("it is past a limit").printed().into_owned() } else { text }
    }

    fn whole(&mut self, template: &Arc<Template>, data: &Value) -> Text {
        self.definitions
            .extend(template.definitions.iter().map(|definition| (definition.name.clone(), template.clone())));
        self.run(template, &template.root, data)
    }

    fn run(&mut self, template: &Template, body: &ListNode, data: &Value) -> Text {
        let outer = std::mem::replace(&mut self.variables, vec![("$".into(), data.clone())]);
        let older = self.doubt.as_mut().map(|(_, older)| std::mem::take(older));
        let mut out = Text::with_capacity(body.nodes.len().min(200) * 32);
        self.nodes(body, Frame { template, dot: data }, &mut out);
        self.variables = outer;
        self.doubt.iter_mut().zip(older).for_each(|((_, own), older)| *own = older);
        out
    }

    fn include(&mut self, name: &str, data: &Value) -> Attempt {
        let template = self.surroundings.template(name).or_else(|| self.definitions.get(name).cloned());
        let template = template.ok_or_else(|| format!("the template {name} is not at hand"))?;
        let definition = template.definitions.iter().rfind(|definition| definition.name == name);
        // Where conditions are unknown, nothing ends a recursion.
        if let Some((reason, _)) = self.doubt.as_ref().filter(|_| self.included.iter().any(|own| own == name)) {
            return Err(reason.clone());
        }
        self.included.push(name.into());
        let text = self.run(&template, definition.map_or(&template.root, |definition| &definition.body), data);
        self.included.pop();
        Ok(text.into())
    }

    fn nodes(&mut self, list: &ListNode, frame: Frame, out: &mut Text) -> Flow {
        let (known, mut flow) = (self.variables.len(), Flow::Next);
        self.depth += 1;
        for node in &list.nodes {
            let is_past_limit = self.depth > MAX_DEPTH || out.raw().len() > MAX_BYTES;
            self.steps = if is_past_limit { 0 } else { self.steps.saturating_sub(1) };
            flow = if self.steps == 0 { Flow::Break } else { self.node(node, frame, out) };
            if flow != Flow::Next {
                break;
            }
        }
        self.depth -= 1;
        self.variables.truncate(known);
        flow
    }

    fn node(&mut self, node: &Node, frame: Frame, out: &mut Text) -> Flow {
        match node {
            Node::Text(literal) => {
                let (text, start) = (&frame.template.text, literal.pos.offset);
                let rest = text.raw().get(start..).unwrap_or_default();
                let starts_with_it = |rest: &&str| rest.starts_with(&*literal.text);
                match Some(rest).filter(starts_with_it).or_else(|| Some(rest.trim_start()).filter(starts_with_it)) {
                    Some(own) => out.append_part(text, &own[..literal.text.len()]),
                    None => out.push(&literal.text, None),
                }
                self.documents += usize::from(yaml::has_dashes(&literal.text) && out.raw().trim().len() > "---".len());
            }
            Node::Action(action) => {
                let value = self.pipeline(&action.pipe, frame);
                if action.pipe.decl.is_empty() {
                    print(&value, action.pos, frame, out);
                }
            }
            Node::Template(call) => {
                let data = call.pipe.as_ref().map(|pipe| self.pipeline(pipe, frame)).unwrap_or_default();
                print(&self.include(&call.name, &data).unwrap_or_else(Value::unknown), call.pos, frame, out);
            }
            Node::If(branch) => return self.choose(branch, false, frame, out),
            Node::With(branch) => return self.choose(branch, true, frame, out),
            Node::Range(branch) => self.repeat(branch, frame, out),
            Node::List(list) => return self.nodes(list, frame, out),
            Node::Break(_) => return Flow::Break,
            Node::Continue(_) => return Flow::Continue,
            Node::Define(_) => {}
        }
        Flow::Next
    }

    fn choose(&mut self, branch: &BranchNode, moves_dot: bool, frame: Frame, out: &mut Text) -> Flow {
        let known = self.variables.len();
        let value = self.pipeline(&branch.pipe, frame);
        let inner = if moves_dot { Frame { dot: &value, ..frame } } else { frame };
        let flow = match (value.is_true(), &branch.else_body) {
            (Ok(true), _) => self.nodes(&branch.body, inner, out),
            (Ok(false), Some(otherwise)) => self.nodes(otherwise, frame, out),
            (Ok(false), None) => Flow::Next,
            (Err(reason), otherwise) => {
                let then = self.perhaps(&branch.body, inner, &reason);
                let otherwise = otherwise.as_ref().map(|body| self.perhaps(body, frame, &reason)).unwrap_or_default();
                holes::either([then, otherwise], &reason, self.assumes_objects, out);
                Flow::Next
            }
        };
        self.variables.truncate(known);
        flow
    }

    /// A branch that may not be taken. What it assigns to is unknown afterwards.
    fn perhaps(&mut self, body: &ListNode, frame: Frame, reason: &Doubt) -> Text {
        let (outer, mut out) = (self.doubt.replace((reason.clone(), self.variables.len())), Text::default());
        self.nodes(body, frame, &mut out);
        self.doubt = outer;
        out
    }

    fn repeat(&mut self, branch: &BranchNode, frame: Frame, out: &mut Text) {
        let collection = self.commands(&branch.pipe, frame).unwrap_or_else(Value::unknown);
        // One that has a doubt stands for any number of rounds.
        let rounds: Vec<(Value, Value, Option<Doubt>)> = match &collection.kind {
            Kind::List(items) => items
                .iter()
                .zip(0..)
                .map(|(item, at): (_, i64)| (at.into(), item.clone(), item.known().err()))
                .collect(),
            Kind::Integer(count) => (0..*count).take(self.steps).map(|at| (at.into(), at.into(), None)).collect(),
            Kind::Map(map) => {
                let round = |(name, entry): (&crate::kube::Str, &super::value::Entry)| match map
                    .doubt()
                    .filter(|_| name.starts_with('$') || !name.is_ascii())
                {
                    Some(reason) => (Value::unknown(reason.clone()), entry.value.clone(), Some(reason)),
                    None => (Text::new(name, entry.key.as_ref()).into(), entry.value.clone(), None),
                };
                map.entries().borrow().iter().map(round).collect()
            }
            Kind::Unknown(reason) => vec![(collection.clone(), collection.clone(), Some(reason.clone()))],
            _ => Vec::new(),
        };
        if let Some(otherwise) = branch.else_body.as_ref().filter(|_| rounds.is_empty()) {
            self.nodes(otherwise, frame, out);
        }
        let known = self.variables.len();
        for (key, value, doubt) in rounds {
            self.steps = self.steps.saturating_sub(1);
            self.variables.extend(branch.pipe.decl.iter().rev().cloned().zip([value.clone(), key]));
            let frame = Frame { dot: &value, ..frame };
            let flow = match doubt {
                Some(reason) => {
                    holes::either(
                        [self.perhaps(&branch.body, frame, &reason), Text::default()],
                        &reason,
                        self.assumes_objects,
                        out,
                    );
                    Flow::Next
                }
                None => self.nodes(&branch.body, frame, out),
            };
            self.variables.truncate(known);
            if flow == Flow::Break || self.steps == 0 {
                break;
            }
        }
    }

    /// Its value, which it also declares or assigns.
    fn pipeline(&mut self, pipe: &PipeNode, frame: Frame) -> Value {
        let value = self.commands(pipe, frame).unwrap_or_else(Value::unknown);
        if let Some(name) = pipe.decl.first() {
            match self.variables.iter().rposition(|(own, _)| own == name).filter(|_| pipe.is_assign) {
                Some(at) => {
                    let doubt = self.doubt.as_ref().filter(|(_, older)| at < *older);
                    self.variables[at].1 =
                        doubt.map_or_else(|| value.clone(), |(reason, _)| Value::unknown(reason.clone()));
                }
                None => self.variables.push((name.clone(), value.clone())),
            }
        }
        value
    }

    fn commands(&mut self, pipe: &PipeNode, frame: Frame) -> Attempt {
        // A checksum often takes in whole files, and nothing that matters here can be told from it.
        let is_digest = |command: &CommandNode| matches!(command.args.first(), Some(Expr::Identifier(_, name)) if name.ends_with("sum") || name == "b64enc");
        if pipe.commands.iter().any(is_digest) {
            return Err("it is a checksum or is encoded".into());
        }
        let mut value = None;
        for command in &pipe.commands {
            value = Some(self.command(command, value, frame).unwrap_or_else(Value::unknown));
        }
        value.ok_or_else(|| "a template writes it".into())
    }

    /// `piped` is what the command before it has given.
    fn command(&mut self, command: &CommandNode, piped: Option<Value>, frame: Frame) -> Attempt {
        let Some((first, written)) = command.args.split_first() else { return Ok(Value::default()) };
        let name = match first {
            Expr::Identifier(_, name) if name == "and" || name == "or" => {
                return self.logic(name == "or", written, piped, frame);
            }
            Expr::Identifier(_, name) => name,
            Expr::Field(_, names) | Expr::Variable(_, _, names) if !written.is_empty() || piped.is_some() => {
                names.last().ok_or("a value is called")?
            }
            _ => return self.operand(first, frame),
        };
        let arguments: Vec<_> =
            written.iter().map(|own| self.operand(own, frame).unwrap_or_else(Value::unknown)).chain(piped).collect();
        let size: usize =
            arguments.iter().map(|own| if let Kind::Text(text) = &own.kind { text.raw().len() } else { 0 }).sum();
        self.steps = self.steps.saturating_sub(1 + size / 64);
        self.call(name, &arguments)
    }

    /// `and` and `or` stop at the first operand that decides. One that does so after an unknown one still says which
    /// way a condition goes.
    fn logic(&mut self, decisive: bool, written: &[Expr], piped: Option<Value>, frame: Frame) -> Attempt {
        let (mut last, mut doubt) = (Value::default(), None);
        for value in written.iter().map(|own| self.operand(own, frame).unwrap_or_else(Value::unknown)).chain(piped) {
            match value.is_true() {
                Ok(is_so)
                    if is_so == decisive && (doubt.is_none() || !decisive || matches!(value.kind, Kind::Bool(_))) =>
                {
                    return Ok(value);
                }
                Ok(is_so) if is_so == decisive => break,
                Ok(_) => last = value,
                Err(reason) => doubt = Some(reason),
            }
        }
        doubt.map_or(Ok(last), Err)
    }

    fn operand(&mut self, operand: &Expr, frame: Frame) -> Attempt {
        let (start, names) = match operand {
            Expr::Dot(_) => return Ok(frame.dot.clone()),
            Expr::Nil(_) => return Ok(Value::default()),
            Expr::Bool(_, is_so) => return Ok((*is_so).into()),
            Expr::Number(_, Number::Int(number)) => return Ok((*number).into()),
            Expr::Number(_, Number::Uint(number)) => return Ok(Kind::Float(*number as f64).into()),
            Expr::Number(_, Number::Float(number)) => return Ok(Kind::Float(*number).into()),
            Expr::String(position, string) => return Ok(literal(string, *position, frame.template).into()),
            Expr::Identifier(_, name) => return self.call(name, &[]),
            Expr::Pipe(_, pipe) => {
                self.depth += 1;
                let value = if self.depth > MAX_DEPTH {
                    Value::unknown("it is past a limit")
                } else {
                    self.pipeline(pipe, frame)
                };
                self.depth -= 1;
                return Ok(value);
            }
            Expr::Field(_, names) => (frame.dot.clone(), names),
            Expr::Chain(_, start, names) => (self.operand(start, frame)?, names),
            Expr::Variable(_, name, names) => (
                self.variables.iter().rfind(|(own, _)| own == name).ok_or("a variable is not declared")?.1.clone(),
                names,
            ),
        };
        names.iter().try_fold(start, |map, name| match self.member(&map, name)? {
            None if self.is_strict => Err(format!("{name} has no value").into()),
            value => Ok(value.unwrap_or_default()),
        })
    }

    /// `None` if `map` surely has no such key.
    fn member(&mut self, map: &Value, name: &str) -> Attempt<Option<Value>> {
        let map = map.map()?;
        if let Some(above) = map.path.as_ref().filter(|_| name.ends_with("olerations")) {
            let key = map.entries().borrow().get(name).and_then(|entry| entry.key.clone());
            self.lists_read.push(ListRead { path: format!("{above}{name}"), key, document: self.documents });
        }
        Ok(map.get(name))
    }

    /// What stands at the end of `keys`.
    fn follow<'k>(&mut self, start: &Value, mut keys: impl Iterator<Item = &'k str>) -> Attempt<Option<Value>> {
        keys.try_fold(Some(start.clone()), |map, key| map.map_or(Ok(None), |map| self.member(&map, key)))
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Attempt {
        // Each function of Sprig has a twin that fails where it would give nothing.
        let twin =
            name.strip_prefix("must").map(|rest| rest[..rest.len().min(1)].to_lowercase() + &rest[rest.len().min(1)..]);
        match (twin.as_deref().unwrap_or(name), arguments) {
            ("include", [name, data]) => self.include(&name.string()?, data),
            ("tpl", [text, _]) if !text.printed().raw().contains("{{") => Ok(text.clone()),
            ("tpl", [text, data]) => {
                self.steps = self.steps.saturating_sub(text.printed().raw().len() / 4);
                Ok(self.whole(&Arc::new(Template::of(text.printed().into_owned())), data).into())
            }
            ("index", [start, keys @ ..]) => keys.iter().try_fold(start.clone(), |outer, key| match outer.kind {
                Kind::List(_) => collections::item(&outer, key),
                _ => Ok(self.member(&outer, &key.string()?)?.unwrap_or_default()),
            }),
            // Helmfile has the map last, and takes a path.
            ("get" | "getOrNil", [path @ Value { kind: Kind::Text(_), .. }, fallback @ .., map]) => Ok(self
                .follow(map, path.string()?.split('.'))?
                .or_else(|| fallback.first().cloned())
                .unwrap_or_default()),
            ("get", [map, key]) => Ok(self.member(map, &key.string()?)?.unwrap_or_else(|| "".into())),
            ("dig", [keys @ .., fallback, map]) => {
                let keys = keys.iter().map(Value::string).collect::<Attempt<Vec<_>>>()?;
                Ok(self.follow(map, keys.iter().map(|key| key.as_str()))?.unwrap_or_else(|| fallback.clone()))
            }
            ("set", [map, key, value]) => {
                let value =
                    self.doubt.as_ref().map_or_else(|| value.clone(), |(reason, _)| Value::unknown(reason.clone()));
                map.map()?.set(key.printed().raw(), value);
                Ok(map.clone())
            }
            ("Get" | "readFile", [path]) => {
                let file = self.surroundings.file(&path.string()?).filter(|file| file.text().len() <= MAX_BYTES);
                Ok(Text::of_file(&file.ok_or("a file is not at hand")?).into())
            }
            ("Has", [api]) => Ok(self.surroundings.has_api(&api.string()?).into()),
            // Whether the chart takes its values is for Helm to say.
            ("fail", _) => Ok("".into()),
            (name, _) => functions::call(name, arguments, &mut self.steps),
        }
    }
}

/// A string in an action, at its place if it stands there as it is.
fn literal(string: &str, position: Pos, template: &Template) -> Text {
    let written = template.text.raw().get(position.offset + 1..).and_then(|rest| rest.get(..string.len()));
    written
        .filter(|written| *written == string)
        .map_or_else(|| Text::new(string, None), |written| template.text.slice(written))
}

fn print(value: &Value, position: Pos, frame: Frame, out: &mut Text) {
    let text = value.printed();
    // If YAML reads it as no string, the quotes are missing here, and not where it comes from.
    let lacks_quotes = || text.raw().len() < 30 && !matches!(Type::of_plain(text.raw()), Type::String | Type::Null);
    if !text.raw().is_empty() && (!text.has_place(text.raw()) || lacks_quotes()) {
        out.push(text.raw(), frame.template.text.locate(frame.template.action_at(position)).as_ref());
    } else {
        out.append(&text);
    }
}
