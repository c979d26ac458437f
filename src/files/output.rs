//! Writes to whatever a path leads to, and leaves links, modes and devices as they are.

use super::is_standard;
use anyhow::{Context, ensure};
use atomic_write_file::AtomicWriteFile;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

enum Destination {
    StandardOutput,
    /// A device, a pipe, or a file that is already open, as `/dev/fd/3` is. A rename cannot stand in for writing to it.
    Stream,
    /// A plain file, or the place for a new one. The path is no link.
    File(PathBuf),
}

impl Destination {
    fn of(path: &Path) -> io::Result<Destination> {
        if is_standard(path) {
            return Ok(Destination::StandardOutput);
        }
        // The system follows the links first, so it refuses a circle of them, and any that it protects.
        let is_special = match fs::metadata(path) {
            Ok(existing) => !existing.is_file(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            Err(error) => return Err(error),
        };
        let mut path = std::path::absolute(path)?;
        while let Ok(target) = fs::read_link(&path) {
            let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
            if folder.starts_with("/proc") {
                let is_own_output = path.ends_with("1") && folder == fs::canonicalize("/proc/self/fd")?;
                return Ok(if is_own_output { Destination::StandardOutput } else { Destination::Stream });
            }
            path = folder.join(target);
        }
        Ok(if is_special { Destination::Stream } else { Destination::File(path) })
    }
}

/// Whether what was read from this path can be written back to it.
pub fn is_replaceable(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::File(_)))
}

/// Writes a file whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || match Destination::of(path)? {
        Destination::StandardOutput => Ok(io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())?),
        Destination::Stream => Ok(File::options().write(true).append(path.is_file()).open(path)?.write_all(bytes)?),
        Destination::File(target) => replace(&target, bytes),
    };
    let name = if is_standard(path) { "to standard output".into() } else { path.to_string_lossy() };
    write().with_context(|| format!("cannot write {name}"))
}

fn replace(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    ensure!(!path.as_os_str().as_encoded_bytes().ends_with(b"/"), "there is no such folder");
    // A rename asks only the folder's permission, and root may open any file.
    if let Ok(existing) = fs::metadata(path) {
        ensure!(!existing.permissions().readonly(), "it is read-only");
        File::options().write(true).open(path)?;
    }
    let mut file = AtomicWriteFile::open(path).context("cannot make a file in its folder")?;
    file.write_all(bytes)?;
    Ok(file.commit()?)
}
