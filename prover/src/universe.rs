//! The types that a rule's input is made of in one [`Region`]: fixed lists, and those that the rule names.

use crate::Machine;
use crate::region::Region;
use crate::vocabulary::{Vocabulary, WIDTHS, accesses_memory, distinct};
use patc_dsl::limits;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Format;
use patc_dsl::scalar::Scalar::{self, Int, Pointer};
use patc_dsl::signature::Shape;
use patc_engine::ir::{Layout, Measure, Natural, Type, TypeData, Types};

const HALF: Scalar = Scalar::Float(Format::Half);
const FLOAT: Scalar = Scalar::Float(Format::Float);
const USUAL_LENGTHS: [u128; 4] = [0, 1, 3, 4];

/// A count of lanes, if it is a vector, and a scalar.
type Shaped = (Option<u32>, Scalar);

/// A layout with the machine's pointers, in which each member is aligned to the size of its largest scalar or vector.
struct Aligned {
    machine: &'static dyn Machine,
    swaps_pointers: bool,
}

fn alignment(types: &Types, ty: Type) -> u64 {
    match types.data(ty) {
        TypeData::Array(_, element) => alignment(types, *element),
        TypeData::Struct { fields, .. } => fields.iter().map(|&field| alignment(types, field)).max().unwrap_or(1),
        _ => types.size(ty).unwrap_or(1),
    }
}

impl Measure for Aligned {
    fn measure(&self, types: &Types, data: &TypeData) -> Layout {
        match data {
            &TypeData::Scalar(Pointer(space)) => {
                let bits = match self.machine.pointer_bits(space).unwrap_or(64) {
                    32 if self.swaps_pointers => 64,
                    64 if self.swaps_pointers => 32,
                    bits => bits,
                };
                Layout { pointer_bits: (bits, bits), ..Natural.measure(types, &TypeData::Scalar(Int(bits))) }
            }
            TypeData::Struct { fields, .. } => {
                let (mut offsets, mut end, mut strictest) = (Vec::new(), 0_u64, 1);
                for &field in fields {
                    let start = end.next_multiple_of(alignment(types, field));
                    offsets.push(start);
                    (end, strictest) = (start + types.size(field).unwrap_or(0), alignment(types, field).max(strictest));
                }
                let size = end.next_multiple_of(strictest);
                Layout { sizes: Some((size, size)), offsets, ..Layout::default() }
            }
            _ => Natural.measure(types, data),
        }
    }

    /// A proof asks its [`World`](crate::world::World) instead.
    fn is_little_endian(&self) -> bool {
        true
    }
}

pub struct Universe {
    pub region: Region,
    pub types: Types,
    pub stack_space: u32,
    /// Of a value.
    pub values: Vec<Type>,
    /// Of a lane index.
    pub indices: Vec<Type>,
    /// Of a GEP index.
    pub steps: Vec<Type>,
    /// That a GEP steps over.
    pub elements: Vec<Type>,
    /// That an alloca or a global holds.
    pub objects: Vec<Type>,
    /// The constant lengths of a `memset` or a copy. If there are none, it may be any.
    pub lengths: Vec<u128>,
    /// How many operands a `..` may stand for.
    pub further_operands: usize,
}

fn named_scalars(words: &Vocabulary) -> impl Iterator<Item = Scalar> + Clone {
    words.scalars.iter().copied().filter(|scalar| scalar.is_supported())
}

fn scalars_and_named(list: &[Scalar], words: &Vocabulary) -> Vec<Shaped> {
    list.iter().copied().chain(named_scalars(words)).map(|scalar| (None, scalar)).collect()
}

fn vectors(count: u32, lanes: &[Scalar], words: &Vocabulary) -> Vec<Shaped> {
    let named = named_scalars(words).filter(|scalar| scalar.width().is_some());
    lanes.iter().copied().chain(named).map(|lane| (Some(count), lane)).collect()
}

