//! The values of a program's literals. What is no literal and no constant is unknown.

use foldhash::HashSet;

use super::Program;
use super::constants::Constants;
use super::parse::{Expr, Form};
use crate::source::{Location, Source, Span};
use crate::syntax::yaml::{Member, Type, Yaml};

/// How many expressions are evaluated for one file. Constants that repeat each other would multiply without end.
const MAX_STEPS: usize = 500_000;
/// How deep the evaluation may go, through constants too.
const MAX_DEPTH: usize = 100;
/// The members of the enums of effects and operators, in any library.
const ENUM_MEMBERS: [&str; 5] = ["NoSchedule", "PreferNoSchedule", "NoExecute", "Exists", "Equal"];

/// A list, a map or a string of several lines that is no part of another.
pub(crate) struct Literal<'p> {
    pub value: Yaml,
    /// The variable, the key or the function that it is given to.
    pub name: &'p str,
    /// What is called with it, as in `new eks.NodeGroup(this, "gpu", {…})`, and the first string among the arguments.
    pub call: Option<(&'p str, Option<Yaml>)>,
    /// Where expressions are put into it, if it is a string.
    pub holes: Vec<Span>,
}

/// `None` if the program is past the limit.
pub(crate) fn literals<'p>(program: &'p Program, source: &'p Source) -> Option<Vec<Literal<'p>>> {
    let constants = Constants::of(&program.0, source.text());
    let (variables, evaluated, found, steps, depth) = Default::default();
    let mut reader = Reader { source, constants, variables, evaluated, found, steps, depth, is_in_constant: false };
    reader.search(&program.0, "");
    (reader.steps < MAX_STEPS).then_some(reader.found)
}

/// `toleration_seconds` to `tolerationSeconds`, and `NodegroupName` to `nodegroupName`.
pub(crate) fn camel_case(name: &str) -> String {
    let mut result = String::new();
    for (at, word) in name.split('_').filter(|word| !word.is_empty()).enumerate() {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        result.extend([if at == 0 { first.to_lowercase() } else { first.to_uppercase() }, rest.into()]);
    }
    result
}

struct Reader<'p> {
    source: &'p Source,
    constants: Constants<'p>,
    /// Those of the loops that are being evaluated.
    variables: Vec<(&'p str, Yaml)>,
    /// The expressions that are a part of a literal.
    evaluated: HashSet<Span>,
    found: Vec<Literal<'p>>,
    steps: usize,
    depth: usize,
    is_in_constant: bool,
}

