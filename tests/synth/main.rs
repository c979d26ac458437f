//! `patc infer`, `patc mine` and `patc export`.

mod export;
mod infer;
mod mend;
mod mine;
#[path = "../support/mod.rs"]
mod support;

use support::Folder;

/// What a command prints. Its caches are the folder's own.
fn run(folder: &Folder, status: i32, line: &str) -> String {
    folder.expect(status, &format!("export XDG_CACHE_HOME=\"$PWD/cache\"; {line}"))
}

/// A file's rules on one line, without its comments.
fn flat(text: &str) -> String {
    let code = text.lines().filter(|line| !line.starts_with("//"));
    code.flat_map(str::split_whitespace).collect::<Vec<&str>>().join(" ")
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(flat(text).contains(wanted), "no `{wanted}` in:\n{text}");
}
