//! Reads a whole text: cuts it into documents, and parses those of interest.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::document::Reader;
use super::manifest::Relevance;
use super::names::may_bear_on_placement;
use super::platform::control_plane;
use super::{Manifest, Obstacle, Plan, Unread, interest, may_hold_data, suppression, terraform};
use crate::config::Settings;
use crate::source::{Source, Span};
use crate::syntax::yaml::{self, Document, Tree};

/// With fewer documents or objects than this, sharing them between threads costs more than it saves.
pub(crate) const OBJECTS_PER_TASK: usize = 64;

const DEFINITION: &str = "CustomResourceDefinition";
/// How many objects to check one file may hold. Each costs far more memory than its text, and a run is to stay under 2
/// GiB.
const MAX_OBJECTS: usize = 200_000;

pub(crate) fn read(source: &Source, settings: &Arc<Settings>) -> Manifest {
    if source.is_binary() {
        let mut manifest = refuse(source, "the file is binary, or UTF-16 without a byte order mark".into(), settings);
        if !may_bear_on_placement(&source.text().replace('\0', "")) {
            manifest.unread[0].relevance = Relevance::IfNamed;
        }
        return manifest;
    }
    if source.file().is_terraform() {
        let mut manifest = read_comments(source, settings);
        terraform::read(&mut manifest);
        manifest.control_plane = control_plane(source.text());
        return manifest;
    }
    let objects = AtomicUsize::new(0);
    let read_batch = |documents: &[Document]| {
        let mut manifest = Manifest::empty(source.clone(), settings);
        if objects.load(Relaxed) <= MAX_OBJECTS {
            for document in documents {
                read_document(document, &mut manifest);
            }
            objects.fetch_add(manifest.objects.len() + manifest.unread.len(), Relaxed);
        }
        manifest
    };
    let (documents, mut manifest) = (yaml::split(source.text()), read_comments(source, settings));
    if documents.len() <= OBJECTS_PER_TASK {
        manifest.append(read_batch(&documents));
    } else {
        for part in documents.par_chunks(OBJECTS_PER_TASK).map(read_batch).collect::<Vec<_>>() {
            manifest.append(part);
        }
    }
    if manifest.definitions == 0 {
        manifest.plan = Plan::of(source.file(), source.text(), settings);
    }
    if objects.into_inner() > MAX_OBJECTS {
        return refuse(
            source,
            format!("the file holds more than the limit of {MAX_OBJECTS} objects to check"),
            settings,
        );
    }
    manifest
}

/// Only the ignore comments, for a chart's template.
pub(crate) fn read_comments(source: &Source, settings: &Arc<Settings>) -> Manifest {
    Manifest { comments: suppression::comments(source), ..Manifest::empty(source.clone(), settings) }
}

/// The manifest of a file that holds no text to read.
pub(crate) fn refuse(source: &Source, cause: String, settings: &Arc<Settings>) -> Manifest {
    let unread = Unread {
        span: Span::default(),
        obstacle: Obstacle::File(cause),
        relevance: Relevance::Placement,
        template: None,
    };
    Manifest { unread: vec![unread], ..Manifest::empty(source.edited(String::new()), settings) }
}

fn read_document(document: &Document, manifest: &mut Manifest) {
    if document.is_only(DEFINITION) {
        manifest.definitions += 1;
        return;
    }
    manifest.has_data = manifest.has_data || may_hold_data(document);
    if !manifest.source.file().is_computed() {
        manifest.control_plane = manifest.control_plane.max(control_plane(document.text));
    }
    let settings = &manifest.settings;
    let may_hold_agent = settings.agents.iter().any(|agent| agent.may_be_in(settings.relative(manifest.source.path())));
    if !may_hold_agent && !manifest.source.file().is_computed() && interest::is_dull(document, settings) {
        manifest.documents += 1;
        return;
    }
    let parsed = interest::pruned(document, settings).map_or_else(|| yaml::parse(document), Ok);
    if parsed.is_err()
        && let Some(objects) = document.json_objects()
    {
        for object in &objects {
            read_document(object, manifest);
        }
        return;
    }
    let kinds = parsed.iter().flat_map(Tree::roots).map(|root| root.text_at("kind"));
    if kinds.eq([Some(DEFINITION)]) {
        manifest.definitions += 1;
    } else {
        manifest.documents += 1;
    }
    Reader::new(manifest, document.helm_source()).read_parsed(document, &parsed, Reader::read_root);
}
