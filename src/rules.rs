//! Finds and loads the rules that a user names: files, folders, compiled files and bundled names.

use crate::files::{self, Listing};
use crate::{bundled, compiled};
use anyhow::{Context, anyhow, bail};
use patc_dsl::diagnostic::{Diagnostics, nearest};
use patc_dsl::load::{Library, Source, Sources};
use patc_dsl::params::{self, Setting};
use patc_dsl::syntax::Import;
use patc_dsl::{Analysis, limits};
use patc_engine::rewrite::RuleSet;
use std::collections::HashMap;
use std::path::Path;

/// The most bytes in a compiled file.
const COMPILED_BYTES: u64 = 1 << 30;
/// Enough of a rule file to tell that it is past the limit, even in UTF-16.
pub const SOURCE_BYTES: u64 = 2 * limits::FILE_BYTES as u64 + 4;

/// Rules that have no errors, with the text that messages about them point into.
pub struct Loaded {
    pub sources: Sources,
    pub rules: RuleSet,
    /// Lines on what was skipped in the folders that were named.
    pub warnings: String,
}

/// Where `use` lines lead: within a compiled file's own sources, to the bundled files, or to the disk.
#[derive(Default)]
pub struct Files {
    /// By identity, what each file that came in a compiled file uses.
    stored: HashMap<String, Vec<(Import, Source)>>,
    warnings: String,
}

/// A rule file on disk. Its identity is its real path, if it has one; a pipe has not.
pub fn source(path: &Path, bytes: &[u8]) -> Source {
    let identity = std::fs::canonicalize(path).unwrap_or_else(|_| Path::new(".").join(path));
    Source {
        identity: identity.to_string_lossy().into_owned(),
        name: path.display().to_string(),
        text: files::decode(bytes),
    }
}

pub fn read_source(path: &Path) -> anyhow::Result<Source> {
    Ok(source(path, &files::read(path, SOURCE_BYTES)?))
}

impl Library for Files {
    fn import(&self, from: &Source, import: &Import) -> Result<Source, String> {
        if let Some(stored) = self.stored.get(&from.identity) {
            let used = stored.iter().find(|used| used.0 == *import);
            return used.map(|used| used.1.clone()).ok_or_else(|| "the compiled file lacks this source".to_owned());
        }
        match import {
            Import::Bundled(name) => (bundled::find(name)?.into_iter().find(|file| file.name == *name))
                .ok_or_else(|| format!("`{name}` is a folder, and `use` takes a file")),
            Import::Relative(path) => {
                let folder = Path::new(&from.name).parent().unwrap_or(Path::new(""));
                read_source(&folder.join(path)).map_err(|error| format!("{error:#}"))
            }
        }
    }
}

/// What one name stands for.
enum Found {
    Roots(Vec<Source>),
    Ready(Box<Loaded>),
}

impl Files {
    /// With `ready_made`, rules that this build has compiled are taken as they are.
    fn find(&mut self, name: &Path, ready_made: bool) -> anyhow::Result<Found> {
        if let Some(dotted) = name.to_str().filter(|name| bundled::looks_bundled(name)) {
            if let Some((sources, rules)) = (ready_made && dotted == "std").then(bundled::compiled).flatten() {
                return Ok(Found::Ready(Box::new(Loaded { sources, rules, warnings: String::new() })));
            }
            match bundled::find(dotted) {
                Ok(files) => return Ok(Found::Roots(files)),
                Err(why) if !name.exists() && !dotted.ends_with(".pat") => bail!(why),
                Err(_) => {}
            }
        }
        if name.is_dir() {
            let Listing { files: paths, warnings } = files::under(name, &["pat"])?;
            self.warnings += &warnings;
            anyhow::ensure!(!paths.is_empty(), "there are no .pat files in {}", name.display());
            return Ok(Found::Roots(paths.iter().map(|path| read_source(path)).collect::<anyhow::Result<_>>()?));
        }
        let is_named_compiled = name.extension().is_some_and(|extension| extension == "patb");
        let bytes = files::read(name, if is_named_compiled { COMPILED_BYTES } else { SOURCE_BYTES })?;
        if !is_named_compiled && !bytes.starts_with(compiled::MAGIC) {
            return Ok(Found::Roots(vec![source(name, &bytes)]));
        }
        self.unpack(name, &bytes, ready_made).with_context(|| format!("cannot load {}", name.display()))
    }

