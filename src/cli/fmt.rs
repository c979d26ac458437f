use super::diff::difference;
use super::{Success, colour, files_under, message, print, say};
use crate::files;
use crate::rules::{self, Drawn};
use anyhow::ensure;
use patc_dsl::load::{SourceFile, Sources};
use std::path::{Path, PathBuf};

/// Put rule files in the one style, keeping their comments and their meaning
#[derive(clap::Args)]
pub struct Args {
    /// .pat files, or folders of them; `-`, which is standard input, or a pipe is formatted to standard output
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write nothing: show what would change, and fail if anything would
    #[arg(long)]
    check: bool,
}

impl Args {
    fn file(&self, path: &Path) -> Success {
        let bytes = files::read(path, rules::SOURCE_BYTES)?;
        let source = rules::source(if files::is_standard(path) { Path::new("<stdin>") } else { path }, &bytes);
        let is_text = !encoding_rs::UTF_8.decode(&bytes).2;
        ensure!(is_text, "{} is not UTF-8, so formatting would lose some of its text", source.name);
        let formatted = patc_dsl::format::format(&source.text).map_err(|errors| {
            let files = vec![SourceFile { source: source.clone(), imports: Vec::new() }];
            Drawn::from(errors.render(&Sources { files, roots: vec![0] }, colour()))
        })?;
        let is_same = formatted.as_bytes() == bytes;
        if self.check && !is_same {
            print(&match formatted == source.text {
                true => format!("{} begins with a byte order mark\n", source.name),
                false => difference(&source.text, &formatted, [&source.name; 2]),
            })?;
            return Ok(false);
        } else if !self.check && !files::is_replaceable(path) {
            print(&formatted)?;
        } else if !is_same {
            files::write(path, formatted.as_bytes())?;
        }
        Ok(true)
    }
}

pub fn run(args: &Args) -> Success {
    let mut paths = Vec::new();
    for path in &args.paths {
        let is_folder = path.is_dir() && !files::is_standard(path);
        let found = if is_folder { files_under(path, &["pat"])? } else { vec![path.clone()] };
        ensure!(!found.is_empty(), "there are no .pat files in {}", path.display());
        paths.extend(found);
    }
    let is_well = |path: &&PathBuf| args.file(path).inspect_err(|error| say(&message(error))).unwrap_or(false);
    Ok(paths.iter().filter(is_well).count() == paths.len())
}
