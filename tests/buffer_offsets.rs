//! Random buffer offsets reach the same bytes before and after `std.amdgpu.soffset`, lane by lane, under each reading
//! of the bounds check, wherever the promises that were made are true.

#[allow(dead_code)]
#[path = "support/interpret.rs"]
mod interpret;
mod support;

use fastrand::Rng;
use interpret::Function;
use std::fmt::Write;

const IN_BOUNDS: &str = "buffer-in-bounds";
const CHECKED_WHOLE: &str = "soffset-is-bounds-checked";
const NON_NEGATIVE: &str = "buffer-offsets-non-negative";
const IDLE: u32 = 1 << 31;
const SIZE: u64 = 4;
const WAVES: usize = 12;
const LANES: usize = 4;

/// The first two arguments are uniform.
const PARAMETERS: [&str; 4] = ["%a", "%b", "%x", "%y"];

enum Tree {
    Constant(u32),
    /// An argument, with only some of its bits kept and then some set.
    Leaf {
        argument: usize,
        kept: u32,
        set: u32,
    },
    Operation(&'static str, Box<[Tree; 2]>),
}

impl Tree {
    fn leaf(random: &mut Rng, argument: usize) -> Tree {
        let kept = *random.choice(&[0x3c, 0xfc, 0xffc, 0xff00, 0xff, 0x7fff_fffc, u32::MAX]).unwrap();
        let set = *random.choice(&[0, 0, 0, 0, 2, 16, 0x100, 0xffff_fff0, 0xffff_ff00]).unwrap();
        Tree::Leaf { argument, kept, set }
    }

    fn random(random: &mut Rng, depth: u32) -> Tree {
        if depth == 0 || random.u8(..5) == 0 {
            let argument = random.usize(..PARAMETERS.len());
            return Tree::leaf(random, argument);
        }
        let (op, constant) = match random.u8(..10) {
            0 => (*random.choice(&["shl", "shl nuw"]).unwrap(), Some(random.u32(1..5))),
            1 => (*random.choice(&["mul", "mul nuw"]).unwrap(), random.choice([3, 12, 4096, -4_i32 as u32])),
            2 | 3 => (*random.choice(&["add", "or disjoint"]).unwrap(), random.choice([4, 16, 4096, -16_i32 as u32])),
            _ => (*random.choice(&["add", "add", "add", "add nuw", "add nsw", "or disjoint"]).unwrap(), None),
        };
        let left = Tree::random(random, depth - 1);
        let right = constant.map_or_else(|| Tree::random(random, depth - 1), Tree::Constant);
        Tree::Operation(op, Box::new([left, right]))
    }

    /// Appends its instructions, and gives its operand.
    fn write(&self, body: &mut String) -> String {
        let (op, left, right) = match self {
            Tree::Constant(bits) => return (*bits as i32).to_string(),
            Tree::Leaf { argument, kept, set } => {
                let name = format!("%v{}", body.len());
                writeln!(body, "  {name} = and i32 {}, {}", PARAMETERS[*argument], *kept as i32).unwrap();
                ("or", name, (*set as i32).to_string())
            }
            Tree::Operation(op, parts) => (*op, parts[0].write(body), parts[1].write(body)),
        };
        let name = format!("%v{}", body.len());
        writeln!(body, "  {name} = {op} i32 {left}, {right}").unwrap();
        name
    }

