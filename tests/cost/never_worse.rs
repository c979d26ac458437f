//! The bundled rules make no function worse, among kernels of the kinds that they once harmed.

use super::{Folder, expect, growth, report, support::cases};
use fastrand::Rng;

const CLANG: &str = "clang-$LLVM -target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O3 -w -c -emit-llvm";

/// A kernel that indexes one or two private arrays, while some other values are live.
fn array_kernel(random: &mut Rng, number: usize) -> String {
    let (ty, size) =
        random.choice([("uint", 4), ("uint", 4), ("float", 4), ("ulong", 8), ("uchar", 1), ("ushort", 2)]).unwrap();
    let length = (random.choice([3, 6, 8, 10, 12, 13, 14, 16, 17, 18, 24, 31, 32]).unwrap() * 4 / size).max(2);
    let (live, lane) = (random.choice([0, 0, 4, 24, 40]).unwrap(), random.choice(["t", "t", "0"]).unwrap());
    let second = random.choice(["a", "a", "a", "b"]).unwrap();
    let mut body = String::new();
    for access in 0..random.choice([1, 2, 3, 6]).unwrap() {
        let (array, index) = (["a", second][access % 2], format!("in[{lane} + i + {access}] % {length}"));
        body += &match random.u8(..4) {
            0 => format!("s += (s & 4 ? {array} + 1 : {array})[{index} / 2];"),
            1 => format!("{array}[{index}] = s;"),
            2 => format!("if (s & {access} + 1) {array}[{index}] += s;"),
            _ => format!("((uchar *){array})[{index}] = s;"),
        };
    }
    let repeat = random.choice(["", "_Pragma(\"nounroll\") for (; i < m; i++)"]).unwrap();
    let each = |count: usize| format!("_Pragma(\"unroll\") for (int j = 0; j < {count}; j++)");
    let (each_element, each_live) = (each(length), each(live));
    format!(
        "kernel void k{number}(global uint *restrict out, global const uint *restrict in, int m) {{
           uint t = __builtin_amdgcn_workitem_id_x(), i = 0, s = t, v[{live} + 1];
           {ty} a[{length}], b[{length}];
           {each_live} v[j] = in[t * 64 + j] * m;
           {each_element} a[j] = in[t] + j, b[j] = 0;
           {repeat} {{ {body} {each_live} v[j] = v[j] * s + j; }}
           {each_element} s = s * 3 + a[j] + {second}[j];
           {each_live} out[t * 64 + j] = v[j];
           out[t] = s;
         }}\n"
    )
}

#[test]
fn promotion_frees_memory_and_harms_no_kernel() {
    let (mut random, total) = (Rng::with_seed(1), cases(60));
    let folder =
        Folder::with(&[("k.cl", &String::from_iter((0..total).map(|number| array_kernel(&mut random, number))))]);
    folder.expect(0, &format!("{CLANG} k.cl -o k.bc"));
    expect(&folder, 0, "patc cost k.bc --fail-if-worse");
    let report = report(&folder, 0, "k.bc");
    let memory = |side: &serde_json::Value| side["scratch"].as_u64().unwrap() + side["lds"].as_u64().unwrap();
    let functions = report["functions"].as_array().unwrap();
    let freed = functions.iter().filter(|it| memory(&it["after"]) < memory(&it["before"])).count();
    assert!(freed > total / 6, "only {freed} of {total} kernels need less memory");
}

/// Each file of `tests/cost/kernels` begins with `// saves N`, the least that it must save on the whole.
#[test]
fn no_example_is_worse_and_each_saves_what_it_says() {
    let folder = Folder::with(&[]);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cost/kernels")).unwrap() {
        let source = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let saving: i64 = source.strip_prefix("// saves ").unwrap().lines().next().unwrap().parse().unwrap();
        folder.write("k.cl", &source);
        folder.expect(0, &format!("{CLANG} k.cl -o k.bc"));
        let totals = &report(&folder, 0, "k.bc --assume buffers-under-4gib --assume buffer-in-bounds")["totals"][0];
        assert!(totals["worse"] == 0 && -growth(totals) >= saving, "{source}{totals:#}");
    }
}
