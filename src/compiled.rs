//! The `.patb` format: compiled rules, with the sources that they were compiled from.
//!
//! | part | form |
//! |---|---|
//! | magic | the 8 bytes of [`MAGIC`] |
//! | checksum | XXH3-64 of all that follows, little-endian |
//! | format version | a postcard `u32` |
//! | sources | postcard |
//! | build | a postcard `u64` that names the layout of the last part |
//! | rules and automaton | postcard |
//!
//! The last part changes from build to build, so any other build compiles the sources again. The format version
//! covers only the parts before it.

use anyhow::{Context, bail, ensure};
use patc_dsl::load::Sources;
use patc_engine::rewrite::RuleSet;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// The line endings make a file that went through a text conversion fail at once.
pub const MAGIC: &[u8; 8] = b"\x89PATB\r\n\0";
const FORMAT_VERSION: u32 = 1;
const DAMAGED: &str = "it is truncated or altered; compile it again";

fn build() -> u64 {
    let mut hash = Xxh3::new();
    let ours = [env!("CARGO_PKG_VERSION"), patc_engine::automaton::COMPILED_FORM];
    ours.iter().chain(&patc_dsl::COMPILED_FORM).for_each(|text| hash.update(text.as_bytes()));
    hash.digest()
}

pub fn write(sources: &Sources, rules: &RuleSet) -> anyhow::Result<Vec<u8>> {
    let mut sources = sources.clone();
    // An identity is an absolute path, which would make the output depend on where it was built.
    sources.files.iter_mut().for_each(|file| file.source.identity.clear());
    let body = postcard::to_stdvec(&(FORMAT_VERSION, sources, build(), rules))?;
    Ok([MAGIC.as_slice(), &xxh3_64(&body).to_le_bytes(), &body].concat())
}

/// The sources, and the compiled rules if this build can use them as they are.
pub fn read(bytes: &[u8]) -> anyhow::Result<(Sources, Option<Stored<'_>>)> {
    let rest = bytes.strip_prefix(MAGIC).context("it is not a file that `patc compile` wrote")?;
    let (checksum, body) = rest.split_first_chunk::<8>().context(DAMAGED)?;
    ensure!(u64::from_le_bytes(*checksum) == xxh3_64(body), DAMAGED);
    let (version, rest): (u32, _) = postcard::take_from_bytes(body).ok().context(DAMAGED)?;
    if version != FORMAT_VERSION {
        bail!("it has format version {version}, and this patc reads up to {FORMAT_VERSION}; use a newer patc");
    }
    let ((sources, written_by), rest): ((Sources, u64), _) = postcard::take_from_bytes(rest).ok().context(DAMAGED)?;
    let used = sources.files.iter().flat_map(|file| &file.imports).map(|import| &import.1);
    ensure!(used.chain(&sources.roots).all(|&file| (file as usize) < sources.files.len()), DAMAGED);
    Ok((sources, (written_by == build()).then_some(Stored(rest))))
}

/// The rules and automaton, as this build writes them. Anyone can put a checksum right, so they are not trusted.
pub struct Stored<'a>(&'a [u8]);

impl Stored<'_> {
    /// Rules that are safe to run. Whether they are those of `sources` is for [`Stored::confirm`] to say.
    pub fn decode(&self, sources: &Sources) -> anyhow::Result<RuleSet> {
        let is_whole = |(RuleSet { program, automaton }, rest): &(RuleSet, &[u8])| {
            rest.is_empty() && program.is_well_formed(sources) && automaton.fits(program.rules.len())
        };
        Ok(postcard::take_from_bytes(self.0).ok().filter(is_whole).context(DAMAGED)?.0)
    }

    /// Refuses them unless they are `rules`, which were compiled from the same sources.
    pub fn confirm(&self, rules: &RuleSet) -> anyhow::Result<()> {
        ensure!(postcard::to_stdvec(rules)? == self.0, DAMAGED);
        Ok(())
    }
}
