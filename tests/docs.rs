//! The manual's examples work as written.
//!
//! A fenced block whose language is followed by a name is saved under that name. Any other `pat` block must pass
//! `patc check`. In a `console` block each `$` line is run, and must print the lines after it, in order, among others.

mod support;

use patc_dsl::builtins::{Builtin, Sort};
use std::path::{Path, PathBuf};
use support::Folder;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")])
        .collect()
}

fn run_session(folder: &Folder, session: &str) {
    let plugin = std::env::current_exe().unwrap().with_file_name("libpatc_plugin.so");
    for step in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let said = folder.expect(0, &format!("plugin='{}'; {{ {command}; }} 2>&1", plugin.display()));
        let mut lines = said.lines();
        for wanted in shown.lines() {
            assert!(lines.any(|line| line.contains(wanted)), "`{command}` did not print `{wanted}`:\n{said}");
        }
    }
}

#[test]
fn the_examples_run() {
    let mut checked = 0;
    for page in pages() {
        let (text, folder) = (std::fs::read_to_string(&page).unwrap(), Folder::with(&[]));
        for block in text.split("\n```").skip(1).step_by(2) {
            let (info, body) = block.split_once('\n').unwrap();
            match info.split_once(' ').unwrap_or((info, "")) {
                ("console", _) => run_session(&folder, body),
                ("pat", "") => {
                    assert_eq!(Folder::with(&[("example.pat", body)]).expect(0, "patc check example.pat"), "")
                }
                (_, "") => continue,
                (_, name) => folder.write(name, format!("{body}\n")),
            }
            checked += 1;
        }
    }
    assert!(checked >= 15, "only {checked} examples were found");
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose = text.split("\n```").step_by(2).flat_map(|part| part.split('`').step_by(2));
        for link in prose.flat_map(|part| part.split("](").skip(1)) {
            let target = link.split([')', '#']).next().unwrap();
            assert!(
                target.contains("://") || page.parent().unwrap().join(target).exists(),
                "{}: {target}",
                page.display()
            );
        }
    }
}

/// With `BLESS=1` it writes the table instead.
#[test]
fn the_table_of_guards_is_current() {
    let row = |builtin: &Builtin| {
        let info = builtin.info();
        let parameters = Vec::from_iter(info.parameters.iter().map(|parameter| parameter.0)).join(", ");
        let gives =
            if info.result == Sort::Mask { "constant".to_owned() } else { format!("{:?}", info.result).to_lowercase() };
        format!("| `{}({parameters})` | {gives} | {} |\n", info.name, info.doc)
    };
    let table =
        format!("\n| name | gives | meaning |\n|---|---|---|\n{}\n", Builtin::ALL.iter().map(row).collect::<String>());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/guards.md");
    let page = std::fs::read_to_string(path).unwrap();
    let (start, end) = (page.find("-->\n").unwrap() + 4, page.find("<!-- end").unwrap());
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, [&page[..start], &table, &page[end..]].concat()).unwrap();
    } else {
        assert!(page[start..end] == table, "run this test with BLESS=1 to renew docs/guards.md");
    }
}
