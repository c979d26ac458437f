//! Many operations on one type, as a shader and as a program for the host.
//!
//! Each invocation runs one operation, on one set of operands. Every lane has two words in a buffer. The input begins
//! with a word for each operation, which says where its operands are.

use super::table::{Operation, Type};
use super::values::{CASES, GROUP};
use std::fmt::Write;

/// The names that an operation may read.
const GIVEN: [&str; 6] = ["a", "b", "c", "n", "k", "place"];

const SHADER: &str = r#"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
%In = type target("spirv.VulkanBuffer", [0 x i32], 12, 0)
%Out = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@name = private constant [2 x i8] c"b\00"
declare float @tanf(float)
declare float @powf(float, float)
declare float @exp10f(float)
declare float @ldexpf(float, i32)
declare double @fmod(double, double)
declare double @sqrt(double)
define i32 @get(i32 %at) {
  %in = call %In @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%In %in, i32 %at)
  %word = load i32, ptr addrspace(11) %p
  ret i32 %word
}
define void @put(i32 %at, i32 %word) {
  %out = call %Out @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 %at)
  store i32 %word, ptr addrspace(11) %p
  ret void
}
define void @main() convergent "hlsl.numthreads"="GROUP,1,1" "hlsl.shader"="compute" {
  %id = call i32 @llvm.spv.thread.id(i32 0)
  call void @case(i32 %id)
  ret void
}
"#;

const HOST: &str = r#"
@in = global [INPUT x i32] zeroinitializer
@out = global [OUTPUT x i32] zeroinitializer
@stdout = external global ptr
declare i64 @read(i32, ptr, i64)
declare i64 @fwrite(ptr, i64, i64, ptr)
define i32 @get(i32 %at) {
  %p = getelementptr i32, ptr @in, i32 %at
  %word = load i32, ptr %p
  ret i32 %word
}
define void @put(i32 %at, i32 %word) {
  %p = getelementptr i32, ptr @out, i32 %at
  store i32 %word, ptr %p
  ret void
}
define i32 @main() {
entry:
  call i64 @read(i32 0, ptr @in, i64 u0x7fff0000)
  br label %loop
loop:
  %id = phi i32 [0, %entry], [%next, %loop]
  call void @case(i32 %id)
  %next = add i32 %id, 1
  %more = icmp ult i32 %next, INVOCATIONS
  br i1 %more, label %loop, label %done
done:
  %file = load ptr, ptr @stdout
  call i64 @fwrite(ptr @out, i64 4, i64 OUTPUT, ptr %file)
  ret i32 0
}
"#;

/// The words of one operand, or of one result, for all invocations of an operation.
pub fn words(ty: Type) -> usize {
    2 * CASES * ty.count()
}

#[derive(Default)]
struct Function {
    text: String,
    names: usize,
}

impl Function {
    fn line(&mut self, text: &str) {
        writeln!(self.text, "  {text}").unwrap();
    }

    fn value(&mut self, instruction: &str) -> String {
        self.names += 1;
        self.line(&format!("%v{} = {instruction}", self.names));
        format!("%v{}", self.names)
    }

    fn resize(&mut self, value: &str, from: u32, to: u32) -> String {
        match from.cmp(&to) {
            std::cmp::Ordering::Less => self.value(&format!("zext i{from} {value} to i{to}")),
            std::cmp::Ordering::Equal => value.into(),
            std::cmp::Ordering::Greater => self.value(&format!("trunc i{from} {value} to i{to}")),
        }
    }

    fn get(&mut self, offset: usize) -> String {
        let at = self.value(&format!("add i32 %operands, {offset}"));
        self.value(&format!("call i32 @get(i32 {at})"))
    }

    fn read_lane(&mut self, ty: Type, offset: usize) -> String {
        let (width, mut bits) = (ty.width(), self.get(offset));
        if width > 32 {
            let high = self.get(offset + 1);
            let [low, high] = [bits, high].map(|word| self.resize(&word, 32, 64));
            let high = self.value(&format!("shl i64 {high}, 32"));
            bits = self.value(&format!("or i64 {low}, {high}"));
        }
        let bits = self.resize(&bits, width.next_multiple_of(32), width);
        self.value(&format!("bitcast i{width} {bits} to {}", ty.element))
    }

    fn read(&mut self, name: &str, ty: Type, offset: usize) {
        let mut whole = "poison".to_owned();
        for at in 0..ty.count() {
            let lane = self.read_lane(ty, offset + 2 * at);
            whole = match ty.lanes {
                Some(_) => self.value(&format!("insertelement {ty} {whole}, {} {lane}, i32 {at}", ty.element)),
                None => lane,
            };
        }
        self.line(&format!("%{name} = bitcast {ty} {whole} to {ty}"));
    }