impl<'p> Reader<'p> {
    fn text(&self, expr: &Expr) -> &'p str {
        &self.source.text()[expr.span.range()]
    }

    fn search(&mut self, expr: &'p Expr, name: &'p str) {
        if expr.form == Form::String && self.text(expr).contains('\n') {
            let holes = expr.parts.iter().map(|hole| hole.span).collect();
            let value = Yaml::string("").placed(Some(&self.source.at(self.content(expr))));
            self.found.push(Literal { value, name, call: None, holes });
        } else if !self.evaluated.contains(&expr.span) {
            let (value, call) = match expr.form {
                Form::List | Form::Map | Form::Sum | Form::Comprehension => (self.value(expr), None),
                Form::Call => self.arguments(expr),
                _ => Default::default(),
            };
            // A loop of Bicep makes a resource of each item.
            let values = if call.is_some() && value.ty() == Type::List { value.items().to_vec() } else { vec![value] };
            for value in values.into_iter().filter(|value| value.children().next().is_some()) {
                let value = if self.constants.is_changed(name) { opened(value) } else { value };
                self.found.push(Literal { value, name, call: call.clone(), holes: Vec::new() });
            }
        }
        let is_named = matches!(expr.form, Form::Entry | Form::Addition | Form::Binding | Form::Change | Form::Call);
        let first = expr.parts.first().filter(|first| is_named || expr.form == Form::Scope && first.parts.is_empty());
        let mut inner = first.map_or(name, |first| self.text(first));
        // As in `JsonPatch.add("/spec/tolerations", […])`.
        if let (Form::Call, [_, .., path, _]) = (expr.form, &expr.parts[..])
            && path.form == Form::String
            && ["tolerations", "taints"]
                .iter()
                .any(|list| self.text(path).trim_end_matches(['"', '\'', '/', '-']).ends_with(list))
        {
            inner = self.text(path);
        }
        for part in &expr.parts {
            self.search(part, inner);
        }
    }

    /// The keyword arguments of a call, or else the first map among the others.
    fn arguments(&mut self, call: &'p Expr) -> (Yaml, Option<(&'p str, Option<Yaml>)>) {
        let [callee, arguments @ ..] = &call.parts[..] else { return Default::default() };
        let is_resource = callee.form == Form::String;
        let (mut properties, mut id) = (self.keywords(call), None);
        for argument in
            arguments.iter().filter(|argument| argument.form != Form::Entry && argument.form != Form::Spread)
        {
            let may_be_map = matches!(argument.form, Form::Map | Form::Name | Form::Sum) || is_resource;
            if id.is_none() && (argument.form == Form::String || is_resource) {
                id = Some(self.value(argument));
            } else if self.is_bundle_of_arguments(argument) {
                properties = self.value(argument);
            } else if properties.members().is_empty() && may_be_map {
                properties = Some(self.value(argument))
                    .filter(|value| value.ty() == Type::Map || is_resource)
                    .unwrap_or_default();
            }
        }
        let callee = if is_resource { &self.source.text()[self.content(callee).range()] } else { self.text(callee) };
        (properties, Some((callee, id)))
    }

    /// Pulumi takes the arguments of a resource as one object too: `Release("logs", ReleaseArgs(chart=…))`.
    fn is_bundle_of_arguments(&self, argument: &Expr) -> bool {
        let callee = argument.parts.first().filter(|_| argument.form == Form::Call);
        callee.is_some_and(|callee| {
            ["ReleaseArgs", "ChartArgs", "ChartOpts", "GroupArgs", "PoolArgs", "InitArgs"]
                .iter()
                .any(|end| self.text(callee).ends_with(end))
        })
    }

    fn keywords(&mut self, call: &'p Expr) -> Yaml {
        if call.parts.iter().all(|argument| argument.form != Form::Entry) {
            return Yaml::default();
        }
        let mut map = self.map(call.parts[1..].iter().filter(|part| matches!(part.form, Form::Entry | Form::Spread)));
        for member in map.members_mut().iter_mut().filter(|member| member.name.contains('_')) {
            member.name = camel_case(&member.name).into();
        }
        map.placed(Some(&self.source.at(call.span)))
    }

    fn unknown(&self, expr: &Expr) -> Yaml {
        let is_name = self.text(expr).len() < 60
            && self.text(expr).chars().all(|letter| letter.is_alphanumeric() || "._".contains(letter));
        let what = if is_name { self.text(expr) } else { "an expression" };
        Yaml::string(&format!("${{{what}}}")).placed(Some(&self.source.at(expr.span)))
    }

    fn value(&mut self, expr: &'p Expr) -> Yaml {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        let value = if self.steps < MAX_STEPS && self.depth < MAX_DEPTH { self.known(expr) } else { None };
        self.depth -= 1;
        if !self.is_in_constant && value.is_some() {
            self.evaluated.insert(expr.span);
        }
        value.unwrap_or_else(|| self.unknown(expr))
    }

    fn known(&mut self, expr: &'p Expr) -> Option<Yaml> {
        let place = self.source.at(expr.span);
        Some(match (expr.form, &expr.parts[..]) {
            (Form::String, _) => Yaml::string(&self.string(expr)?).placed(Some(&place)),
            (Form::Word, _) if matches!(self.text(expr), "None" | "undefined") => Yaml::default(),
            (Form::Word, _) => Yaml::plain(self.text(expr)).placed(Some(&place)),
            (Form::Name, _) => self.constant(expr)?,
            (Form::List, items) => {
                let mut list = Vec::new();
                for item in items {
                    match (item.form, item.parts.first()) {
                        (Form::Spread, Some(inner)) => list.extend(items_of(self.value(inner))),
                        _ => list.push(self.value(item)),
                    }
                }
                Yaml::from_iter(list).placed(Some(&place))
            }
            (Form::Map, entries) => {
                let mut map = self.map(entries.iter());
                // Jsonnet prints no hidden field, so it is no field of a taint or a toleration.
                if map.get("effect").or(map.get("operator")).is_some() {
                    let after = |key: &Location| self.source.text()[key.span.end as usize..].trim_start();
                    let is_hidden = |key: &Location| after(key).starts_with("::") && !after(key).starts_with(":::");
                    map.members_mut().retain(|member| !member.key.as_ref().is_some_and(is_hidden));
                }
                // It is laid over another, of which nothing is known here.
                if entries.iter().any(|entry| entry.form == Form::Addition) {
                    map.member_mut(OVERLAY).value = Yaml::plain("true");
                }
                map.placed(Some(&place))
            }
            (Form::Index, [holder, key]) => self.index(holder, key)?,
            (Form::Sum, [left, right]) => sum(self.value(left), self.value(right))?,
            (Form::Comprehension, [item, name, over]) => self.each(item, name, over)?,
            (Form::Call, [callee, arguments @ ..]) => self.call(expr, callee, arguments)?,
            // Jsonnet's `local a = …; body`.
            (Form::Scope, [bindings @ .., body]) if self.text(expr).starts_with("local") && !bindings.is_empty() => {
                self.value(body)
            }
            _ => return None,
        })
    }

    /// What stands between the quotes.
    fn content(&self, string: &Expr) -> Span {
        let written = self.text(string).trim_start_matches(|first: char| first.is_ascii_alphabetic());
        let quote = ["\"\"\"", "'''", "|||"].into_iter().find(|quote| written.starts_with(quote)).map_or(1, str::len);
        Span::of(written.get(quote..written.len().saturating_sub(quote)).unwrap_or(written), self.source.text())
    }

    /// `None` if it has an escape, which no key, value or effect has.
    fn string(&mut self, string: &'p Expr) -> Option<String> {
        let (content, whole) = (self.content(string), self.source.text());
        let (mut text, mut done) = (String::new(), content.start as usize);
        for hole in &string.parts {
            let value = self.value(hole.parts.first()?);
            text.extend([
                whole.get(done..hole.span.start as usize)?,
                if value.text().is_empty() { "${…}" } else { value.text() },
            ]);
            done = hole.span.end as usize;
        }
        text += whole.get(done..content.end as usize)?;
        (!text.contains('\\') && text.len() < 10_000).then_some(text)
    }

    fn constant(&mut self, name: &'p Expr) -> Option<Yaml> {
        if let Some((_, value)) = self.variables.iter().rev().find(|(own, _)| *own == self.text(name)) {
            self.steps += size_of(value);
            return Some(value.clone());
        }
        let definition = self.constants.value(self.text(name), name.span)?;
        let outer = (std::mem::replace(&mut self.is_in_constant, true), std::mem::take(&mut self.variables));
        let value = self.value(definition);
        (self.is_in_constant, self.variables) = outer;
        match self.constants.is_changed(self.text(name)) {
            true => matches!(value.ty(), Type::List | Type::Map).then(|| opened(value)),
            false => Some(value),
        }
    }

    fn map(&mut self, entries: impl Iterator<Item = &'p Expr>) -> Yaml {
        let mut map = Yaml::fields([]);
        for entry in entries {
            match (entry.form, &entry.parts[..]) {
                (Form::Entry | Form::Addition, [key, value]) => {
                    let name = if key.form == Form::Word { Yaml::string(self.text(key)) } else { self.value(key) };
                    let mut value = self.value(value);
                    if entry.form == Form::Addition {
                        value = with_more(value);
                    }
                    self.steps += map.members().len() / 16;
                    *map.member_mut(name.text()) =
                        Member { name: name.text().into(), key: Some(self.source.at(key.span)), value };
                }
                (Form::Spread, [inner]) => match self.value(inner) {
                    other if other.ty() == Type::Map => {
                        other.members().iter().for_each(|member| *map.member_mut(&member.name) = member.clone())
                    }
                    _ => map.open(),
                },
                _ => {}
            }
        }
        map
    }

    fn index(&mut self, holder: &'p Expr, key: &'p Expr) -> Option<Yaml> {
        let outer = std::mem::replace(&mut self.is_in_constant, true);
        let (value, name) = (self.value(holder), self.value(key));
        self.is_in_constant = outer;
        let item = || value.items().get(name.text().parse::<usize>().ok()?);
        value.get(name.text()).or_else(item).cloned().or_else(|| {
            let is_enum = ["effect", "operator"].iter().any(|word| self.text(holder).to_lowercase().ends_with(word));
            let member = ENUM_MEMBERS.iter().find(|member| member.eq_ignore_ascii_case(&name.text().replace('_', "")));
            let member = member.filter(|_| is_enum)?;
            // The enum of the CDK holds the spelling of the EKS API, wherever it is used.
            let is_of_eks = self.text(holder).ends_with("eks.TaintEffect");
            Some(
                Yaml::string(if is_of_eks { name.text() } else { member })
                    .placed(Some(&self.source.at(holder.span.to(key.span)))),
            )
        })
    }

    fn each(&mut self, item: &'p Expr, binding: &'p Expr, over: &'p Expr) -> Option<Yaml> {
        let name = binding.parts.first().filter(|name| name.form == Form::Name).map(|name| self.text(name))?;
        let over = Some(self.value(over)).filter(|over| over.ty() == Type::List)?;
        let mut items = Vec::new();
        for value in over.items() {
            self.variables.push((name, value.clone()));
            items.push(if value.is_only_placeholder() { value.clone() } else { self.value(item) });
            self.variables.pop();
        }
        Some(items.into_iter().collect())
    }

    /// A class that only holds its keyword arguments, `list.map(item => …)`, or Bicep's `union` and `concat`.
    fn call(&mut self, call: &'p Expr, callee: &'p Expr, arguments: &'p [Expr]) -> Option<Yaml> {
        let name = self.text(callee).rsplit('.').next()?;
        match (name, arguments) {
            ("union" | "concat", [left, right]) if callee.form == Form::Name => {
                sum(self.value(left), self.value(right))
            }
            ("map", [Expr { form: Form::Scope, parts, .. }]) if parts.len() == 2 && parts[0].parts.len() == 1 => {
                self.each(&parts[1], parts[0].parts[0].parts.first()?, callee.parts.first()?)
            }
            _ if arguments.iter().any(|argument| !matches!(argument.form, Form::Entry | Form::Spread)) => None,
            _ if name == "dict" || name.starts_with(char::is_uppercase) => {
                Some(self.keywords(call)).filter(|map| map.ty() == Type::Map)
            }
            _ => None,
        }
    }
}

