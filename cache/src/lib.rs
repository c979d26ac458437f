//! Results on disk, each under a digest of all that it was made from.
//!
//! A cache only saves time, so nothing here fails: an entry that is missing, damaged or cannot be written is a miss.
//! Any number of processes may share one, and it may be deleted at any moment.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Past this size, a cache drops the entries that were used longest ago.
const MOST_BYTES: u64 = 1 << 30;
const TIME_BETWEEN_TRIMS: Duration = Duration::from_secs(3600);
/// An empty file, as old as the last trim.
const TRIM_STAMP: &str = "trimmed";

/// The name of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key([u8; 32]);

impl Key {
    /// The parts must hold everything that the value depends on, the versions of the programs that make it too.
    pub fn of(parts: &[&[u8]]) -> Key {
        let mut digest = Sha256::new();
        for part in parts {
            digest.update((part.len() as u64).to_le_bytes());
            digest.update(part);
        }
        Key(digest.finalize().into())
    }

    fn file_name(&self) -> String {
        self.0.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// What an entry begins with. It ties the value to its name.
    fn checksum(&self, value: &[u8]) -> [u8; 32] {
        Key::of(&[&self.0, value]).0
    }
}

/// The default holds nothing and keeps nothing.
#[derive(Clone, Debug, Default)]
pub struct Cache {
    folder: Option<PathBuf>,
}

impl Cache {
    /// The user's cache of one kind of result: `$XDG_CACHE_HOME/patc/KIND`, or else `~/.cache/patc/KIND`.
    pub fn open(kind: &str) -> Cache {
        let absolute = |variable: &str| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        let home = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")));
        home.map_or_else(Cache::default, |home| Cache::at(home.join("patc").join(kind)))
    }

    /// The folder is the cache's alone, and is made by the first [`Cache::put`].
    pub fn at(folder: PathBuf) -> Cache {
        if is_trim_due(&folder) {
            let _ = trim(&folder, MOST_BYTES);
        }
        Cache { folder: Some(folder) }
    }

    pub fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let path = self.folder.as_ref()?.join(key.file_name());
        let entry = fs::read(&path).ok()?;
        let (checksum, value) = entry.split_first_chunk()?;
        if *checksum != key.checksum(value) {
            return None;
        }
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(value.to_vec())
    }

    /// A reader sees the whole entry or none of it.
    pub fn put(&self, key: &Key, value: &[u8]) {
        if let Some(folder) = &self.folder {
            let _ = write_entry(folder, key, value);
        }
    }
}

fn write_entry(folder: &Path, key: &Key, value: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&key.checksum(value))?;
    file.write_all(value)?;
    file.persist(folder.join(key.file_name()))?;
    Ok(())
}

fn is_trim_due(folder: &Path) -> bool {
    let last = fs::metadata(folder.join(TRIM_STAMP)).and_then(|stamp| stamp.modified()).ok();
    last.and_then(|last| last.elapsed().ok()).is_none_or(|age| age > TIME_BETWEEN_TRIMS)
}

fn trim(folder: &Path, most_bytes: u64) -> io::Result<()> {
    let mut entries: Vec<(SystemTime, u64, PathBuf)> = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        // Another process may have removed it since the listing.
        if let Ok(metadata) = entry.metadata() {
            entries.push((metadata.modified()?, metadata.len(), entry.path()));
        }
    }
    entries.sort();
    let mut kept_bytes: u64 = 0;
    for (_, bytes, path) in entries.into_iter().rev() {
        kept_bytes += bytes;
        if kept_bytes > most_bytes {
            let _ = fs::remove_file(path);
        }
    }
    File::create(folder.join(TRIM_STAMP))?.set_modified(SystemTime::now())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_comes_back_under_its_own_key_only() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path().join("new/kind"));
        cache.put(&Key::of(&[b"ab", b"c"]), b"value");
        assert_eq!(cache.get(&Key::of(&[b"ab", b"c"])).unwrap(), b"value");
        assert_eq!(cache.get(&Key::of(&[b"a", b"bc"])), None);
    }

    #[test]
    fn a_damaged_entry_is_a_miss_until_it_is_put_again() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, key, other) = (Cache::at(folder.path().into()), Key::of(&[b"key"]), Key::of(&[b"other"]));
        cache.put(&key, b"value");
        cache.put(&other, b"value");
        let path = folder.path().join(key.file_name());
        let (whole, misplaced) = (fs::read(&path).unwrap(), fs::read(folder.path().join(other.file_name())).unwrap());
        for damaged in [&[], &whole[..10], &whole[..whole.len() - 1], &[&whole[..], b"!"].concat(), &misplaced] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(cache.get(&key), None);
        }
        cache.put(&key, b"value");
        assert_eq!(cache.get(&key).unwrap(), b"value");
    }

    #[test]
    fn a_folder_that_cannot_be_made_keeps_nothing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (cache, key) = (Cache::at(file.path().join("kind")), Key::of(&[]));
        cache.put(&key, b"value");
        assert_eq!(cache.get(&key), None);
    }

    #[test]
    fn trimming_keeps_what_was_used_last() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, keys) = (Cache::at(folder.path().into()), [0, 1, 2].map(|number| Key::of(&[&[number]])));
        for (age, key) in [300, 200, 100].into_iter().zip(&keys) {
            cache.put(key, &[0; 68]);
            let entry = File::open(folder.path().join(key.file_name())).unwrap();
            entry.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        cache.get(&keys[0]).unwrap();
        trim(folder.path(), 200).unwrap();
        assert_eq!(keys.map(|key| cache.get(&key).is_some()), [true, false, true]);
    }
}
