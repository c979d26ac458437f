//! Embeds `patterns/`, as text and compiled, so that a run with the bundled rules need not parse them.

use patc_dsl::load::{Library, Source};
use patc_dsl::syntax::Import;
use patc_engine::rewrite::RuleSet;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

struct Bundled(Vec<Source>);

impl Library for Bundled {
    fn import(&self, _: &Source, import: &Import) -> Result<Source, String> {
        self.0.iter().find(|file| *import == Import::Bundled(file.name.clone())).cloned().ok_or_else(String::new)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=patterns");
    let mut files = Vec::new();
    // An editor's lock file is hidden, and is a link that leads nowhere.
    let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in walkdir::WalkDir::new("patterns").into_iter().filter_entry(is_visible) {
        let path = entry?.into_path();
        if let Some(stem) = path.strip_prefix("patterns")?.to_string_lossy().strip_suffix(".pat") {
            let name = format!("std.{}", stem.replace('/', "."));
            files.push(Source { identity: name.clone(), name, text: fs::read_to_string(&path)? });
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let texts: Vec<(&str, &str)> = files.iter().map(|file| (file.name.as_str(), file.text.as_str())).collect();
    fs::write(out.join("texts.rs"), format!("{texts:?}"))?;
    // Errors do not stop the build: the program then reads the text, and `patc check std` shows them.
    let analysis = patc_dsl::analyse(files.clone(), &Bundled(files));
    let compiled = (!analysis.diagnostics.has_errors()).then(|| (analysis.sources, RuleSet::new(analysis.program)));
    Ok(fs::write(out.join("compiled"), postcard::to_stdvec(&compiled)?)?)
}
