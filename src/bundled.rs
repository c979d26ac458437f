//! The rule files of `patterns/`, which are part of the program. `std.amdgpu.soffset` is `amdgpu/soffset.pat`.

use include_dir::{Dir, File, include_dir};
use patc_dsl::diagnostic::nearest;
use patc_dsl::load::Source;

static PATTERNS: Dir = include_dir!("$CARGO_MANIFEST_DIR/patterns");

/// Every rule file with its dotted name, in load order.
fn all() -> Vec<(String, &'static File<'static>)> {
    let (mut folders, mut files) = (vec![&PATTERNS], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().to_string_lossy();
            files.extend(path.strip_suffix(".pat").map(|stem| (format!("std.{}", stem.replace('/', ".")), file)));
        }
    }
    files.sort_by(|a, b| a.0.cmp(&b.0));
    files
}

pub fn looks_bundled(name: &str) -> bool {
    name == "std" || name.starts_with("std.")
}

/// The file, or the files of the folder, that a dotted name stands for.
pub fn find(wanted: &str) -> Result<Vec<Source>, String> {
    let all = all();
    let is_wanted = |name: &str| name.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let source = |(name, file): &(String, &File)| Source {
        identity: name.clone(),
        name: name.clone(),
        text: String::from_utf8_lossy(file.contents()).into_owned(),
    };
    let found: Vec<Source> = all.iter().filter(|file| is_wanted(&file.0)).map(source).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let names = all.iter().flat_map(|(name, _)| [name.as_str(), name.rsplit_once('.').map_or("", |split| split.0)]);
    let help =
        nearest(wanted, names).map_or("`patc list` shows them".to_owned(), |near| format!("did you mean `{near}`?"));
    Err(format!("no bundled rules are named `{wanted}`; {help}"))
}
