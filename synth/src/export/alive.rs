//! A rule as pairs of functions for Alive2, with its constants as arguments and its guards assumed.

use super::Exported;
use super::instances::Instances;
use super::ir::{Style, Writer};
use super::symbolic::Lowering;
use crate::evaluate::Sample;
use crate::function::Function;
use crate::holes::constants_of;
use crate::read::rule::Reading;
use crate::sketch::Sketch;
use crate::term::{Operation, Term};
use crate::trial::{Finding, QUICK, can_fire, judge};
use patc_dsl::modifiers::Predicate;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;

const MOST_PAIRS: usize = 24;
/// Alive2 is quick at this width, and reviewers are used to it.
const WIDTH: u32 = 8;

/// Whether the rule is ever abandoned, at a sample's types, where its guards hold and its source is defined.
fn is_ever_abandoned(Instances { sketch, all }: &Instances, like: &Sample) -> bool {
    let itself = Sketch { target: sketch.source.clone(), ..Sketch::clone(sketch) };
    let mut alike =
        all.iter().filter(|it| it.types == like.types && it.picks == like.picks && it.satisfies(&sketch.guards));
    alike.any(|sample| !can_fire(sketch, sample) && judge(&itself, sample, QUICK) != Finding::Idle)
}

fn pair(
    reading: &Reading,
    instances: &Instances,
    sample: &Sample,
    suffix: &str,
    left_out: &mut Vec<String>,
) -> Option<String> {
    let (sketch, mut lowering) = (&reading.sketch, Lowering::new(&reading.sketch, sample));
    let mut assumed = Vec::new();
    for guard in sketch.guards.iter().filter(|guard| !guard.params().is_empty()) {
        match guard {
            Term::Call(Function::NotPoison, _) => {}
            _ if guard.is_about_code() => {
                left_out.push(format!("{}, which is about the code and not its values", super::spelt(reading, guard)))
            }
            _ => assumed.push(lowering.lower(guard)?),
        }
    }
    let target = lowering.lower(&sketch.target)?;
    if is_ever_abandoned(instances, sample) {
        let bit = lowering.sketch.fixed_class(Scalar::Int(1));
        let is_computed = |it: &Term| it.operation().is_some() && matches!(sketch.scalar_of(it), Some(Scalar::Int(_)));
        for constant in constants_of(sketch).into_iter().filter(is_computed) {
            // To assume poison is undefined, so this rules out a constant that folds to poison.
            let constant = lowering.lower(&constant)?;
            assumed.push(Operation::comparison(Op::ICMP, Predicate::EQ, bit, vec![constant.clone(), constant]).into());
        }
        assumed.append(&mut lowering.fits);
    }
    let (style, lowered) = (Style { is_symbolic: true, ..Style::default() }, Sketch { target, ..lowering.sketch });
    let writer = || Writer::new(&lowered, &lowering.sample, &style, &reading.names);
    let source = writer().function(&format!("src{suffix}"), &assumed, &lowered.source)?;
    Some(format!("\n{source}\n{}", writer().function(&format!("tgt{suffix}"), &[], &lowered.target)?))
}

/// One pair for each alternative, operation and predicate.
pub fn write(readings: &[Reading], exported: &mut Exported) -> usize {
    let mut count = 0;
    for reading in readings {
        let instances = Instances::new(&reading.sketch);
        for picks in instances.picks() {
            if count == MOST_PAIRS {
                exported.left_out.push(format!("the cases after the first {MOST_PAIRS}"));
                return count;
            }
            let Some(&sample) = instances.firing(&picks, WIDTH).first() else { continue };
            let suffix = if count == 0 { String::new() } else { format!("_{}", count + 1) };
            match pair(reading, &instances, sample, &suffix, &mut exported.left_out) {
                Some(pair) => {
                    exported.text += &pair;
                    count += 1;
                }
                None => exported.left_out.push("a case whose result depends on what IR cannot ask".to_owned()),
            }
        }
    }
    count
}