    /// Its exact value times `scale`, if every addend and partial sum in it is as `buffer-offsets-non-negative` promises.
    fn small(&self, arguments: [u32; 4], scale: u64) -> Option<u64> {
        let value = match self {
            Tree::Constant(bits) => scale.checked_mul((*bits).into())?,
            Tree::Leaf { argument, kept, set } => scale.checked_mul((arguments[*argument] & kept | set).into())?,
            Tree::Operation(op, parts) => match (&op[..3], &**parts) {
                ("shl", [inner, Tree::Constant(by)]) => inner.small(arguments, scale.checked_mul(1 << by)?)?,
                ("mul", [inner, Tree::Constant(by)]) => inner.small(arguments, scale.checked_mul((*by).into())?)?,
                (_, [left, right]) => {
                    let (left, right) = (left.small(arguments, scale)?, right.small(arguments, scale)?);
                    let is_poison = *op == "or disjoint" && (left / scale) & (right / scale) != 0;
                    (!is_poison).then_some(left + right)?
                }
            },
        };
        (value <= (1 << 31) - SIZE).then_some(value)
    }
}

struct Access {
    offset: Tree,
    soffset: Tree,
    records: u64,
    is_masked: bool,
    is_atomic: bool,
}

impl Access {
    fn random(random: &mut Rng) -> Access {
        let depth = random.u32(1..5);
        Access {
            offset: Tree::random(random, depth),
            soffset: if random.u8(..4) == 0 { Tree::leaf(random, 1) } else { Tree::Constant(0) },
            records: random.choice([1 << 10, 1 << 20, (1 << 31) - 2, u32::MAX.into()]).unwrap(),
            is_masked: random.u8(..3) == 0,
            is_atomic: random.u8(..6) == 0,
        }
    }

    fn function(&self, name: usize) -> String {
        let mut body = String::new();
        let (mut voffset, soffset) = (self.offset.write(&mut body), self.soffset.write(&mut body));
        if self.is_masked {
            writeln!(body, "  %on = icmp ult i32 %x, %y").unwrap();
            writeln!(body, "  %masked = select i1 %on, i32 {voffset}, i32 {}", IDLE as i32).unwrap();
            voffset = "%masked".to_owned();
        }
        let call = if self.is_atomic { "atomic.add.i32(i32 1, " } else { "load.i32(" };
        format!(
            "define i32 @f{name}(i32 inreg %a, i32 inreg %b, i32 %x, i32 %y) {{\n{body}  \
             %d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) @g, i16 0, i64 {}, i32 0)\n  \
             %r = call i32 @llvm.amdgcn.raw.ptr.buffer.{call}ptr addrspace(8) %d, i32 {voffset}, i32 {soffset}, i32 0)\n  \
             ret i32 %r\n}}\n",
            self.records
        )
    }

    fn keeps(&self, promise: &str, arguments: [u32; 4], [voffset, soffset]: [u64; 2]) -> bool {
        let is_idle = self.is_masked && arguments[2] >= arguments[3];
        match promise {
            IN_BOUNDS => is_idle || voffset + soffset + SIZE <= self.records,
            NON_NEGATIVE => self.offset.small(arguments, 1).is_some_and(|whole| whole + soffset + SIZE <= 1 << 31),
            _ => true,
        }
    }