/// The key of a map of Jsonnet that adds to the fields of another. As a placeholder, it leaves the map open.
const OVERLAY: &str = "${overlay}";
/// The item, or the key, that stands for what `key+: value` adds to.
pub(crate) const INHERITED: &str = "${inherited}";

fn size_of(value: &Yaml) -> usize {
    1 + value.children().map(size_of).sum::<usize>()
}

/// What is not known stands for any items.
fn items_of(value: Yaml) -> Vec<Yaml> {
    if value.ty() == Type::List {
        value.items().to_vec()
    } else {
        vec![Yaml::unknown("it is no constant").placed(value.place.as_ref())]
    }
}

fn with_more(mut value: Yaml) -> Yaml {
    match value.ty() {
        Type::List => value.items_mut().insert(0, Yaml::string(INHERITED)),
        Type::Map => value.member_mut(INHERITED).value = Yaml::string(INHERITED),
        _ => return Yaml::unknown("it adds to another value").placed(value.place.as_ref()),
    }
    value
}

/// What a program changes may hold more at any depth.
fn opened(mut value: Yaml) -> Yaml {
    value.visit_mut(&mut |part| match part.ty() {
        Type::List => part.items_mut().push(Yaml::unknown("the program changes it")),
        Type::Map if part.get("effect").or(part.get("operator")).is_none() => part.open(),
        _ => {}
    });
    value
}

