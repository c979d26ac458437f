//! Random programs over nested arrays and structs, as LLVM IR for a shader and for the host. None is undefined.

use fastrand::Rng;
use std::fmt;

pub const INPUTS: usize = 4;
const WORDS: &str = r#"target("spirv.VulkanBuffer", [0 x i32], 12, 1)"#;
const RECORDS: u32 = 2;

#[derive(Clone, PartialEq)]
enum Type {
    Int(u32),
    Float,
    Vector(u32, Box<Type>),
    Array(u32, Box<Type>),
    Struct(Vec<Type>),
}

const WORD: Type = Type::Int(32);

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Int(width) => write!(f, "i{width}"),
            Type::Float => write!(f, "float"),
            Type::Vector(lanes, lane) => write!(f, "<{lanes} x {lane}>"),
            Type::Array(length, element) => write!(f, "[{length} x {element}]"),
            Type::Struct(fields) => {
                write!(f, "{{ {} }}", Vec::from_iter(fields.iter().map(Type::to_string)).join(", "))
            }
        }
    }
}

impl Type {
    /// With `words`, it has only 32-bit scalars and no padding.
    fn random(rng: &mut Rng, depth: u32, words: bool) -> Type {
        let word = if rng.u8(..4) == 0 { Type::Float } else { WORD };
        match rng.u8(..8) {
            0..4 if depth > 0 => Type::Array(rng.u32(2..5), Type::random(rng, depth - 1, words).into()),
            4..7 if depth > 0 => Type::Struct((0..rng.u8(1..4)).map(|_| Type::random(rng, depth - 1, words)).collect()),
            0 if !words => Type::Int(8 << rng.u32(..4)),
            1 if !words => Type::Vector(rng.u32(2..5), word.into()),
            _ => word,
        }
    }

    fn members(&self) -> Vec<Type> {
        match self {
            Type::Vector(count, element) | Type::Array(count, element) => vec![(**element).clone(); *count as usize],
            Type::Struct(fields) => fields.clone(),
            _ => Vec::new(),
        }
    }

    fn alignment(&self) -> u32 {
        match self {
            Type::Array(..) | Type::Struct(_) => self.members().iter().map(Type::alignment).fold(1, u32::max),
            _ => self.size(),
        }
    }

    fn size(&self) -> u32 {
        let after = |end: u32, member: &Type| end.next_multiple_of(member.alignment()) + member.size();
        match self {
            Type::Int(width) => width / 8,
            Type::Float => 4,
            Type::Vector(lanes, lane) => (lanes * lane.size()).next_power_of_two(),
            _ => self.members().iter().fold(0, after).next_multiple_of(self.alignment()),
        }
    }
}

/// A variable, or a part of one.
#[derive(Clone)]
struct Place {
    pointer: String,
    space: u32,
    ty: Type,
    /// The smallest store that may ignore its type, if any may. Its padding must then stay defined.
    grain: Option<u32>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "ptr addrspace({}) {}", self.space, self.pointer)
    }
}

/// A checksum lives in `%sum`, and a pointer to some `i32` in `%cursor`.
pub struct Program {
    rng: Rng,
    variables: Vec<Place>,
    record: Type,
    globals: String,
    body: String,
    names: u32,
}

/// Adds a line to the body.
macro_rules! emit {
    ($program:ident, $($format:tt)*) => {{
        let line = format!($($format)*);
        $program.body += &(line + "\n");
    }};
}

/// Adds an instruction, and gives its name.
macro_rules! value {
    ($program:ident, $($format:tt)*) => {{
        let (instruction, name) = (format!($($format)*), $program.name());
        emit!($program, "%{name} = {instruction}");
        format!("%{name}")
    }};
}

impl Program {
    pub fn new(seed: u64) -> Program {
        let mut rng = Rng::with_seed(seed);
        let (record, (variables, globals, body)) = (Type::random(&mut rng, 2, true), Default::default());
        let mut program = Program { rng, variables, record, globals, body, names: 0 };
        program.write();
        program
    }

