//! The functions that real taints and tolerations pass through. Any other gives an unknown value.

mod collections;
mod helm;
mod of_table;
mod strings;
mod user_data;

pub(super) use of_table::{all, call as call_of_table};

use std::rc::Rc;

use super::value::{Attempt, Stop, Value};
use super::{convert, decode, encode};
use crate::build::terraform::decode::Dialect;
use crate::build::terraform::value::Type;

pub(super) fn call(name: &str, arguments: &[Value]) -> Attempt {
    let any = || Rc::new(Type::Any);
    match (name, arguments) {
        ("tostring", [value]) => convert::try_convert(value, &Type::String),
        ("tonumber", [value]) => convert::try_convert(value, &Type::Number),
        ("tobool", [value]) => convert::try_convert(value, &Type::Bool),
        ("tolist", [value]) => convert::try_convert(value, &Type::List(any())),
        ("toset", [value]) => convert::try_convert(value, &Type::Set(any())),
        ("tomap", [value]) => convert::try_convert(value, &Type::Map(any())),
        ("sensitive", [_]) => Err(Stop::sensitive("a value")),
        ("nonsensitive", [value]) => Ok(value.clone()),
        ("jsonencode", [value]) => value.known().map(|_| encode::json(value).into()),
        ("yamlencode" | "manifest_encode", [value]) => value.known().map(|_| encode::yaml(value).into()),
        ("yamldecode", [text]) => decode::document_as(&*text.text()?, Dialect::Terraform),
        ("manifest_decode", [text]) => decode::document(&*text.text()?),
        ("manifest_decode_multi", [text]) => Ok(decode::documents(&*text.text()?)?.into_iter().collect()),
        ("jsondecode", [text]) => match serde_json::from_str::<serde::de::IgnoredAny>(text.text()?.raw()) {
            Ok(_) => decode::document(&*text.text()?),
            Err(_) => text.exact().and(Err(Stop::Error("a text is not valid JSON"))),
        },
        // Only a machine decodes user data, so what it will read stands for it.
        ("base64encode" | "base64gzip", [value]) => {
            let mut text = value.text()?.into_owned();
            text.is_approximate |= !text.raw().is_empty() || name == "base64gzip";
            Ok(text.into())
        }
        ("base64decode", [value]) if value.text()?.is_approximate || value.text()?.raw().is_empty() => {
            Ok(value.clone())
        }
        _ => match collections::call(name, arguments)? {
            Some(value) => Ok(value),
            None => strings::call(name, arguments)?.ok_or_else(|| not_evaluated(name)),
        },
    }
}

pub(super) fn not_evaluated(name: &str) -> Stop {
    Stop::unknown(&format!("{name}()"), "that function is not evaluated")
}