fn sum(left: Yaml, mut right: Yaml) -> Option<Yaml> {
    let is_unknown = |value: &Yaml| value.is_only_placeholder();
    Some(match (left.ty(), right.ty()) {
        (Type::Map, Type::Map) => {
            let mut all = left;
            for Member { name, key, mut value } in std::mem::take(right.members_mut()) {
                let adds = value.member(INHERITED).is_some()
                    || value.items().first().is_some_and(|first| first.text() == INHERITED);
                if adds && (all.get(&name).is_some() || !all.is_open()) {
                    match value.ty() {
                        Type::List => _ = value.items_mut().remove(0),
                        _ => value.members_mut().retain(|member| member.name != INHERITED),
                    }
                    if let Some(inherited) = all.get(&name) {
                        value = sum(inherited.clone(), value)?;
                    }
                }
                if name != OVERLAY {
                    *all.member_mut(&name) = Member { name: name.clone(), key, value };
                }
            }
            all.placed(right.place.as_ref())
        }
        (Type::Map, _) | (_, Type::Map) if is_unknown(&left) || is_unknown(&right) => {
            let mut map = if is_unknown(&left) { right } else { left };
            map.open();
            map
        }
        (Type::List, _) | (_, Type::List) => items_of(left).into_iter().chain(items_of(right)).collect(),
        (Type::String, Type::String) if left.text().len() + right.text().len() < 10_000 => {
            Yaml::string(&[left.text(), right.text()].concat()).placed(right.place.as_ref())
        }
        _ => return None,
    })
}