/// The more that a rule's other choices cost, the fewer there are.
fn usual_values(words: &Vocabulary, stack: Scalar) -> Vec<Shaped> {
    let has_steps = words.uses(&[Op::GETELEMENTPTR]);
    let has_plain_access = words.ops.iter().any(|&op| accesses_memory(op) && !op.is_intrinsic());
    if words.has_variables || has_plain_access && !has_steps {
        let mut all = scalars_and_named(&[Int(1), Int(8), Int(16), Int(32), Int(64), FLOAT, Pointer(0), stack], words);
        all.extend([(2, Int(8)), (2, Int(16)), (3, Int(16)), (2, FLOAT)].map(|(count, lane)| (Some(count), lane)));
        return all;
    } else if words.accesses_memory() {
        let mut all = scalars_and_named(&[Int(32), Pointer(0), if has_steps { stack } else { Pointer(0) }], words);
        all.push((Some(4), FLOAT));
        return all;
    }
    let scalars = [&WIDTHS.map(Int)[..], &Format::ALL.map(Scalar::Float), &[Pointer(0), stack]].concat();
    let (counts, lanes): (&[u32], &[Scalar]) = match words.mixes_lanes {
        true => (&[2, 3, 4], &[Int(1), Int(4), Int(8), Int(16), Int(32), HALF, FLOAT]),
        false => (&[2], &[Int(1), Int(4), Int(8), HALF, FLOAT]),
    };
    let vectors = counts.iter().chain(&words.lanes).flat_map(|&count| vectors(count, lanes, words));
    scalars_and_named(&scalars, words).into_iter().chain(vectors).collect()
}

/// A denormal mode is the same for every lane.
fn float_values(words: &Vocabulary) -> Vec<Shaped> {
    let scalars = [&Format::ALL.map(Scalar::Float)[..], &[Int(1), Int(16), Int(32), Int(64)]].concat();
    let counts = words.lanes.iter().copied().chain(words.mixes_lanes.then_some(2));
    scalars_and_named(&scalars, words)
        .into_iter()
        .chain(counts.flat_map(|count| vectors(count, &[FLOAT], words)))
        .collect()
}

fn ordinary_values(words: &Vocabulary, stack: Scalar) -> Vec<Shaped> {
    let mut all = scalars_and_named(&[Int(32), FLOAT, Int(1), Int(64), Int(8), HALF, Pointer(0), stack], words);
    let counts = words.lanes.iter().copied().chain(words.mixes_lanes.then_some(4));
    all.extend(counts.flat_map(|count| vectors(count, &[Int(32), Int(8)], words)));
    all
}

/// One width, and enough others for a cast to or from it.
fn values_of_width(width: u32, words: &Vocabulary, stack: Scalar) -> Vec<Shaped> {
    let widths = [width, 1, 8, 32, 64, width + 1, 2 * width].into_iter().filter(|&it| it <= limits::INT_BITS);
    let others = Format::ALL.map(Scalar::Float).into_iter().chain([Pointer(0), stack]);
    let mut all = scalars_and_named(&Vec::from_iter(widths.map(Int).chain(others)), words);
    let counts = words.lanes.iter().copied().chain(words.mixes_lanes.then_some(2));
    all.extend(counts.flat_map(|count| vectors(count, &[Int(width)], words)));
    all
}

/// One count of lanes, and enough others for a shuffle or a `bitcast`.
fn values_with_lanes(count: u32, words: &Vocabulary, stack: Scalar) -> Vec<Shaped> {
    let scalars = [Int(1), Int(8), Int(16), Int(32), Int(64), Int(128), FLOAT, Pointer(0), stack];
    let mut all = vectors(count, &[Int(1), Int(8), Int(32), FLOAT], words);
    all.extend(scalars_and_named(&scalars, words));
    all.extend([(2, Int(1)), (2, Int(8)), (2, Int(32)), (2 * count, Int(16))].map(|(count, lane)| (Some(count), lane)));
    all.extend(words.lanes.iter().flat_map(|&count| vectors(count, &[Int(8), Int(32)], words)));
    all
}

impl Universe {
    pub fn new(words: &Vocabulary, machine: &'static dyn Machine, region: Region) -> Universe {
        let swaps_pointers = region == Region::OtherPointers;
        let mut universe = Universe {
            types: Types::new(Box::new(Aligned { machine, swaps_pointers })),
            region,
            stack_space: if swaps_pointers { 0 } else { machine.stack_space() },
            values: Vec::new(),
            indices: Vec::new(),
            steps: Vec::new(),
            elements: Vec::new(),
            objects: Vec::new(),
            lengths: if words.has_variables { USUAL_LENGTHS.into() } else { Vec::new() },
            further_operands: 2,
        };
        universe.add_values(words, region);
        universe.add_indices(words, region);
        universe.add_aggregates(words);
        match region {
            Region::Layouts => universe.take_odd_layouts(words),
            Region::Lengths => universe.take_other_lengths(),
            _ => {}
        }
        universe
    }

    fn shaped(&mut self, (lanes, scalar): Shaped) -> Type {
        let lane = self.types.scalar(scalar);
        self.types.with_lanes(lane, lanes)
    }