    fn write(&mut self) {
        emit!(self, "%sum = alloca i32\n%cursor = alloca ptr\n%spare = alloca i32");
        emit!(self, "store i32 0, ptr %sum\nstore i32 0, ptr %spare\nstore ptr %spare, ptr %cursor");
        (0..self.rng.u8(2..4)).for_each(|_| self.declare());
        if self.rng.bool() {
            let (pointer, ty) =
                (value!(self, "call ptr addrspace(11) @records()"), Type::Array(RECORDS, self.record.clone().into()));
            self.variables.push(Place { pointer, space: 11, ty, grain: Some(4) });
        }
        (0..self.rng.u8(3..7)).for_each(|_| self.statement(2));
        emit!(self, "br label %end\nend:");
        for (index, variable) in self.variables.clone().iter().enumerate() {
            self.each_scalar(variable, Program::read);
            emit!(self, "call void @output(i32 {index}, i32 {})", self.sum());
        }
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn declare(&mut self) {
        let (space, words, name) = ([0, 0, 10, 3][self.rng.usize(..4)], self.rng.bool(), self.name());
        let ty = match self.variables.last() {
            Some(twin) if self.rng.u8(..4) == 0 && space != 3 => twin.ty.clone(),
            _ => std::iter::repeat_with(|| Type::random(&mut self.rng, 3, words))
                .find(|ty| (8..=100).contains(&ty.size()))
                .unwrap(),
        };
        match space {
            0 => emit!(self, "%{name} = alloca {ty}, align 16"),
            _ => self.globals += &format!("@{name} = internal addrspace({space}) global {ty} undef, align 16\n"),
        }
        let grain = if space == 3 { words.then_some(4) } else { self.rng.bool().then_some(1) };
        let place = Place { pointer: format!("{}{name}", if space == 0 { '%' } else { '@' }), space, ty, grain };
        let byte = self.rng.u8(..2) * 17;
        emit!(self, "call void @llvm.memset.p{space}.i32({place}, i8 {byte}, i32 {}, i1 false)", place.ty.size());
        if self.rng.bool() {
            self.each_scalar(&place, Program::store);
        }
        self.variables.push(place);
    }

    fn sum(&mut self) -> String {
        value!(self, "load i32, ptr %sum")
    }

    fn mix(&mut self, word: &str) {
        let scaled = value!(self, "mul i32 {}, 31", self.sum());
        emit!(self, "store i32 {}, ptr %sum", value!(self, "add i32 {scaled}, {word}"));
    }

    fn word(&mut self) -> String {
        let input = value!(self, "call i32 @input(i32 {})", self.rng.usize(..INPUTS));
        let other = if self.rng.bool() { self.sum() } else { self.rng.u32(..1000).to_string() };
        let mixed = value!(self, "{} i32 {input}, {other}", ["add", "xor", "sub"][self.rng.usize(..3)]);
        value!(self, "lshr i32 {mixed}, {}", self.rng.u8(..4))
    }

    fn below(&mut self, count: u32) -> String {
        if self.rng.u8(..3) == 0 {
            self.rng.u32(..count).to_string()
        } else {
            value!(self, "urem i32 {}, {count}", self.word())
        }
    }

    fn condition(&mut self) -> String {
        let bit = value!(self, "and i32 {}, 4", self.word());
        value!(self, "icmp eq i32 {bit}, 0")
    }

    fn member(&mut self, outer: &Place, index: &str, ty: Type) -> Place {
        Place {
            pointer: value!(self, "getelementptr inbounds {}, {outer}, i32 0, i32 {index}", outer.ty),
            ty,
            ..outer.clone()
        }
    }

    /// Walks down from a variable until `stop`, or to a scalar.
    fn walk(&mut self, stop: &impl Fn(&Place, &mut Rng) -> bool) -> Place {
        let mut place = self.variables[self.rng.usize(..self.variables.len())].clone();
        while let members @ [_, ..] = place.ty.members().as_slice()
            && !stop(&place, &mut self.rng)
        {
            let field = self.rng.usize(..members.len());
            let index =
                if let Type::Struct(_) = place.ty { field.to_string() } else { self.below(members.len() as u32) };
            place = self.member(&place, &index, members[field].clone());
        }
        place
    }

    fn any_place(&mut self) -> Place {
        self.walk(&|_, rng| rng.u8(..3) == 0)
    }

    fn find(&mut self, wanted: impl Fn(&Place) -> bool) -> Option<Place> {
        (0..4).find_map(|_| Some(self.walk(&|place, _| wanted(place))).filter(&wanted))
    }

    fn each_scalar(&mut self, place: &Place, visit: fn(&mut Program, &Place)) {
        let members = place.ty.members();
        if members.is_empty() {
            visit(self, place);
        }
        for (index, ty) in members.into_iter().enumerate() {
            let member = self.member(place, &index.to_string(), ty);
            self.each_scalar(&member, visit);
        }
    }

    fn absorb(&mut self, value: &str, ty: &Type) {
        let word = match ty {
            Type::Int(32) | Type::Float => value!(self, "bitcast {ty} {value} to i32"),
            Type::Int(..32) => value!(self, "sext {ty} {value} to i32"),
            Type::Int(_) => {
                let folded = value!(self, "xor {ty} {value}, {}", value!(self, "lshr {ty} {value}, 29"));
                value!(self, "trunc {ty} {folded} to i32")
            }
            _ => {
                let (index, take) = (self.rng.usize(..ty.members().len()), matches!(ty, Type::Vector(..)));
                let member = match take {
                    true => value!(self, "extractelement {ty} {value}, i32 {index}"),
                    false => value!(self, "extractvalue {ty} {value}, {index}"),
                };
                return self.absorb(&member, &ty.members()[index]);
            }
        };
        self.mix(&word);
    }

    /// A value of a scalar or vector type.
    fn make(&mut self, ty: &Type) -> String {
        match ty {
            Type::Int(32) | Type::Float => value!(self, "bitcast i32 {} to {ty}", self.word()),
            Type::Int(..32) => value!(self, "trunc i32 {} to {ty}", self.word()),
            Type::Int(_) => {
                value!(self, "mul {ty} {}, 81985529216486895", value!(self, "zext i32 {} to {ty}", self.word()))
            }
            _ => ty.members().iter().enumerate().fold("poison".into(), |vector, (index, lane)| {
                value!(self, "insertelement {ty} {vector}, {lane} {}, i32 {index}", self.make(lane))
            }),
        }
    }

    fn read(&mut self, place: &Place) {
        let value = value!(self, "load {}, {place}, align 1", place.ty);
        self.absorb(&value, &place.ty);
    }

    fn store(&mut self, place: &Place) {
        emit!(self, "store {} {}, {place}, align 1", place.ty, self.make(&place.ty));
    }

    /// A part of a variable at any offset, with a type that has nothing to do with its own.
    fn pun(&mut self, stores: bool) -> Option<Place> {
        let whole = self.find(|place| place.grain.is_some())?;
        let ty = match self.rng.u8(..4) {
            0 => Type::Vector(self.rng.u32(2..5), Type::Int(8 << self.rng.u32(..3)).into()),
            1 => Type::Vector(self.rng.u32(2..5), Type::Float.into()),
            _ => Type::Int(8 << self.rng.u32(..4)),
        };
        let bytes = if let Type::Vector(lanes, lane) = &ty { lanes * lane.size() } else { ty.size() };
        let grain = whole.grain.filter(|_| stores).unwrap_or(1);
        let step = grain.max([1, 4, 4, 8][self.rng.usize(..4)]);
        let index = self.below(whole.ty.size().checked_sub(bytes).filter(|_| bytes.is_multiple_of(grain))? / step + 1);
        Some(Place { pointer: value!(self, "getelementptr inbounds [{step} x i8], {whole}, i32 {index}"), ty, ..whole })
    }

    fn copy(&mut self) -> Option<()> {
        let from = self.any_place();
        let to = self.find(|place| place.ty == from.ty)?;
        // Either way of copying may leave padding undefined.
        let is_dense = to.grain.is_none() || to.grain == Some(4);
        if is_dense && self.rng.bool() {
            emit!(self, "store {} {}, {to}, align 1", to.ty, value!(self, "load {}, {from}, align 1", to.ty));
        } else if is_dense || from.grain.is_some() {
            let spaces = format!("p{}.p{}", to.space, from.space);
            emit!(self, "call void @llvm.memmove.{spaces}.i32({to}, {from}, i32 {}, i1 false)", to.ty.size());
        }
        Some(())
    }

    fn fill(&mut self) {
        let place = self.any_place();
        let length = match &place.ty {
            Type::Array(length, element) if place.grain.is_some() => {
                value!(self, "mul i32 {}, {}", self.below(length + 1), element.size())
            }
            ty => ty.size().to_string(),
        };
        let byte = self.make(&Type::Int(8));
        emit!(self, "call void @llvm.memset.p{}.i32({place}, i8 {byte}, i32 {length}, i1 false)", place.space);
    }

    /// A generic pointer to some `i32`.
    fn target(&mut self) -> Option<String> {
        let place = self.find(|place| place.ty == WORD)?;
        Some(if place.space == 0 { place.pointer } else { value!(self, "addrspacecast {place} to ptr") })
    }

    /// Walks a pointer along an array, in either direction, until it meets another.
    fn traverse(&mut self) -> Option<()> {
        let array = self.find(|place| matches!(place.ty, Type::Array(..)))?;
        let (members, forward) = (array.ty.members(), self.rng.bool());
        let (element, pointer) = (&members[0], format!("ptr addrspace({})", array.space));
        let count = value!(self, "add i32 {}, 1", self.below(members.len() as u32));
        let end = value!(self, "getelementptr inbounds {element}, {array}, i32 {count}");
        let (from, to, step) = if forward { (&array.pointer, &end, 1) } else { (&end, &array.pointer, -1) };
        let name = self.name();
        emit!(self, "br label %{name}.in\n{name}.in:\nbr label %{name}\n{name}:");
        emit!(self, "%{name}.at = phi {pointer} [{from}, %{name}.in], [%{name}.next, %{name}]");
        emit!(self, "%{name}.next = getelementptr inbounds {element}, {pointer} %{name}.at, i32 {step}");
        let at = format!("%{name}.{}", if forward { "at" } else { "next" });
        let mut place = Place { pointer: at, ty: element.clone(), ..array.clone() };
        while let Some(last) = place.ty.members().pop() {
            place = self.member(&place, &(place.ty.members().len() - 1).to_string(), last);
        }
        self.read(&place);
        self.store(&place);
        let done = value!(self, "icmp eq {pointer} %{name}.next, {to}");
        emit!(self, "br i1 {done}, label %{name}.out, label %{name}\n{name}.out:");
        Some(())
    }

    fn block(&mut self, depth: u32, label: &str, then: &str) {
        emit!(self, "{label}:");
        (0..self.rng.u8(1..4)).for_each(|_| self.statement(depth - 1));
        emit!(self, "br label %{then}");
    }

    fn control(&mut self, depth: u32) {
        let name = self.name();
        let [a, b, c, out] = ["a", "b", "c", "out"].map(|part| format!("{name}.{part}"));
        match self.rng.u8(..5) {
            0 => {
                emit!(
                    self,
                    "switch i32 {}, label %{out} [i32 0, label %{a} i32 1, label %{b} i32 3, label %{c}]",
                    self.below(5)
                );
                [(&a, &b), (&b, &out), (&c, &out)].into_iter().for_each(|(label, then)| self.block(depth, label, then));
            }
            1 | 2 => {
                emit!(self, "br i1 {}, label %{a}, label %{b}", self.condition());
                let first = if self.rng.u8(..6) == 0 { "end" } else { &out };
                [(&a, first), (&b, &out)].into_iter().for_each(|(label, then)| self.block(depth, label, then));
            }
            _ => {
                let count = self.below(5);
                emit!(self, "br label %{name}.in\n{name}.in:\nbr label %{name}\n{name}:");
                emit!(self, "%{name}.i = phi i32 [0, %{name}.in], [%{name}.next, %{name}.latch]");
                emit!(self, "br i1 {}, label %{a}, label %{out}", value!(self, "icmp ult i32 %{name}.i, {count}"));
                self.block(depth, &a, &b);
                emit!(self, "{b}:");
                let leave = if self.rng.bool() { out.clone() } else { format!("{name}.latch") };
                emit!(self, "br i1 {}, label %{c}, label %{leave}", self.condition());
                self.block(depth, &c, &format!("{name}.latch"));
                emit!(self, "{name}.latch:\n%{name}.next = add i32 %{name}.i, 1\nbr label %{name}");
            }
        }
        emit!(self, "{out}:");
    }

    fn statement(&mut self, depth: u32) {
        while self.try_statement(depth).is_none() {}
    }

    fn try_statement(&mut self, depth: u32) -> Option<()> {
        match self.rng.u8(..if depth == 0 { 12 } else { 16 }) {
            0 | 1 => Some(self.any_place()).map(|place| self.read(&place))?,
            2 | 3 => self
                .find(|place| !matches!(place.ty, Type::Array(..) | Type::Struct(_)))
                .map(|place| self.store(&place))?,
            4 => self.pun(false).map(|place| self.read(&place))?,
            5 => self.pun(true).map(|place| self.store(&place))?,
            6 => self.copy()?,
            7 => self.fill(),
            8 => self.traverse()?,
            9 => {
                let (yes, no) = (self.target()?, self.target()?);
                emit!(
                    self,
                    "store ptr {}, ptr %cursor",
                    value!(self, "select i1 {}, ptr {yes}, ptr {no}", self.condition())
                );
            }
            10 => {
                let old = value!(
                    self,
                    "call i32 @exchange(ptr {}, i32 {})",
                    value!(self, "load ptr, ptr %cursor"),
                    self.word()
                );
                self.mix(&old);
            }
            11 => {
                let place = self.find(|place| place.ty == WORD)?;
                let old = value!(self, "atomicrmw add {place}, i32 {} monotonic", self.word());
                self.mix(&old);
            }
            _ => self.control(depth),
        }
        Some(())
    }

    /// `platform` defines `@input`, `@output` and `@records`.
    fn module(&self, platform: &str, attributes: &str) -> String {
        format!(
            "{platform}\n{}
            define internal i32 @exchange(ptr %at, i32 %new) {{
                %old = load i32, ptr %at
                store i32 %new, ptr %at
                ret i32 %old
            }}
            define void @main() {attributes} {{\n{}ret void\n}}\n",
            self.globals, self.body
        )
    }

    pub fn shader(&self) -> String {
        let element = |handle: &str, binding: u32, index: &str| {
            format!(
                "%h = call {handle} @llvm.spv.resource.handlefrombinding(i32 0, i32 {binding}, i32 1, i32 0, ptr @name{binding})
                %p = call ptr addrspace(11) @llvm.spv.resource.getpointer({handle} %h, i32 {index})"
            )
        };
        let platform = format!(
            r#"target triple = "spirv1.6-unknown-vulkan1.3-compute"
            @name0 = private constant [2 x i8] c"i\00"
            @name1 = private constant [2 x i8] c"o\00"
            @name3 = private constant [2 x i8] c"r\00"
            define internal i32 @input(i32 %i) {{ {} %v = load i32, ptr addrspace(11) %p ret i32 %v }}
            define internal void @output(i32 %i, i32 %v) {{ {} store i32 %v, ptr addrspace(11) %p ret void }}
            define internal ptr addrspace(11) @records() {{ {} ret ptr addrspace(11) %p }}"#,
            element(WORDS, 0, "%i"),
            element(WORDS, 1, "%i"),
            element(&WORDS.replace("i32", &self.record.to_string()), 3, "0"),
        );
        self.module(&platform, r#""hlsl.numthreads"="1,1,1" "hlsl.shader"="compute""#)
    }

    /// `@run` prints each output on a line.
    pub fn host(&self, input: &[u32]) -> String {
        let platform = format!(
            r#"@in = constant [{INPUTS} x i32] [{}]
            @memory = addrspace(11) global [{RECORDS} x {}] zeroinitializer
            @format = constant [4 x i8] c"%u\0A\00"
            declare i32 @printf(ptr, ...)
            define i32 @input(i32 %i) {{ %p = getelementptr i32, ptr @in, i32 %i %v = load i32, ptr %p ret i32 %v }}
            define void @output(i32 %i, i32 %v) {{ call i32 (ptr, ...) @printf(ptr @format, i32 %v) ret void }}
            define ptr addrspace(11) @records() {{ ret ptr addrspace(11) @memory }}
            define i32 @run() {{ call void @main() ret i32 0 }}"#,
            Vec::from_iter(input.iter().map(|word| format!("i32 {word}"))).join(", "),
            self.record,
        );
        self.module(&platform, "")
    }
}
