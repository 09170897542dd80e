//! Expressions.

use crate::syntax::text;
use std::collections::BTreeMap;

use super::Evaluator;
use crate::build::terraform::scope::Scope;
use crate::build::terraform::value::{Attempt, Kind, MAX_VALUES, Member, Members, Stop, Value};
use crate::build::terraform::{compare, convert};
use crate::kube::Str;
use crate::syntax::hcl::{Expr, For, Form, Operator, Step};

impl Evaluator<'_> {
    pub(crate) fn evaluate(&mut self, expr: &Expr, scope: &Scope) -> Attempt {
        let value = self.deeper(|this| this.form(&expr.form, scope))?;
        // A string that is written out is pointed at with its quotes.
        let is_literal = matches!(expr.form, Form::Template(_)) && expr.as_str().is_some();
        Ok(if is_literal { value.at(scope.place(expr.span)) } else { value.or_at(scope.place(expr.span)) })
    }

    /// A part of something larger, which may be of use even if this part is not known.
    pub(crate) fn part(&mut self, expr: &Expr, scope: &Scope) -> Attempt {
        match self.evaluate(expr, scope) {
            Err(Stop::Error(cause)) if scope.is_trying => Err(Stop::Error(cause)),
            result => Ok(result.unwrap_or_else(|stop| Value::from(stop).or_at(scope.place(expr.span)))),
        }
    }

    fn form(&mut self, form: &Form, scope: &Scope) -> Attempt {
        match form {
            Form::Null => Ok(Value::null()),
            Form::Bool(value) => Ok((*value).into()),
            Form::Number(number) => Ok(Kind::Number(*number).into()),
            Form::Template(parts) => self.template(parts, scope),
            Form::List(items) => items.iter().map(|item| self.part(item, scope)).collect(),
            Form::Object(members) => self.object(members, scope),
            Form::Body(body) => Ok(self.body(body, scope)),
            Form::Variable(name) => self.reference(name, &[], scope),
            Form::Traversal(start, steps) => self.traversal(start, steps, scope),
            Form::Call { name, arguments, expands_last } => self.call(name, arguments, *expands_last, scope),
            Form::Conditional(parts) => self.conditional(parts, scope),
            Form::Not(inner) => self.condition(inner, scope).map(|is_so| (!is_so).into()),
            Form::Negative(inner) => self.evaluate(inner, scope)?.number().map(|number| Kind::Number(-number).into()),
            Form::Binary(operator, operands) => self.binary(*operator, operands, scope),
            Form::For(each) => self.each(each, scope),
        }
    }

    pub(super) fn condition(&mut self, expr: &Expr, scope: &Scope) -> Attempt<bool> {
        let value = self.evaluate(expr, scope)?;
        if scope.is_table() && value.is_null() { Ok(false) } else { value.boolean() }
    }

    fn object(&mut self, written: &[(Expr, Expr)], scope: &Scope) -> Attempt {
        let mut members = Members::new();
        for (key, value) in written {
            let key = self.part(key, scope)?;
            members.insert(key_of(&key)?, Member { key: key.place, value: self.part(value, scope)? });
        }
        Ok(members.into())
    }

    fn traversal(&mut self, start: &Expr, steps: &[Step], scope: &Scope) -> Attempt {
        if let Form::Variable(name) = &start.form {
            return self.reference(name, steps, scope);
        }
        let value = self.evaluate(start, scope)?;
        self.follow(value, steps, scope)
    }

    pub(super) fn follow(&mut self, mut value: Value, mut steps: &[Step], scope: &Scope) -> Attempt {
        while let [step, rest @ ..] = steps {
            let along = match step {
                Step::Splat => rest.len(),
                Step::AttributeSplat => rest.iter().take_while(|step| matches!(step, Step::Attribute(_))).count(),
                Step::Attribute(_) | Step::Index(_) => 0,
            };
            value = match step {
                Step::Attribute(name) => self.attribute(&value, name, scope)?,
                Step::Index(index) => {
                    let index = self.evaluate(index, scope)?;
                    self.index(&value, &index, scope)?
                }
                Step::Splat | Step::AttributeSplat => self.deeper(|this| this.splat(&value, &rest[..along], scope))?,
            };
            steps = &rest[along..];
        }
        Ok(value)
    }

    fn attribute(&mut self, value: &Value, name: &str, scope: &Scope) -> Attempt {
        match &value.kind {
            Kind::Object(object) if scope.is_table() => Ok(self.argument(*object, name).unwrap_or_else(Value::null)),
            Kind::Object(object) => self.exported(*object, name),
            // To the table, the list of a nested block is that block.
            Kind::List(_) if scope.is_table() => match value.sure_items()?.first() {
                Some(first) => self.attribute(first, name, scope),
                None => Ok(Value::null()),
            },
            _ => match value.get(name) {
                Ok(None) | Err(Stop::Error(_)) if scope.is_table() => Ok(Value::null()),
                found => found?.cloned().ok_or(Stop::Error("an object has no such attribute")),
            },
        }
    }

    fn index(&mut self, value: &Value, index: &Value, scope: &Scope) -> Attempt {
        let Kind::List(items) = &value.kind else {
            if let Kind::Unknown(reason) = &value.kind {
                return Err(Stop::Unknown(reason.clone()));
            }
            self.note_index(value, index);
            return self.attribute(value, &index.string()?, scope);
        };
        let at = usize::try_from(index.integer()?).map_err(|_| Stop::Error("an index is negative"))?;
        // What refers to a resource with an unknown `count` is only of use where that exists.
        if let ([only], 0) = (&items[..], at)
            && matches!(only.kind, Kind::Object(_))
        {
            return Ok(only.if_present());
        }
        match items.iter().take(at + 1).find_map(|item| item.doubt.clone()) {
            Some(reason) => Err(Stop::Unknown(reason)),
            None => items.get(at).cloned().ok_or(Stop::Error("an index is out of range")),
        }
    }

    fn splat(&mut self, value: &Value, steps: &[Step], scope: &Scope) -> Attempt {
        let items = match &value.kind {
            Kind::Null => &[],
            Kind::Unknown(_) | Kind::List(_) | Kind::Set(_) => value.items()?,
            _ => std::slice::from_ref(value),
        };
        self.spend(items.len())?;
        let follow = |item: &Value| match self.follow(item.if_present(), steps, scope) {
            Err(Stop::Error(cause)) if item.doubt.is_none() => Err(Stop::Error(cause)),
            result => Ok(result.unwrap_or_else(Value::from).doubted(item.doubt.as_ref())),
        };
        items.iter().map(follow).collect()
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3], scope: &Scope) -> Attempt {
        let (chosen, other) = match self.condition(condition, scope) {
            Ok(true) => (then, otherwise),
            Ok(false) => (otherwise, then),
            Err(Stop::Unknown(reason)) => {
                let both = [then, otherwise].map(|branch| self.evaluate(branch, scope).unwrap_or_else(Value::from));
                self.spend(both[0].count() + both[1].count())?;
                let both = if scope.is_table() { both.into() } else { convert::unify(both.into()) };
                return Ok(compare::either(&both[0], &both[1], &reason));
            }
            Err(error) => return Err(error),
        };
        let value = self.evaluate(chosen, scope)?;
        if scope.is_table() || !has_primitives(&value) {
            return Ok(value);
        }
        // The two results are given one type, which may turn numbers and booleans into strings.
        let other = match self.evaluate(other, scope) {
            Err(Stop::Error(_)) => return Ok(value),
            other => other.unwrap_or_else(Value::from),
        };
        self.spend(value.count() + other.count())?;
        Ok(convert::unify(vec![value, other]).swap_remove(0))
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Expr; 2], scope: &Scope) -> Attempt {
        if let Operator::And | Operator::Or = operator {
            let decisive = operator == Operator::Or;
            let first = self.condition(left, scope);
            if let Ok(answer) = first
                && answer == decisive
            {
                return Ok(answer.into());
            }
            return match (first, self.condition(right, scope)) {
                (Err(Stop::Unknown(_)), Ok(answer)) if answer == decisive => Ok(answer.into()),
                (first, second) => first.and(second).map(Value::from),
            };
        }
        let (left, right) = (self.evaluate(left, scope)?, self.evaluate(right, scope)?);
        self.spend(left.count().min(right.count()))?;
        operate(operator, &left, &right)
    }

    fn each(&mut self, each: &For, scope: &Scope) -> Attempt {
        let collection = self.evaluate(&each.collection, scope)?;
        let elements = if scope.is_table() && collection.is_null() { Vec::new() } else { collection.elements()? };
        let (mut items, mut groups) = (Vec::new(), BTreeMap::<Str, (Value, Vec<Value>)>::new());
        let mut total = 0;
        for element in &elements {
            let scope = scope.with_element(each.key_name.as_ref(), &each.name, element);
            let doubt = match each.condition.as_ref().map_or(Ok(true), |condition| self.condition(condition, &scope)) {
                Ok(false) => continue,
                Ok(true) => element.1.doubt.clone(),
                Err(Stop::Unknown(reason)) => Some(reason),
                Err(error) => return Err(error),
            };
            let value = self.part(&each.value, &scope)?.doubted(doubt.as_ref());
            total += value.count();
            if total > MAX_VALUES || self.is_spent() {
                return self.spend(0).and(Err(Stop::too_large()));
            }
            let Some(key) = &each.key else {
                items.push(value);
                continue;
            };
            let key = self.part(key, &scope)?;
            groups.entry(key_of(&key)?).or_insert((key, Vec::new())).1.push(value);
        }
        let value = if each.key.is_none() {
            items.into_iter().collect()
        } else {
            // A key that is not known may be that of any group.
            if let (true, Some(reason)) = (each.groups, groups.keys().find_map(|key| text::reason_of(key))) {
                for (_, values) in groups.values_mut() {
                    values.push(Value::any_more(&reason));
                }
            }
            let members = groups.into_iter().map(|(name, (key, values))| {
                Ok((name.clone(), Member { key: key.place, value: grouped(&name, values, each.groups)? }))
            });
            Value::from(members.collect::<Attempt<Members>>()?)
        };
        Ok(if scope.is_table() { value.or_at(collection.place) } else { value })
    }
}