    fn scalars(&mut self, list: impl IntoIterator<Item = Scalar>) -> Vec<Type> {
        distinct(list.into_iter().map(|scalar| self.types.scalar(scalar)))
    }

    fn array(&mut self, length: u64, element: Scalar) -> Type {
        let element = self.types.scalar(element);
        self.types.intern(TypeData::Array(length, element))
    }

    fn record(&mut self, fields: &[Scalar]) -> Type {
        let fields = fields.iter().map(|&field| self.types.scalar(field)).collect();
        self.types.intern(TypeData::Struct { fields, identity: None })
    }

    fn add_values(&mut self, words: &Vocabulary, region: Region) {
        let stack = Pointer(self.stack_space);
        let (shapes, widths) = match region {
            Region::Width(width) => (values_of_width(width, words, stack), vec![width]),
            Region::Lanes(count) => (values_with_lanes(count, words, stack), Vec::new()),
            Region::Flushing => (float_values(words), Vec::new()),
            Region::Examples => (ordinary_values(words, stack), vec![32]),
            _ => (usual_values(words, stack), WIDTHS.into()),
        };
        self.values = distinct(shapes.into_iter().map(|shaped| self.shaped(shaped)));
        if words.ops.iter().any(|op| *op == Op::EXTRACTVALUE || matches!(op.signature().result, Shape::Struct(_))) {
            let with_overflow: Vec<Type> = widths.into_iter().map(|width| self.record(&[Int(width), Int(1)])).collect();
            self.values.extend(with_overflow);
        }
        let void = self.types.intern(TypeData::Void);
        self.values.push(void);
    }

    fn add_indices(&mut self, words: &Vocabulary, region: Region) {
        let named = words.matched.iter().copied().filter(|it| matches!(it, Int(2..=limits::INT_BITS)));
        let further = if let Region::Width(width) = region { Some(Int(width)) } else { None };
        self.steps = self.scalars([Int(32), Int(64)].into_iter().chain(named).chain(further));
        self.indices = distinct([&[self.types.int(4)], &self.steps[..]].concat());
    }

    fn add_aggregates(&mut self, words: &Vocabulary) {
        let held = self.scalars(words.held.iter().copied());
        let (row, pair) = (self.array(3, Int(32)), self.record(&[Int(32), FLOAT]));
        self.elements = distinct([&[self.types.int(8)], &held[..], &[row, pair]].concat());
        let usual = [(4, Int(8)), (3, Int(16)), (5, Int(16)), (3, FLOAT), (2, Int(64)), (2, Pointer(self.stack_space))];
        let arrays = usual.iter().chain(&words.arrays).map(|&(length, element)| self.array(length, element));
        self.objects = distinct(arrays.chain(held));
        if words.takes_aggregates_apart() {
            let aggregates = [pair, self.array(2, Int(16)), self.record(&[Int(8), Int(16)])];
            self.values.extend(aggregates);
            let empty = self.record(&[]);
            self.values.push(empty);
        }
    }

    fn take_odd_layouts(&mut self, words: &Vocabulary) {
        let padded = [self.shaped((Some(3), Int(32))), self.types.int(24), self.record(&[Int(8), Int(32)])];
        let fields = vec![self.types.int(8), self.array(3, Int(16))];
        let inner = self.types.intern(TypeData::Struct { fields, identity: None });
        let nested = self.types.intern(TypeData::Array(2, inner));
        let empty = self.array(0, Int(32));
        self.elements = [&padded[..], &[nested, empty]].concat();
        self.objects =
            vec![padded[2], nested, self.array(2, Int(24)), self.types.intern(TypeData::Array(1, padded[0]))];
        self.steps = distinct([self.steps.clone(), self.scalars([Int(8), Int(128)])].concat());
        self.further_operands = 4;
        if words.uses(&[Op::EXTRACTVALUE, Op::LOAD, Op::STORE]) {
            self.values.extend([padded[2], inner, nested]);
        }
    }

    /// Every length that fits a short object, and those that end near the end of a longer one.
    fn take_other_lengths(&mut self) {
        const SHORT: u128 = 16;
        let sizes = self.objects.iter().filter_map(|&object| self.types.size(object)).map(u128::from);
        let ends = sizes.filter(|&size| size > SHORT).flat_map(|size| [size / 2, size - 1, size]);
        self.lengths = distinct((0..=SHORT).chain(ends).filter(|length| !USUAL_LENGTHS.contains(length)));
    }
}
