use crate::support::Folder;
use crate::{assert_has, run};

const KERNELS: &str = "
define i32 @smaller(i32 %a, i32 %b) {
  %most = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %excess = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
  %result = sub i32 %most, %excess
  ret i32 %result
}
define i32 @fine(i32 %a, i32 %b) {
  %result = xor i32 %a, %b
  ret i32 %result
}";

#[test]
fn a_miss_becomes_a_rule_and_a_second_run_has_it_from_the_cache() {
    let folder = Folder::with(&[("kernels/a.ll", KERNELS), ("kernels/broken.ll", "define"), ("none.pat", "")]);
    let mine = "patc mine kernels --cpu gfx942 -p none.pat --budget 900";
    assert_has(&run(&folder, 0, &format!("{mine} -o mined.pat")), "broken.ll is left out");
    let mined = String::from_utf8(folder.read("mined.pat")).unwrap();
    assert_has(&mined, "for amdgpu { sub(llvm.umax(x, y), llvm.usub.sat(x, y)) => y }");
    assert!(mined.contains("It saves 2 vector instructions") && mined.contains("`smaller` of kernels/a.ll"), "{mined}");

    let entries = "find cache -type f ! -name trimmed -printf '%p %i\\n' | sort";
    let cached = run(&folder, 0, entries);
    assert!(run(&folder, 0, mine).starts_with(&mined));
    assert_eq!(run(&folder, 0, entries), cached);

    assert_has(&run(&folder, 0, &mine.replace("none.pat", "mined.pat")), "0 kept");
    assert_has(&run(&folder, 1, "patc mine kernels --cpu gfx942 -p mined.pat -o mined.pat"), "among the loaded rules");
}