    /// Where each byte is, if it passes the check; and for an atomic, whether its offsets are aligned.
    fn reaches(&self, reading: usize, [voffset, soffset]: [u64; 2]) -> (Vec<Option<u64>>, bool) {
        let (sum, wrapped) = (voffset + soffset, (voffset + soffset) % (1 << 32));
        let (checked, start) = [(voffset, sum), (sum, sum), (wrapped, wrapped)][reading];
        let bytes = (0..SIZE).map(|byte| (checked + byte < self.records).then_some(start + byte)).collect();
        (bytes, self.is_atomic && (voffset | soffset) % SIZE == 0)
    }
}

/// Each function of a module, made to return the two offsets of its access.
fn offsets_in(module: &str) -> Vec<Function> {
    let mut text = String::new();
    for line in module.lines().filter(|line| !line.contains("make.buffer.rsrc") && !line.starts_with("declare")) {
        if let Some((_, operands)) = line.split_once("addrspace(8) %d, ") {
            let offsets: Vec<&str> = operands.split(", ").collect();
            writeln!(text, "  %first = insertelement <2 x i32> poison, {}, i32 0", offsets[0]).unwrap();
            writeln!(text, "  %both = insertelement <2 x i32> %first, {}, i32 1", offsets[1]).unwrap();
        } else {
            writeln!(text, "{}", line.replace(" inreg", "").replace("ret i32 %r", "ret <2 x i32> %both")).unwrap();
        }
    }
    Function::all_in(&text)
}

/// `None` if one of them is poison.
fn offsets(function: &Function, arguments: [u32; 4]) -> Option<[u64; 2]> {
    let lanes = function.run(&arguments.map(|bits| vec![Some(bits.into())]), None)?;
    Some([lanes[0]? as u64, lanes[1]? as u64])
}

fn argument(random: &mut Rng) -> u32 {
    let any = random.u32(..);
    random.choice([0, any % 64, any % 64, any % 4096, any, !(any % 64), IDLE - any % 64]).unwrap()
}

/// Gives how many accesses changed, and in how many lanes they were compared.
fn compare(promises: &[&str], seed: u64) -> (usize, usize) {
    let mut random = Rng::with_seed(seed);
    let accesses: Vec<Access> = (0..support::cases(1500)).map(|_| Access::random(&mut random)).collect();
    let functions = accesses.iter().enumerate().map(|(name, access)| access.function(name));
    let module = format!("@g = external addrspace(1) global i8\n{}", functions.collect::<String>());
    let mut command = vec!["opt", "-", "--cpu", "gfx942", "-p", "patterns/amdgpu/soffset.pat"];
    command.extend(promises.iter().flat_map(|promise| ["--assume", promise]));
    let rewritten = support::run(support::PATC, &command, &module);
    let lines = Vec::from_iter(rewritten.lines());
    let unmasked = lines.windows(2).filter(|pair| pair[0].contains("= select ") && pair[1].contains("= add nuw "));
    assert!(unmasked.count() > 0, "no constant left a mask with {promises:?}");
    let (before, after) = (offsets_in(&module), offsets_in(&rewritten));

    let readings = if promises.contains(&CHECKED_WHOLE) { 1..3 } else { 0..3 };
    let (mut changed, mut compared) = (0, 0);
    for ((access, before), after) in accesses.iter().zip(&before).zip(&after).filter(|it| it.0.1.text != it.1.text) {
        changed += 1;
        for _ in 0..WAVES {
            let (a, b, mut soffsets) = (argument(&mut random), argument(&mut random), Vec::new());
            for _ in 0..LANES {
                let arguments = [a, b, argument(&mut random), argument(&mut random)];
                let Some(old) = offsets(before, arguments) else { continue };
                if !promises.iter().all(|promise| access.keeps(promise, arguments, old)) {
                    continue;
                }
                let story = format!("{promises:?}, on {arguments:?}:\n{}\n{}", before.text, after.text);
                let new = offsets(after, arguments).unwrap_or_else(|| panic!("poison with {story}"));
                for reading in readings.clone() {
                    assert_eq!(
                        access.reaches(reading, old),
                        access.reaches(reading, new),
                        "reading {reading}, {story}"
                    );
                }
                soffsets.push(new[1]);
                assert_eq!(new[1], soffsets[0], "`soffset` is not uniform with {story}");
                compared += 1;
            }
        }
    }
    (changed, compared)
}

#[test]
fn every_lane_reaches_the_same_bytes() {
    let promise_sets: [&[&str]; 5] =
        [&[], &[IN_BOUNDS], &[CHECKED_WHOLE], &[IN_BOUNDS, NON_NEGATIVE], &[CHECKED_WHOLE, NON_NEGATIVE]];
    for (seed, promises) in (0..).zip(promise_sets) {
        let (changed, compared) = compare(promises, seed);
        println!("{promises:?}: {changed} accesses changed, {compared} lanes agree");
        assert!(changed >= 20 && compared >= 500, "too little was tested with {promises:?}");
    }
}
