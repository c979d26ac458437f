//! Reading and writing the user's files.

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;
use std::fs::{self, File};
use std::io::{self, Read, Write};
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

/// Text as an editor saved it: UTF-8, or whatever its byte order mark says.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Writes a file whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let written = if is_standard(path) {
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        // A device or a pipe cannot be replaced by a rename.
        fs::write(path, bytes)
    } else {
        AtomicWriteFile::open(target).and_then(|mut file| file.write_all(bytes).and_then(|()| file.commit()))
    };
    let name = if is_standard(path) { "to standard output".into() } else { path.to_string_lossy() };
    written.with_context(|| format!("cannot write {name}"))
}

/// The files under a folder that have one of these extensions, sorted, less hidden ones.
pub fn under(folder: &Path, extensions: &[&str]) -> anyhow::Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let visible =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::new();
    for entry in visible {
        let path = entry.with_context(|| format!("cannot read {}", folder.display()))?.into_path();
        if path.is_file()
            && path.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted))
        {
            files.push(path);
        }
    }
    Ok(files)
}