    /// The words of a value that are not zero by its type, each with its place.
    fn words_of(&mut self, value: &str, ty: Type) -> Vec<(usize, String)> {
        let (width, mut words) = (ty.width(), Vec::new());
        for at in 0..ty.count() {
            let lane = ty.lanes.map_or(value.into(), |_| self.value(&format!("extractelement {ty} {value}, i32 {at}")));
            let bits =
                if ty.is_float() { self.value(&format!("bitcast {} {lane} to i{width}", ty.element)) } else { lane };
            words.push((2 * at, self.resize(&bits, width, 32)));
            if width > 32 {
                let high = self.value(&format!("lshr i{width} {bits}, 32"));
                words.push((2 * at + 1, self.resize(&high, width, 32)));
            }
        }
        words
    }

    /// The result of an operation's code, whose own names get a suffix.
    fn compute(&mut self, code: &str, suffix: usize) -> String {
        let rename = |piece: &str| {
            let (name, rest) = piece.split_at(piece.find(|it: char| !it.is_alphanumeric()).unwrap_or(piece.len()));
            if GIVEN.contains(&name) { format!("%{piece}") } else { format!("%{name}.{suffix}{rest}") }
        };
        let mut pieces = code.split('%');
        let code = pieces.next().unwrap_or_default().to_owned() + &String::from_iter(pieces.map(rename));
        let (steps, last) = code.rsplit_once("; ").unwrap_or(("", &code));
        steps.split("; ").for_each(|step| self.line(step));
        self.value(last)
    }
}

/// The function that one invocation runs. Each operation has a block of its own, so that it never meets another's operands.
fn case(ty: Type, operations: &[Operation], code: fn(&Operation) -> &str) -> String {
    let (mut function, stride) = (Function::default(), 2 * ty.count());
    function.line(&format!("%which = udiv i32 %id, {CASES}\n  %case = urem i32 %id, {CASES}"));
    function.line(&format!("%place = urem i32 %id, {GROUP}\n  %skipped = mul i32 %case, {stride}"));
    function.line("%first = call i32 @get(i32 %which)\n  %operands = add i32 %first, %skipped");
    for (at, (name, ty)) in [("a", ty), ("b", ty), ("c", ty), ("n", ty.of("i32"))].into_iter().enumerate() {
        function.read(name, ty, at * words(ty));
    }
    function.read("k", Type { lanes: None, ..ty.of("i32") }, 3 * words(ty));
    function.line("br label %test0");
    let (mut results, mut phis) = (vec!["0".to_owned(); stride], String::new());
    for (at, operation) in operations.iter().enumerate() {
        function.line(&format!("test{at}:\n{phis}  %is{at} = icmp eq i32 %which, {at}"));
        function.line(&format!("br i1 %is{at}, label %run{at}, label %test{}\nrun{at}:", at + 1));
        let result = function.compute(code(operation), at);
        phis.clear();
        for (place, word) in function.words_of(&result, operation.result) {
            let merged = format!("%word{place}.{at}");
            writeln!(phis, "  {merged} = phi i32 [{word}, %run{at}], [{}, %test{at}]", results[place]).unwrap();
            results[place] = merged;
        }
        function.line(&format!("br label %test{}", at + 1));
    }
    function.line(&format!("test{}:\n{phis}  %start = mul i32 %id, {stride}", operations.len()));
    for (place, word) in results.iter().enumerate() {
        let at = function.value(&format!("add i32 %start, {place}"));
        function.line(&format!("call void @put(i32 {at}, i32 {word})"));
    }
    format!("define void @case(i32 %id) convergent {{\n{}  ret void\n}}\n", function.text)
}

pub fn shader(ty: Type, operations: &[Operation]) -> String {
    SHADER.replace("GROUP", &GROUP.to_string()) + &case(ty, operations, |operation| &operation.code)
}

/// It reads the input from a file on standard input, and writes the output.
pub fn host(ty: Type, operations: &[Operation], input_words: usize) -> String {
    let sizes =
        [("INPUT", input_words), ("OUTPUT", operations.len() * words(ty)), ("INVOCATIONS", operations.len() * CASES)];
    let frame = sizes.iter().fold(HOST.to_owned(), |text, (name, size)| text.replace(name, &size.to_string()));
    frame + &case(ty, operations, |operation| &operation.definition)
}
