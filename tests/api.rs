//! The public Rust API.

use patc::{Options, Rules};
use std::path::Path;

const DOUBLE: &str = include_str!("plugin/double.pat");
const LOOP: &[u8] = include_bytes!("plugin/loop.ll");

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn text(rules: &Rules, ir: &[u8], options: &Options) -> String {
    String::from_utf8(rules.apply(ir, options).unwrap().ir).unwrap()
}

#[test]
fn options_choose_rules_and_promises() {
    let rules = Rules::parse("double.pat", DOUBLE).unwrap();
    let fires = |options: Options| rules.apply(LOOP, &options).unwrap().fires;
    assert_eq!(fires(Options::default()), [("shift_to_sum".to_owned(), 1)]);
    assert_eq!(fires(options(|set| set.assume.push("products".into()))), [("shift_to_product".to_owned(), 1)]);
    assert_eq!(fires(options(|set| set.disable.push("shift_to_sum".into()))), []);
    let misspelt = rules.apply(LOOP, &options(|set| set.assume.push("product".into()))).unwrap();
    assert!(misspelt.warnings.contains("did you mean `products`?"));
}

#[test]
fn the_target_comes_from_the_options() {
    let rules = Rules::parse("a.pat", "rule r for amdgpu { shl(x, 1) if generation() == 9 => add(x, x) }").unwrap();
    let fires = |cpu: &str| {
        let target = options(|set| (set.triple, set.cpu) = (Some("amdgcn-amd-amdpal".into()), Some(cpu.into())));
        assert!(text(&rules, LOOP, &target).contains("amdgcn-amd-amdpal"));
        rules.apply(LOOP, &target).unwrap().fires.len()
    };
    assert_eq!([fires("gfx942"), fires("gfx1100")], [1, 0]);
}

#[test]
fn bitcode_goes_in_and_out() {
    let rules = Rules::load([Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/plugin/double.pat")]).unwrap();
    let bitcode = rules.apply(LOOP, &options(|set| set.bitcode = true)).unwrap().ir;
    assert!(bitcode.starts_with(b"BC"));
    let none = Rules::parse("empty.pat", "").unwrap();
    assert!(text(&none, &bitcode, &Options::default()).contains("%twice = add i32 %seen, %seen"));
}

#[test]
fn threads_with_small_stacks_can_share_bundled_rules() {
    let rules = Rules::load(["std.algebra"]).unwrap();
    let apply = || text(&rules, b"define i8 @f(i8 %x) {\n%y = add i8 %x, 0\nret i8 %y\n}", &Options::default());
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, apply).unwrap();
        for thread in Vec::from_iter((0..4).map(spawn)) {
            assert!(thread.join().unwrap().contains("ret i8 %x"));
        }
    });
}

#[test]
fn faults_are_errors_that_say_where() {
    let rules = Rules::parse("a.pat", "rule r { shl(x, 1) => error(\"no shifts\") }").unwrap();
    let errors = [
        (Rules::parse("a.pat", "rule r { shll(x, 1) => x }").unwrap_err(), "a.pat:1:10"),
        (Rules::load(["std.algebr"]).unwrap_err(), "did you mean `std.algebra`?"),
        (rules.apply(b"define oops", &Options::default()).unwrap_err(), "<input>:1:8"),
        (rules.apply(LOOP, &Options::default()).unwrap_err(), "in function `wait`"),
        (rules.apply(LOOP, &options(|set| set.cpu = Some("gfx9420".into()))).unwrap_err(), "is not a CPU"),
    ];
    for (error, words) in errors {
        assert!(error.to_string().contains(words), "{error}");
    }
}
