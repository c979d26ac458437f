//! Reading and writing the user's files.

mod output;

pub use output::{is_replaceable, write};

use anyhow::{Context, bail};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The bytes of a file, up to `most` of them.
pub fn read(path: &Path, most: u64) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = match is_standard(path) {
        true => io::stdin().take(most).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
    };
    read.with_context(|| format!("cannot read {}", path.display())).map(|_| bytes)
}

/// A module as text or bitcode. Without a byte order mark it goes to LLVM untouched: its strings need not be UTF-8.
pub fn read_module(path: &Path) -> anyhow::Result<Vec<u8>> {
    let bytes = read(path, u64::MAX)?;
    Ok(if encoding_rs::Encoding::for_bom(&bytes).is_some() { decode(&bytes).into_bytes() } else { bytes })
}

/// Text as an editor saved it: UTF-8, or whatever its byte order mark says.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Whether a path is a link that leads to nothing, or round in a circle.
pub fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && fs::metadata(path).is_err_and(|error| error.kind() != io::ErrorKind::PermissionDenied)
}

/// What a folder holds of one kind of file.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// A line for each dangling link that is named like one of them.
    pub warnings: String,
}

/// The files under a folder that have one of these extensions, sorted, less hidden ones such as an editor's locks.
pub fn under(folder: &Path, extensions: &[&str]) -> anyhow::Result<Listing> {
    let is_hidden =
        |path: &Path| path != folder && path.file_name().is_some_and(|name| name.as_bytes().starts_with(b"."));
    let is_wanted =
        |path: &Path| path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted));
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut listing = Listing::default();
    for entry in walk.filter_entry(|entry| !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_wanted(entry.path()) => {
                listing.files.push(entry.into_path())
            }
            Ok(_) => {}
            // A link back to a folder around it leads to nothing new.
            Err(error) if error.loop_ancestor().is_some() || error.path().is_some_and(is_hidden) => {}
            Err(error) => match error.path().filter(|path| is_dangling(path)) {
                Some(link) if is_wanted(link) => {
                    listing.warnings += &format!("warning: skipped {}, a link that leads nowhere\n", link.display());
                }
                Some(_) => {}
                None => bail!("cannot read {}: {error}", folder.display()),
            },
        }
    }
    Ok(listing)
}
