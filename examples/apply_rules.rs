//! Applies one rule to one function: `cargo run --example apply_rules`.

const RULES: &str = "
rule mul_by_power_of_two {
    mul(x, const c)
    if is_power_of_two(c)
    => shl(x, log2(c))
}";

const IR: &str = "
define i32 @times_eight(i32 %x) {
  %y = mul i32 %x, 8
  ret i32 %y
}";

fn main() -> Result<(), patc::Error> {
    let rules = patc::Rules::parse("example.pat", RULES)?;
    let output = rules.apply(IR.as_bytes(), &patc::Options::default())?;

    let text = String::from_utf8_lossy(&output.ir);
    assert!(text.contains("%y = shl i32 %x, 3"));
    println!("{text}");
    for (rule, count) in &output.fires {
        println!("; {rule}: {count}");
    }
    Ok(())
}
