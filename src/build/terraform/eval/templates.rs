//! Strings with interpolations and directives.

use super::Evaluator;
use crate::build::terraform::scope::Scope;
use crate::build::terraform::table::mentions_placement;
use crate::build::terraform::value::{Attempt, MAX_BYTES, Stop};
use crate::syntax::hcl::Part;
use crate::syntax::text::{self, Doubt, Text};
use crate::syntax::yaml::Type;

impl Evaluator<'_> {
    /// A string that is only one interpolation has the value of that, of whatever type.
    pub(super) fn template(&mut self, parts: &[Part], scope: &Scope) -> Attempt {
        if let [Part::Value(only)] = parts {
            return self.evaluate(only, scope);
        }
        let mut text = Text::default();
        self.render(parts, scope, &mut text)?;
        Ok(text.into())
    }

    fn render(&mut self, parts: &[Part], scope: &Scope, out: &mut Text) -> Attempt<()> {
        self.spend(parts.len() + 1)?;
        for part in parts {
            match part {
                Part::Literal(literal) => out.push(&literal.text, scope.place(literal.span).as_ref()),
                Part::Value(expr) => {
                    let value = self.part(expr, scope)?;
                    self.spend(value.count())?;
                    let text = value.text_or_hole()?;
                    // If YAML reads it as no string, the quotes are missing here, and not where it comes from.
                    if text.raw().len() < 30
                        && !matches!(Type::of_plain(text.raw()), Type::String | Type::Null)
                        && !scope.is_table()
                    {
                        out.push(text.raw(), scope.place(expr.span).as_ref());
                        out.is_approximate |= text.is_approximate;
                    } else {
                        out.append(&text);
                    }
                }
                Part::If { condition, then, otherwise } => match self.condition(condition, scope) {
                    Ok(is_so) => self.render(if is_so { then } else { otherwise }, scope, out)?,
                    Err(Stop::Unknown(reason)) => self.render_doubtful([then, otherwise], &reason, scope, out),
                    Err(error) => return Err(error),
                },
                Part::For { key_name, name, collection, parts } => {
                    let collection = self.part(collection, scope)?;
                    let elements = match collection.elements() {
                        Err(Stop::Unknown(reason)) => vec![(collection.clone(), collection.doubted(Some(&reason)))],
                        elements => elements?,
                    };
                    for element in &elements {
                        let scope = scope.with_element(key_name.as_ref(), name, element);
                        match &element.1.doubt {
                            None => self.render(parts, &scope, out)?,
                            Some(reason) => self.render_doubtful([parts, &[]], reason, &scope, out),
                        }
                    }
                }
            }
            if out.raw().len() > MAX_BYTES {
                return Err(Stop::too_large());
            }
        }
        Ok(())
    }

    /// One of two `branches`. Whole lines that say nothing of placement are taken as they may be, so that the YAML
    /// around them can still be read. Anything else is a hole, at the indentation of what it stands for.
    fn render_doubtful(&mut self, branches: [&[Part]; 2], reason: &Doubt, scope: &Scope, out: &mut Text) {
        let texts = branches.map(|parts| {
            let mut text = Text::default();
            self.render(parts, scope, &mut text).map_or_else(|_| Text::new(&text::hole(reason), None), |()| text)
        });
        let first = texts.iter().find(|text| !text.raw().trim().is_empty()).unwrap_or(&texts[0]);
        let (written, line_start) = (first.raw(), out.raw().rsplit('\n').next().unwrap_or_default());
        let is_whole_lines = written.contains('\n') && line_start.trim().is_empty();
        let matters = |text: &str| {
            mentions_placement(text) || ["key", "effect", "operator", "abels"].iter().any(|word| text.contains(word))
        };
        if is_whole_lines && !texts.iter().any(|text| matters(text.raw())) {
            // In a comment, the hole makes the text unknown and leaves its YAML alone.
            let (lines, end) = written.split_at(written.trim_end().len());
            out.append_part(first, lines);
            out.push(&format!(" # {}", text::hole(reason)), None);
            out.append_part(first, end);
        } else if is_whole_lines {
            let (content, before) = (written.trim(), &written[..written.len() - written.trim_start().len()]);
            let dash = if content.starts_with("- ") { "- " } else { "" };
            out.push(
                &[before, dash, &text::hole(reason), &written[before.len() + content.len()..]].concat(),
                first.place().as_ref(),
            );
        } else {
            out.push(&text::hole(reason), first.place().as_ref());
        }
    }
}
