//! Reads a whole text: cuts it into documents, and parses those of interest.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::config::Settings;
use crate::source::{Language, Source, Span};

use super::document::Reader;
use super::facts::Relevance;
use super::names::{may_bear_on_placement, mentions_lists};
use super::object::Object;
use super::platform::control_plane;
use super::{Facts, Obstacle, Plan, Unread, code, excerpt, interest, may_hold_data, suppression, terraform};
use crate::syntax::yaml::{self, Document, Tree};

/// With fewer documents or objects than this, sharing them between threads costs more than it saves.
pub(crate) const OBJECTS_PER_TASK: usize = 64;

const DEFINITION: &str = "CustomResourceDefinition";
/// How many objects to check one file may hold. Each costs far more memory than its text, and a run is to stay under 2
/// GiB.
const MAX_OBJECTS: usize = 200_000;

pub(crate) fn read(source: &Source, settings: &Arc<Settings>) -> Facts {
    if source.is_binary() {
        let mut facts = refuse(source, "the file is binary, or UTF-16 without a byte order mark".into(), settings);
        if !may_bear_on_placement(&source.text().replace('\0', "")) {
            facts.unread[0].relevance = Relevance::IfNamed;
        }
        return facts;
    }
    if let Some(language) = source.file().language() {
        return read_code(source, language, settings);
    }
    if source.file().is_terraform() {
        let mut facts = read_comments(source, settings);
        terraform::read(&mut facts);
        facts.control_plane = control_plane(source.text());
        return facts;
    }
    if source.file().in_templates && source.text().contains("{{") {
        return read_chart_template(source, settings);
    }
    let objects = AtomicUsize::new(0);
    let read_batch = |documents: &[Document]| {
        let mut facts = Facts::empty(source.clone(), settings);
        if objects.load(Relaxed) <= MAX_OBJECTS {
            for document in documents {
                read_document(document, &mut facts);
            }
            objects.fetch_add(facts.objects.len() + facts.unread.len(), Relaxed);
        }
        facts
    };
    let uncommented = (source.file().is_json() && code::is_cloud_template(source.text()))
        .then(|| code::without_comments(source.text()));
    let (documents, mut facts) =
        (yaml::split(uncommented.as_deref().unwrap_or(source.text())), read_comments(source, settings));
    if documents.len() <= OBJECTS_PER_TASK {
        facts.append(read_batch(&documents));
    } else {
        for part in documents.par_chunks(OBJECTS_PER_TASK).map(read_batch).collect::<Vec<_>>() {
            facts.append(part);
        }
    }
    if facts.definitions == 0 {
        facts.plan = Plan::of(source.file(), source.text());
    }
    if objects.into_inner() > MAX_OBJECTS {
        return refuse(
            source,
            format!("the file holds more than the limit of {MAX_OBJECTS} objects to check"),
            settings,
        );
    }
    facts
}

fn read_code(source: &Source, language: Language, settings: &Arc<Settings>) -> Facts {
    let mut facts =
        Facts { documents: 1, control_plane: control_plane(source.text()), ..read_comments(source, settings) };
    match language {
        Language::Parsed(grammar) => code::read_program(grammar, &mut facts),
        Language::Script => code::read_script(&source.at(Span::new(0, source.text().len())), false, 0, &mut facts),
        Language::Other(_) => {}
    }
    facts
}

/// The lists that stand in it literally. Its objects show only once it has the values of a release.
fn read_chart_template(source: &Source, settings: &Arc<Settings>) -> Facts {
    let (mut facts, whole) = (read_comments(source, settings), Span::new(0, source.text().len()));
    let mut object = Object { span: whole, ..Object::new(source) };
    if mentions_lists(source.text()) && !source.text().contains("kind: CustomResourceDefinition") {
        excerpt::read(&Document::whole(source.text()), "", settings, &mut object);
    }
    facts.objects.extend((!object.is_empty()).then(|| Arc::new(object)));
    Facts { documents: 1, ..facts }
}

/// Only the ignore comments.
pub(crate) fn read_comments(source: &Source, settings: &Arc<Settings>) -> Facts {
    Facts { comments: suppression::comments(source), ..Facts::empty(source.clone(), settings) }
}

/// The facts of a file that holds no text to read.
pub(crate) fn refuse(source: &Source, cause: String, settings: &Arc<Settings>) -> Facts {
    let unread = Unread {
        span: Span::default(),
        obstacle: Obstacle::File(cause),
        relevance: Relevance::Placement,
        template: None,
    };
    Facts { unread: vec![unread], ..Facts::empty(source.edited(String::new()), settings) }
}

fn read_document(document: &Document, facts: &mut Facts) {
    if document.is_only(DEFINITION) {
        facts.definitions += 1;
        let group = document.text.split_once("  group: ").and_then(|(_, rest)| rest.lines().next());
        facts.defined_groups.extend(group.map(|group| group.trim().trim_matches(['"', '\'']).into()));
        return;
    }
    facts.has_data = facts.has_data || may_hold_data(document);
    if !facts.source.file().is_computed() {
        facts.control_plane = facts.control_plane.max(control_plane(document.text));
    }
    if facts.source.file().is_written() && code::is_cloud_template(document.text) {
        code::read_cloud_template(document, facts);
    }
    // Workflows, task files, playbooks and user data hold scripts. Those in an object run in the cluster, and come and go.
    let has_scripts =
        facts.source.file().is_written() && document.written_kind().is_none() && code::has_scripts(document.text);
    let settings = &facts.settings;
    let may_hold_agent = settings.agents.iter().any(|agent| agent.may_be_in(settings.relative(facts.source.path())));
    if !may_hold_agent && !has_scripts && !facts.source.file().is_computed() && interest::can_skip(document, settings) {
        facts.documents += 1;
        return;
    }
    let parsed = interest::pruned(document, settings).map_or_else(|| yaml::parse(document), Ok);
    if parsed.is_err()
        && let Some(objects) = document.json_objects()
    {
        for object in &objects {
            read_document(object, facts);
        }
        return;
    }
    let kinds = parsed.iter().flat_map(Tree::roots).map(|root| root.text_at("kind"));
    if kinds.eq([Some(DEFINITION)]) {
        facts.definitions += 1;
    } else {
        facts.documents += 1;
    }
    Reader::new(facts, document.helm_source()).read_parsed(document, &parsed, Reader::read_root);
    let roots = parsed.iter().flat_map(Tree::roots).filter(|root| has_scripts && root.get("apiVersion").is_none());
    roots.for_each(|root| code::read_scripts_in(root, facts));
}
