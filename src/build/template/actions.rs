//! Fills in those actions of a Go template that only name a value. Nothing is executed, and the others stay unknown.

use super::budget::Budget;
use super::conditions::evaluate;
use crate::syntax::yaml::{Type, Yaml};

/// `context` has the values, by the paths that the actions name them by.
pub(crate) fn fill(value: &mut Yaml, context: &Yaml, budget: &Budget) {
    value.visit_mut(&mut |scalar| {
        if scalar.text().contains("{{") {
            *scalar = filled(scalar, context, budget);
        }
    });
}

fn filled(scalar: &Yaml, context: &Yaml, budget: &Budget) -> Yaml {
    // Helmfile fills in a release twice, and this hides an action from the first time.
    let written = scalar.text().replace("{{`", "").replace("`}}", "");
    let is_quoted = scalar.place.as_ref().is_some_and(|place| place.text().starts_with(['"', '\'']));
    let (mut text, mut rest) = (String::new(), written.as_str());
    while let Some((before, (action, after))) =
        rest.split_once("{{").and_then(|(before, rest)| Some((before, rest.split_once("}}")?)))
    {
        let value = look_up(action, context)
            .filter(|value| budget.allows(value.text().len()))
            .unwrap_or_else(|| Yaml::unknown("a template writes it"));
        if action.len() + "{{}}".len() == written.len() && !is_quoted {
            return printed(value, action, scalar);
        }
        let is_scalar = !matches!(value.ty(), Type::List | Type::Map);
        text.extend([before, if is_scalar { value } else { Yaml::unknown("a template writes it") }.text()]);
        rest = after;
    }
    Yaml::string(&(text + rest)).placed(scalar.place.as_ref())
}

/// What YAML reads where `action` is all of `scalar`. A template prints text, so `"true"` becomes a boolean, and if
/// that is a fault it is the template's.
fn printed(value: Yaml, action: &str, scalar: &Yaml) -> Yaml {
    let keeps_type = matches!(value.ty(), Type::List | Type::Map)
        || ["quote", "toYaml", "toJson"].iter().any(|word| action.contains(word));
    let place = value.place.as_ref().or(scalar.place.as_ref());
    let read = if keeps_type || value.is_unknown() {
        value.clone().placed(place)
    } else {
        Yaml::of_printed(value.text(), place)
    };
    match read.ty() {
        Type::String | Type::List | Type::Map => read,
        _ => read.placed(scalar.place.as_ref()),
    }
}

/// `.a.b`, `a.b`, `index .a 0`, `a[0]` or a comparison, perhaps through `quote`, `toYaml` or `toJson`.
fn look_up(action: &str, context: &Yaml) -> Option<Yaml> {
    let mut stages = action.trim_matches(['-', ' ']).split('|').map(str::trim);
    let first = stages.next()?;
    let words: Vec<_> = first.split_whitespace().collect();
    let at = |path: &str| context.get(path).or_else(|| context.at(path.trim_start_matches(['$', '.'])));
    let mut value = match words[..] {
        [path] | ["toYaml" | "toJson", path] => at(path)?.clone(),
        ["index", path, index] => match index.parse::<usize>() {
            Ok(position) => at(path)?.items().get(position)?.clone(),
            Err(_) => at(path)?.get(index.trim_matches('"'))?.clone(),
        },
        _ => evaluate(first, context)?,
    };
    for stage in stages {
        match stage.split(' ').next()? {
            "quote" => value = Yaml::string(value.text()).placed(value.place.as_ref()),
            "toYaml" | "toJson" | "indent" | "nindent" | "default" => {}
            _ => return None,
        }
    }
    Some(value)
}
