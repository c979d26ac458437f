//! The defs and named patterns that each file can see: its own, then those of the files it uses directly.

use super::names;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::load::Sources;
use crate::syntax::{Definition, File, Import, ItemKind, Name};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    Pattern,
    Def,
}

impl Namespace {
    pub fn word(self) -> &'static str {
        match self {
            Namespace::Pattern => "pattern",
            Namespace::Def => "def",
        }
    }
}

type Found<'a> = Result<Option<(u32, &'a Definition)>, Diagnostic>;

pub struct Items<'a> {
    sources: &'a Sources,
    files: &'a [File],
    /// By namespace.
    definitions: [Vec<&'a Definition>; 2],
    /// By namespace: the index of what a file defines under a name.
    indices: [FxHashMap<(u32, &'a str), u32>; 2],
}

pub fn defined_twice(what: &str, name: &Name, first: Span) -> Diagnostic {
    Diagnostic::error(name.span, format!("there is already a {what} named `{}`", name.text))
        .related(first, "the first")
        .help("rename one of them")
}

impl<'a> Items<'a> {
    pub fn collect(sources: &'a Sources, files: &'a [File], diagnostics: &mut Diagnostics) -> Self {
        let mut items = Items { sources, files, definitions: Default::default(), indices: Default::default() };
        for item in files.iter().flat_map(|file| &file.items) {
            let (namespace, definition) = match &item.kind {
                ItemKind::Pattern(definition) => (Namespace::Pattern, definition),
                ItemKind::Def(definition) => (Namespace::Def, definition),
                _ => continue,
            };
            let (name, list) = (&definition.name, &mut items.definitions[namespace as usize]);
            if let Some(what) = names::reserved(&name.text).filter(|_| !name.text.contains('.')) {
                let message = format!("`{}` is {what}, so it cannot name a {}", name.text, namespace.word());
                diagnostics.push(Diagnostic::error(name.span, message).help("choose another name"));
            } else if let Some(first) =
                items.indices[namespace as usize].insert((name.span.file, &name.text), list.len() as u32)
            {
                diagnostics.push(defined_twice(namespace.word(), name, list[first as usize].name.span));
            }
            list.push(definition);
        }
        items
    }

    pub fn patterns(&self) -> &[&'a Definition] {
        &self.definitions[Namespace::Pattern as usize]
    }

    pub fn defs(&self) -> &[&'a Definition] {
        &self.definitions[Namespace::Def as usize]
    }

    /// The files that `file` sees, each with its rank. The user's own outrank the bundled ones,
    /// so that a helper added to a bundled file breaks no rule file.
    fn seen_from(&self, file: u32) -> impl Iterator<Item = (u8, u32)> {
        let used = self.sources.files[file as usize].imports.iter();
        let used = used.map(|(import, used)| (if matches!(import, Import::Bundled(_)) { 2 } else { 1 }, *used));
        std::iter::once((0, file)).chain(used)
    }

    /// The index and text of the definition that `name` calls.
    pub fn find(&self, namespace: Namespace, name: &Name) -> Found<'a> {
        self.find_named(namespace, &name.text, name.span)
    }

    /// The same, for a name that is written at `span`.
    pub fn find_named(&self, namespace: Namespace, name: &str, span: Span) -> Found<'a> {
        let (list, indices) = (&self.definitions[namespace as usize], &self.indices[namespace as usize]);
        let found = || {
            let seen = self.seen_from(span.file);
            seen.filter_map(|(rank, file)| Some((rank, *indices.get(&(file, name))?)))
        };
        let Some((rank, index)) = found().min() else { return Ok(None) };
        if let Some((_, rival)) = found().find(|&other| other.0 == rank && other.1 != index) {
            return Err(Diagnostic::error(span, format!("two used files define `{name}`"))
                .related(list[index as usize].name.span, "one")
                .related(list[rival as usize].name.span, "the other")
                .help("rename one of them"));
        }
        Ok(Some((index, list[index as usize])))
    }

    /// Whether `name` may be in an item or a file that could not be read, which has its own error.
    pub fn may_be_broken(&self, name: &Name) -> bool {
        let file = name.span.file;
        let uses = self.files[file as usize].items.iter().filter(|item| matches!(item.kind, ItemKind::Use(_)));
        uses.count() > self.sources.files[file as usize].imports.len()
            || self.seen_from(file).any(|(_, seen)| self.files[seen as usize].broken.contains(&name.text))
    }

    /// Whether `file` sees `other` only as one of the bundled files.
    pub fn is_bundled_for(&self, file: u32, other: u32) -> bool {
        self.seen_from(file).filter(|seen| seen.1 == other).all(|seen| seen.0 == 2)
    }

    pub fn params(&self, file: u32) -> impl Iterator<Item = &'a str> {
        let params = self.defs().iter().filter(|def| def.is_param).map(|def| &def.name);
        params.filter(move |name| self.seen_from(file).any(|seen| seen.1 == name.span.file)).map(|name| &*name.text)
    }

    pub fn names(&self, namespace: Namespace, file: u32) -> impl Iterator<Item = &'a str> {
        let names = self.definitions[namespace as usize].iter().map(|definition| &definition.name);
        names.filter(move |name| self.seen_from(file).any(|seen| seen.1 == name.span.file)).map(|name| &*name.text)
    }
}
