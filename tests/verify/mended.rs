//! Rules that are wrong in a corner of the world, each with a program that shows it and a twin that is right.

use crate::support::{Folder, run};
use crate::{ROOT, verdicts};
use patc_targets::llvm_tool;

/// What `@check` returns, by LLVM's own folding.
fn answer(module: impl AsRef<[u8]>) -> String {
    let folded = run(&llvm_tool("opt"), &["-O2", "-S"], module);
    let first = folded.split_once("@check()").unwrap().1.lines().nth(1).unwrap();
    first.strip_prefix("  ret ").expect("`@check` folds to a constant").to_owned()
}

#[test]
fn the_wrong_rule_is_refuted_or_does_not_fire_and_its_twin_is_proved_and_fires() {
    let files = std::fs::read_dir(format!("{ROOT}/tests/verify/mended")).unwrap().map(|entry| entry.unwrap().path());
    let programs: Vec<_> = files.filter(|path| path.extension().unwrap() == "ll").collect();
    assert!(programs.len() > 10);
    for program in programs {
        let (folder, rules) = (Folder::with(&[]), program.with_extension("pat"));
        let all = verdicts(&folder.expect(0, &format!("patc verify {rules:?}; test $? -le 1")));
        let rewritten = |flags: &str| folder.expect(0, &format!("patc opt {program:?} -p {rules:?} {flags}"));
        let untouched = rewritten("--limit 0");
        assert!(all["wrong"].0 == "refuted" || rewritten("--disable mended") == untouched, "{rules:?}: {all:?}");
        assert_eq!(all["mended"].0, "proved", "{rules:?}: {all:?}");
        let mended = rewritten("--disable wrong");
        assert_ne!(mended, untouched, "{rules:?}");
        assert_eq!(answer(mended), answer(untouched), "{rules:?}");
    }
}
