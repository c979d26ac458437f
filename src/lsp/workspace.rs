//! The files that the editor has open, whose unsaved text comes before the disk's.

use super::document::Document;
use crate::bundled;
use crate::rules::{self, Files};
use lsp_types::{Location, TextDocumentPositionParams, Uri};
use patc_dsl::diagnostic::Span;
use patc_dsl::load::{Library, Source};
use patc_dsl::syntax::Import;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use std::cell::OnceCell;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

struct Buffer {
    uri: Uri,
    version: i32,
    source: Source,
    /// Missing until the latest text is analysed.
    document: Option<Document>,
}

#[derive(Default)]
pub struct Workspace {
    buffers: Vec<Buffer>,
    /// Copies of the bundled files that the editor was sent to, which last as long as the server.
    bundled_copies: OnceCell<Option<TempDir>>,
}

/// A buffer that is no file, such as `untitled:1`, goes by its URI.
fn path_of(uri: &Uri) -> PathBuf {
    match uri.scheme() {
        Some(scheme) if scheme.eq_lowercase("file") => {
            OsString::from_vec(percent_decode_str(uri.path().as_str()).collect()).into()
        }
        _ => uri.as_str().into(),
    }
}

fn uri_of(path: &Path) -> Option<Uri> {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    format!("file://{}", percent_encode(path.as_os_str().as_bytes(), RESERVED)).parse().ok()
}

impl Library for Workspace {
    fn import(&self, from: &Source, import: &Import) -> Result<Source, String> {
        if let Import::Relative(relative) = import {
            let path = Path::new(&from.name).with_file_name(relative);
            if let Some(buffer) = self.buffer(&rules::source(&path, b"")) {
                return Ok(buffer.source.clone());
            } else if !path.is_file() {
                // Reading a pipe, or our own input, would stall the server.
                return Err(format!("there is no file {}", path.display()));
            }
        }
        Files::default().import(from, import)
    }
}

impl Workspace {
    fn buffer(&self, source: &Source) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.source.identity == source.identity)
    }

    pub fn set(&mut self, uri: Uri, version: i32, text: String) {
        self.close(&uri);
        let source = Source { text, ..rules::source(&path_of(&uri), b"") };
        self.buffers.insert(0, Buffer { uri, version, source, document: None });
    }

    pub fn close(&mut self, uri: &Uri) {
        self.buffers.retain(|buffer| buffer.uri != *uri);
        self.files_changed();
    }

    /// Has each buffer that uses other files of the user's analysed again.
    pub fn files_changed(&mut self) {
        for buffer in &mut self.buffers {
            // Saving a new file gives it a real path.
            buffer.source.identity = rules::source(&path_of(&buffer.uri), b"").identity;
            buffer.document.take_if(|document| document.uses_files());
        }
    }

    /// Analyses a buffer that needs it, and gives its name and version.
    pub fn analyse_next(&mut self) -> Option<(Uri, i32)> {
        let index = self.buffers.iter().position(|buffer| buffer.document.is_none())?;
        let document = Document::new(self.buffers[index].source.clone(), self);
        let buffer = &mut self.buffers[index];
        buffer.document = Some(document);
        Some((buffer.uri.clone(), buffer.version))
    }

    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        self.buffers.iter().find(|buffer| buffer.uri == *uri)?.document.as_ref()
    }

    /// A document and a byte offset in it.
    pub fn place(&self, place: &TextDocumentPositionParams) -> Option<(&Document, usize)> {
        self.document(&place.text_document.uri).map(|document| (document, document.offset(place.position)))
    }

    /// Where the editor finds a span of a document, or of a file that it uses.
    pub fn location(&self, document: &Document, span: Span) -> Option<Location> {
        let source = document.source(span.file);
        let uri = match self.buffer(source) {
            Some(buffer) => buffer.uri.clone(),
            None if bundled::looks_bundled(&source.identity) => uri_of(&self.copy_of_bundled(source)?)?,
            None => uri_of(Path::new(&source.identity))?,
        };
        Some(Location::new(uri, document.span(span)))
    }

    fn copy_of_bundled(&self, source: &Source) -> Option<PathBuf> {
        let folder = self.bundled_copies.get_or_init(|| TempDir::with_prefix("patc-").ok()).as_ref()?;
        let path = folder.path().join(format!("{}.pat", source.name));
        if !path.exists() {
            fs::write(&path, &source.text).ok()?;
            fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).ok()?;
        }
        Some(path)
    }
}
