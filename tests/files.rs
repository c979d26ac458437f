//! Links, modes, devices and pipes among the files that patc reads and writes.

mod support;

use support::Folder;

const UNTIDY: &str = "rule add_zero {add(x,0)=>x}\n";
const IR: &str = "define i32 @f(i32 %x) {\n  %r = add i32 %x, 0\n  ret i32 %r\n}\n";

fn folder() -> Folder {
    Folder::with(&[("t/a.pat", UNTIDY), ("t/a.ll", IR)])
}

const READERS: [&str; 7] = [
    "patc check t",
    "patc list t",
    "patc compile t --emit dot",
    "patc opt t/a.ll -p t",
    "patc verify t",
    "patc fmt t",
    "patc test t",
];

/// What each command that reads the folder says, before and after `change`.
fn said_around(change: &str) -> impl Iterator<Item = (String, String)> {
    let folder = folder();
    folder.expect(0, "patc test t --bless");
    let before = READERS.map(|line| folder.expect(0, line));
    folder.expect(0, change);
    before.into_iter().zip(READERS.map(|line| folder.expect(0, line)))
}

#[test]
fn what_editors_leave_and_links_to_nothing_change_no_result() {
    let litter = "cd t && ln -s me@host.1234:5678 .#a.pat && ln -s me@host.1234:5678 .#a.ll && ln -s gone notes \
        && ln -s circle circle && ln -s a.pat/below odd && ln -s . here && mkdir .git && ln -s gone .git/b.pat \
        && mkfifo pipe.pat && for junk in '#a.pat#' a.pat~ .a.pat.swp ._a.pat .#b.pat; do echo junk > $junk; done";
    said_around(litter).for_each(|(before, after)| assert_eq!(before, after));
}

#[test]
fn a_dangling_link_that_is_named_like_a_rule_file_is_skipped_with_a_warning() {
    let warning = "warning: skipped t/b.pat, a link that leads nowhere\n";
    said_around("ln -s gone t/b.pat").for_each(|(before, after)| assert_eq!(before + warning, after));
    let folder = folder();
    folder.expect(0, "ln -s gone t/b.pat");
    let rules = patc::Rules::load([folder.0.path().join("t")]).unwrap();
    assert!(rules.apply(IR.as_bytes(), &Default::default()).unwrap().warnings.contains("t/b.pat, a link"));
    assert!(folder.expect(1, "patc check t/b.pat").starts_with("error: cannot read t/b.pat"));
}

#[test]
fn a_test_that_has_lost_a_part_fails_and_keeps_its_expectation() {
    for part in ["t/a.pat", "t/a.ll"] {
        let folder = folder();
        folder.write("t/a.expected", "old");
        let said = folder.expect(1, &format!("ln -sf gone {part} && patc test t --bless"));
        assert!(said.contains(&format!("{part} is a link that leads nowhere")), "{said}");
        assert_eq!(folder.read("t/a.expected"), b"old");
    }
}

#[test]
fn output_goes_through_links_and_keeps_modes() {
    let folder = folder();
    let output = folder.expect(0, "patc opt t/a.ll");
    folder.expect(0, "mkdir sub && ln -s sub/second first && ln -s ../t/out.ll sub/second");
    let kinds = "stat -c '%F %a' first sub/second t/out.ll";
    let said = folder.expect(0, &format!("umask 027 && patc opt t/a.ll -o first && {kinds}"));
    assert_eq!(said, "symbolic link 777\nsymbolic link 777\nregular file 640\n");
    let said = folder.expect(0, &format!("echo old > first && chmod 604 first && patc opt t/a.ll -o first && {kinds}"));
    assert_eq!(said, "symbolic link 777\nsymbolic link 777\nregular file 604\n");
    assert_eq!(folder.read("t/out.ll"), output.as_bytes());
    let said = folder
        .expect(0, "ln -s t/a.pat link.pat && chmod 600 t/a.pat && patc fmt link.pat && stat -c %a link.pat t/a.pat");
    assert_eq!(said, "777\n600\n");
    folder.expect(0, "patc fmt --check t/a.pat");
}

#[test]
fn output_that_has_no_place_is_refused_and_changes_nothing() {
    let folder = folder();
    let before = folder.expect(0, "ln -s circle circle && ln -s gone/out.ll deep && ls -lA");
    for (output, why) in
        [("circle", "Too many levels"), ("deep", "No such file"), ("t", "Is a directory"), ("new/", "no such folder")]
    {
        let said = folder.expect(1, &format!("patc opt t/a.ll -o {output}"));
        assert!(said.starts_with(&format!("error: cannot write {output}: ")) && said.contains(why), "{said}");
    }
    assert_eq!(folder.expect(0, "ls -lA"), before);
}

#[test]
fn a_read_only_file_is_never_replaced() {
    let folder = folder();
    folder.write("t/a.expected", "old");
    folder.write("t/b.pat", UNTIDY);
    folder.expect(0, "chmod 444 t/a.pat t/a.expected && ln -s t/a.expected link");
    for line in ["patc fmt t", "patc test t --bless", "patc opt t/a.ll -o link", "patc compile t/a.pat -o t/a.expected"]
    {
        assert!(folder.expect(1, line).contains(": it is read-only"), "{line}");
    }
    assert_eq!((folder.read("t/a.pat"), folder.read("t/a.expected")), (UNTIDY.into(), "old".into()));
    // The other file was formatted, and one that needs no change may be read-only.
    folder.expect(0, "chmod 444 t/b.pat && patc fmt t/b.pat");
}

#[test]
fn pipes_and_open_files_are_written_in_place() {
    let folder = folder();
    let output = folder.expect(0, "patc opt t/a.ll");
    for line in [
        "{ echo first; patc opt t/a.ll -o /dev/stdout; echo last; } > log; cat log",
        "echo first > log; patc opt t/a.ll -o /dev/fd/3 3>> log; echo last >> log; cat log",
        "echo first > log; patc opt t/a.ll -o /dev/stderr 2>> log; echo last >> log; cat log",
        "echo first; patc opt t/a.ll -o /dev/fd/3 3>&1 | cat; echo last",
        "echo first; mkfifo pipe; timeout 60 cat pipe & patc opt t/a.ll -o pipe; wait; test -p pipe && echo last",
    ] {
        assert_eq!(folder.expect(0, line), format!("first\n{output}last\n"), "{line}");
    }
}

#[test]
fn a_pipe_is_formatted_to_standard_output() {
    let folder = folder();
    let tidy = folder.expect(0, "patc fmt - < t/a.pat");
    for line in [
        "patc fmt <(cat t/a.pat)",
        "patc fmt /dev/stdin < t/a.pat",
        "mkfifo pipe; cat t/a.pat > pipe & timeout 60 patc fmt pipe",
    ] {
        assert_eq!(folder.expect(0, line), tidy, "{line}");
    }
    assert_eq!(folder.read("t/a.pat"), UNTIDY.as_bytes());
}
