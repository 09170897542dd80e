//! Keeps the client's diagnostics up to date with the buffers, the disk and what is rendered.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldhash::HashSet;
use lsp_types::notification::ShowMessage;
use lsp_types::{self as lsp, Url};

use super::client::Client;
use super::diagnostics::Published;
use super::project::Project;
use super::rendering::BackgroundRendering;
use super::transport::notify;
use super::uri::uri_of;
use super::view::View;
use crate::rules::Finding;
use crate::workspace::{Outcome, PathSelection, leads_to};

/// With more open buffers than this, the others hear of a change in one only at the next pause.
const FEW_BUFFERS: usize = 20;

pub(super) struct Session {
    pub client: Client,
    pub project: Project,
    pub rendering: BackgroundRendering,
    pub published: Published,
    /// Something has changed since the files that are not open were last judged.
    pub is_behind: bool,
}

impl Session {
    /// Looks at an open buffer, unless `check` would skip its file.
    pub(super) fn look<T>(&mut self, uri: &Url, look: impl FnOnce(&View) -> T) -> Option<T> {
        let snapshot = self.project.snapshot(uri);
        for message in self.project.complaints.drain(..) {
            notify::<ShowMessage>(lsp::ShowMessageParams { typ: lsp::MessageType::ERROR, message });
        }
        let (live, source) = snapshot?;
        let fix = &|findings: &[Finding]| self.project.live.fix(&live, &source, findings)?.new.ok();
        Some(look(&View {
            uri,
            snapshot: &live.snapshot,
            fix,
            facts: &live.snapshot.facts_of(&source),
            client: self.client,
        }))
    }

    /// Those of a buffer, and its version if the client takes that.
    fn diagnostics(&mut self, uri: &Url) -> (Vec<lsp::Diagnostic>, Option<i32>) {
        let mut findings = self.look(uri, |view| view.findings()).unwrap_or_default();
        let Some(buffer) = self.project.buffers.get(uri) else { return (Vec::new(), None) };
        let identity = |finding: &Finding| (finding.rule, finding.place.span);
        let known: HashSet<_> = findings.iter().map(identity).collect();
        findings.extend(
            self.rendering.findings_in(&buffer.source).filter(|finding| !known.contains(&identity(finding))).cloned(),
        );
        let diagnostics = findings.iter().map(|finding| self.client.diagnostic(finding, uri)).collect();
        (diagnostics, buffer.version.filter(|_| self.client.takes_versions))
    }

    /// The client hears of this buffer in any case.
    pub(super) fn publish(&mut self, uri: Url) {
        let (diagnostics, version) = self.diagnostics(&uri);
        self.published.send(uri, diagnostics, version);
        self.is_behind = true;
    }

    /// For the open buffers whose diagnostics have changed.
    pub(super) fn publish_changes(&mut self) {
        self.is_behind = true;
        if self.project.buffers.len() <= FEW_BUFFERS {
            self.publish_buffers();
        }
    }

    fn publish_buffers(&mut self) {
        for uri in Vec::from_iter(self.project.buffers.keys().cloned()) {
            let (diagnostics, version) = self.diagnostics(&uri);
            self.published.send_if_new(uri, diagnostics, version);
        }
    }

    /// What waits for a pause in typing. Rendering and open pools bring findings in files that are not open.
    pub(super) fn catch_up(&mut self) {
        self.is_behind = false;
        if self.project.buffers.len() > FEW_BUFFERS {
            self.publish_buffers();
        }
        let open: HashSet<_> = self.project.buffers.values().map(|buffer| buffer.source.path().to_owned()).collect();
        let mut elsewhere: BTreeMap<_, Vec<_>> =
            self.published.files().into_iter().map(|uri| (uri, Vec::new())).collect();
        elsewhere.retain(|uri, _| !self.project.buffers.contains_key(uri));
        let (mut findings, selection) = (Vec::new(), PathSelection::of_files(open.iter().map(PathBuf::as_path)));
        let uris = Vec::from_iter(self.project.buffers.keys().cloned());
        for root in uris.iter().filter_map(|uri| self.project.root_of(uri)).collect::<BTreeSet<_>>() {
            let snapshot = self.project.live.load(&root, &root).snapshot;
            if snapshot.declares_pools(&selection) {
                findings
                    .extend(snapshot.findings(&selection).into_iter().filter(|finding| leads_to(finding, &selection)));
            }
        }
        for finding in findings.iter().chain(self.rendering.findings()) {
            let path = finding.place.source.path();
            let Some(file) = uri_of(path).filter(|_| !open.contains(path)) else { continue };
            let diagnostic = self.client.diagnostic(finding, &file);
            let all = elsewhere.entry(file).or_default();
            let is_new =
                all.iter().all(|own: &lsp::Diagnostic| (own.range, &own.code) != (diagnostic.range, &diagnostic.code));
            all.extend(is_new.then_some(diagnostic));
        }
        for (uri, diagnostics) in elsewhere {
            self.published.send_if_new(uri, diagnostics, None);
        }
    }

    /// The root of the scope of a buffer, if its configuration asks for rendering.
    fn root_to_render(&mut self, uri: &Url) -> Option<PathBuf> {
        let file = self.project.buffers.get(uri)?.source.path().to_owned();
        let settings = self.project.setup(&file).settings.clone();
        let is_wanted = self.client.is_trusted && settings.renders_on_save;
        is_wanted.then(|| self.project.root_of(uri).unwrap_or_else(|| settings.folder().to_owned()))
    }

    /// For a buffer that has just been opened.
    pub(super) fn render_once(&mut self, uri: &Url) {
        if let Some(root) = self.root_to_render(uri).filter(|root| !self.rendering.has_begun(root)) {
            self.rendering.ask_for(root, self.project.flags());
        }
    }

    /// After a change on the disk.
    pub(super) fn render_again(&mut self) {
        let open = Vec::from_iter(self.project.buffers.keys().cloned());
        let roots = open.iter().filter_map(|uri| self.root_to_render(uri)).collect();
        self.rendering.keep_only(&roots);
        for root in roots {
            self.rendering.ask_for(root, self.project.flags());
        }
    }

    pub(super) fn take_rendered(&mut self, root: PathBuf, Outcome { findings, failures, .. }: Outcome) {
        for failure in failures {
            self.project.complain(format!("taintlint could not render everything: {failure}"));
        }
        self.rendering.finish(root, findings, self.project.flags());
        self.publish_changes();
    }
}
