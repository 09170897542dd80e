//! The values files of a release, and what each key comes to.

use std::collections::BTreeMap;

use super::command;
use super::family::Family;
use crate::build::Renderer;
use crate::config::Installation;
use crate::extract::{List, Values, ValuesEntry};
use crate::kube::Str;
use crate::source::{Arrival, Failure, File, FileKind, Location, Source, shown};
use crate::syntax::yaml::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    /// The defaults of a subchart in an archive, which nobody can edit.
    Package,
    Chart,
    User,
}

/// A values file.
pub(super) struct Layer {
    pub values: Values,
    pub author: Author,
    /// The keys under which the top chart sees it.
    pub mount: Vec<Str>,
}

impl Layer {
    pub(super) fn source(&self) -> &Source {
        &self.values.object.source
    }

    pub(super) fn settings(&self) -> impl Iterator<Item = Setting<'_>> {
        self.values.all.iter().map(move |value| Setting { layer: self, value })
    }
}

/// A value, and the file that sets it.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub(super) layer: &'a Layer,
    pub(super) value: &'a ValuesEntry,
}

impl<'a> Setting<'a> {
    pub(super) fn keys(self) -> &'a [Str] {
        &self.value.keys
    }

    pub(crate) fn name(self) -> String {
        self.keys().join(".")
    }

    pub(crate) fn list(self) -> Option<&'a List> {
        Some(&self.layer.values.object.lists[self.value.list?])
    }

    pub(super) fn is_editable(self) -> bool {
        self.layer.author != Author::Package
    }

    /// Whether it is a list with entries, in the user's own values.
    pub(crate) fn is_users_list(self) -> bool {
        self.layer.author == Author::User && self.has_entries()
    }

    /// Whether it is a list that is not empty, in whatever shape.
    pub(crate) fn is_set(self) -> bool {
        self.has_entries() || self.list().is_some_and(|list| list.whole.ty == Type::Map && !list.is_empty_map())
    }

    pub(crate) fn has_entries(self) -> bool {
        self.list().is_some_and(|list| !list.entries.is_empty())
    }

    /// Whether it is offered to all the workloads of a release.
    pub(crate) fn is_global(self) -> bool {
        self.keys()[0] == "global"
    }

    /// The key of its list, or else its value; `None` inside an archive.
    pub(crate) fn place(self) -> Option<Location> {
        self.is_editable().then(|| self.layer.source().at(self.list().map_or(self.value.datum.span, |list| list.key)))
    }

    /// Whether it is under an item of a list, where no other file can set it alone.
    pub(super) fn is_in_list(self) -> bool {
        self.keys().iter().any(|key| key == "[]")
    }

    pub(super) fn boolean(self) -> Option<bool> {
        if let Type::Bool(is_on) = self.value.datum.ty { Some(is_on) } else { None }
    }

    pub(super) fn is(self, other: Self) -> bool {
        std::ptr::eq(self.value, other.value)
    }
}

pub(super) struct ValueFiles {
    /// Later ones win.
    pub all: Vec<Layer>,
    /// For each key, the positions of the layer and of the value in it that win.
    winners: BTreeMap<Vec<Str>, (usize, usize)>,
}

impl ValueFiles {
    pub(super) fn load(
        release: &Installation,
        given: Option<&Source>,
        family: &Family,
        renderer: Renderer,
    ) -> Result<Self, Failure> {
        let mut all = Vec::new();
        let mut add = |source: Source, mount: &[Str], author| {
            all.push(Layer { values: Values::read(&source, mount, renderer.settings), author, mount: mount.to_vec() });
        };
        for member in &family.members {
            if let Ok(source) = renderer.files.open(&member.path.join("values.yaml")) {
                add(source, &member.mount, Author::Chart);
            } else if member.kind == Some(FileKind::File)
                && let Ok(text) = command::show(&member.path, "values", renderer)
            {
                add(
                    Source::new(File::new(shown(&member.path), Arrival::Rendered), text),
                    &member.mount,
                    Author::Package,
                );
            }
        }
        for path in &release.values {
            add(renderer.files.open(path)?, &[], Author::User);
        }
        if let Some(given) = given {
            add(given.clone(), &[], Author::User);
        }
        let mut winners = BTreeMap::new();
        for (position, layer) in all.iter().enumerate() {
            winners.extend(layer.values.all.iter().enumerate().map(|(at, value)| (value.keys.clone(), (position, at))));
        }
        Ok(Self { all, winners })
    }

    fn at(&self, &(layer, value): &(usize, usize)) -> Setting<'_> {
        Setting { layer: &self.all[layer], value: &self.all[layer].values.all[value] }
    }

    /// What a key comes to.
    pub(super) fn get(&self, keys: &[Str]) -> Option<Setting<'_>> {
        self.winners.get(keys).map(|winner| self.at(winner))
    }

    /// What each key comes to.
    pub(super) fn effective(&self) -> impl Iterator<Item = Setting<'_>> {
        self.winners.values().map(|winner| self.at(winner))
    }

    /// Those of them that one more values file could set.
    pub(super) fn settable(&self) -> impl Iterator<Item = Setting<'_>> {
        self.effective().filter(|setting| !setting.is_in_list())
    }

    /// The values that take effect and stand in a file, the user's first.
    pub(super) fn editable(&self) -> impl Iterator<Item = Setting<'_>> {
        let wins = |setting: &Setting| self.get(setting.keys()).is_some_and(|winner| winner.is(*setting));
        let settings = self.all.iter().rev().flat_map(Layer::settings).filter(|setting| setting.is_editable());
        settings.filter(move |setting| setting.is_in_list() || wins(setting))
    }
}