/// A key that is not known to the letter is a hole, or has one.
fn key_of(key: &Value) -> Attempt<Str> {
    let text = key.text_or_hole()?;
    Ok(match text.doubt() {
        Some(reason) if !text::has_hole(text.raw()) => text::hole(&reason).into(),
        _ => text.raw().into(),
    })
}

/// The value of a key that a `for` has given all of `values`.
fn grouped(key: &str, mut values: Vec<Value>, groups: bool) -> Attempt {
    let doubts: Option<Vec<_>> = values.iter().map(|value| value.doubt.clone()).collect();
    match (groups, text::reason_of(key).or(values.iter().find_map(|value| value.doubt.clone()))) {
        (true, _) => Ok(values.into_iter().collect::<Value>().doubted(doubts.iter().flatten().next())),
        _ if values.len() == 1 => Ok(values.remove(0)),
        (_, Some(reason)) => Ok(Value::any_more(&reason)),
        _ => Err(Stop::Error("a `for` gives one key twice")),
    }
}

fn has_primitives(value: &Value) -> bool {
    matches!(value.kind, Kind::Bool(_) | Kind::Number(_)) || value.children().into_iter().any(has_primitives)
}

fn operate(operator: Operator, left: &Value, right: &Value) -> Attempt {
    let order = || Ok::<_, Stop>((left.number()? + 0.0).total_cmp(&(right.number()? + 0.0)));
    let compute = |work: fn(i64, i64) -> Option<i64>| {
        let result = work(left.integer()?, right.integer()?).filter(|result| result.abs() < 1 << 50);
        Ok(Kind::Number(result.ok_or_else(|| Stop::unknown("a number", "it is not a small whole one"))? as f64).into())
    };
    match operator {
        Operator::Eq => Ok(compare::same(left, right)?.into()),
        Operator::NotEq => Ok((!compare::same(left, right)?).into()),
        Operator::Less => Ok(order()?.is_lt().into()),
        Operator::LessEq => Ok(order()?.is_le().into()),
        Operator::Greater => Ok(order()?.is_gt().into()),
        Operator::GreaterEq => Ok(order()?.is_ge().into()),
        Operator::Plus => compute(i64::checked_add),
        Operator::Minus => compute(i64::checked_sub),
        Operator::Mul => compute(i64::checked_mul),
        Operator::Div => compute(|left, right| (left.checked_rem(right)? == 0).then(|| left / right)),
        Operator::Mod => compute(i64::checked_rem),
        Operator::And | Operator::Or => unreachable!("they need not evaluate both sides"),
    }
}
