//! The guard that a wrong rule lacks, for `patc verify` and the language server.

use crate::rules::Files;
use patc_dsl::load::{Library, Source, Sources};
use patc_dsl::rules::Rule;
use patc_dsl::syntax::Import;
use patc_synth::Deadline;
use patc_synth::mend::{self, Mended};
use std::time::Duration;

/// What a suggestion may take, with its proof.
const TIME: Duration = Duration::from_secs(10);

/// Files that are loaded already come as they were, even if they are unsaved or came in a compiled file.
pub struct AsLoaded<'a>(pub &'a Sources);

impl Library for AsLoaded<'_> {
    fn import(&self, from: &Source, import: &Import) -> Result<Source, String> {
        let user = self.0.files.iter().find(|file| file.source.identity == from.identity);
        match user.and_then(|user| user.imports.iter().find(|used| used.0 == *import)) {
            Some((_, file)) => Ok(self.0.files[*file as usize].source.clone()),
            None => Files::default().import(from, import),
        }
    }
}

/// The rule's file with that guard, if test values show the rule to be wrong and it is soon proved with one.
pub fn guard(sources: &Sources, rule: &Rule) -> Option<Mended> {
    let file = &sources.files[rule.span.file as usize].source;
    mend::suggest(&AsLoaded(sources), file, &rule.name, Deadline::after(TIME))
}