    fn unpack(&mut self, name: &Path, bytes: &[u8], ready_made: bool) -> anyhow::Result<Found> {
        let (mut sources, stored) = compiled::read(bytes)?;
        for (index, file) in sources.files.iter_mut().enumerate() {
            file.source.identity = format!("{}#{index}", name.display());
        }
        if let Some(stored) = stored.as_ref().filter(|_| ready_made) {
            return Ok(Found::Ready(Box::new(Loaded {
                rules: stored.decode(&sources)?,
                sources,
                warnings: String::new(),
            })));
        }
        let source = |file: u32| sources.files[file as usize].source.clone();
        for file in &sources.files {
            let used = file.imports.iter().map(|(import, used)| (import.clone(), source(*used)));
            self.stored.insert(file.source.identity.clone(), used.collect());
        }
        let roots: Vec<Source> = sources.roots.iter().map(|&root| source(root)).collect();
        if let Some(stored) = stored {
            stored.confirm(&RuleSet::new(patc_dsl::analyse(roots.clone(), self).program))?;
        }
        Ok(Found::Roots(roots))
    }
}

/// Faults in rule files, already drawn with their source lines.
#[derive(Debug)]
pub struct Drawn {
    pub text: String,
    /// What was drawn, if it came from reading rules.
    pub(crate) analysis: Option<Box<(Diagnostics, Sources)>>,
}

impl From<String> for Drawn {
    fn from(text: String) -> Drawn {
        Drawn { text, analysis: None }
    }
}

impl std::fmt::Display for Drawn {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.text.trim_end())
    }
}

impl std::error::Error for Drawn {}

impl Loaded {
    /// Compiles rules in the order named. Faults in them come as a [`Drawn`] error.
    ///
    /// A compiled file is held to its sources, so what is said of these rules is true of those that it would run.
    pub fn new(names: &[impl AsRef<Path>], colour: bool) -> anyhow::Result<Loaded> {
        Loaded::load(names, colour, false)
    }

    /// The same, but quicker for `std` or a compiled file by itself, which is not compiled again.
    pub fn for_running(names: &[impl AsRef<Path>], colour: bool) -> anyhow::Result<Loaded> {
        Loaded::load(names, colour, names.len() == 1)
    }

    fn load(names: &[impl AsRef<Path>], colour: bool, ready_made: bool) -> anyhow::Result<Loaded> {
        let (mut library, mut roots) = (Files::default(), Vec::new());
        for name in names {
            match library.find(name.as_ref(), ready_made)? {
                Found::Ready(ready) => return Ok(*ready),
                Found::Roots(sources) => roots.extend(sources),
            }
        }
        Ok(Loaded::compile(roots, &library, colour)?)
    }

    pub fn compile(roots: Vec<Source>, library: &Files, colour: bool) -> Result<Loaded, Drawn> {
        Loaded::checked(patc_dsl::analyse(roots, library), library.warnings.clone(), colour)
    }

    fn checked(analysis: Analysis, warnings: String, colour: bool) -> Result<Loaded, Drawn> {
        if analysis.diagnostics.has_errors() {
            let text = analysis.diagnostics.render(&analysis.sources, colour);
            return Err(Drawn { text, analysis: Some(Box::new((analysis.diagnostics, analysis.sources))) });
        }
        Ok(Loaded { sources: analysis.sources, rules: RuleSet::new(analysis.program), warnings })
    }

    /// The same rules, with these values for their parameters.
    pub fn set(self, settings: &[Setting], colour: bool) -> anyhow::Result<Loaded> {
        if settings.is_empty() {
            return Ok(self);
        }
        let sources = params::set(&self.rules.program, &self.sources, settings).map_err(anyhow::Error::msg)?;
        let roots = sources.roots.iter().map(|&root| sources.files[root as usize].source.clone());
        let loaded = Loaded::checked(patc_dsl::analyse(roots.collect(), &sources), self.warnings, colour);
        let all: Vec<String> = settings.iter().map(|Setting { name, value }| format!("`{name}={value}`")).collect();
        Ok(loaded
            .map_err(|it| Drawn { text: format!("{}note: this is after setting {}", it.text, all.join(", ")), ..it })?)
    }

    /// For each rule, whether it has one of these names. A name that no rule has is an error.
    pub fn select(&self, names: &[String]) -> anyhow::Result<Vec<bool>> {
        let all = || self.rules.program.rules.iter().map(|rule| rule.name.as_str());
        if let Some(unknown) = names.iter().find(|name| !all().any(|known| known == *name)) {
            let help = nearest(unknown, all()).map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            return Err(anyhow!("no rule that is loaded is named `{unknown}`{help}"));
        }
        Ok(all().map(|name| names.iter().any(|wanted| wanted == name)).collect())
    }
}
