//! Keeps verdicts on disk, each under all that it rests on.

use crate::prove::Prover;
use crate::verdict::{Gap, Verdict};
use patc_cache::{Cache, Key};
use patc_dsl::print;
use patc_dsl::rules::Rule;
use std::time::Duration;

/// The default keeps nothing.
#[derive(Default)]
pub struct Verdicts {
    cache: Cache,
    /// The program and the solvers.
    makers: Vec<u8>,
}

/// A file that changes gets another identity, as `make` and `ccache` see it.
fn identity(program: &std::path::Path) -> Option<String> {
    let (path, file) = (program.canonicalize().ok()?, program.metadata().ok()?);
    Some(format!("{path:?} {} {:?}", file.len(), file.modified().ok()?))
}

impl Verdicts {
    /// The user's cache.
    pub fn open() -> Verdicts {
        let Some(own) = std::env::current_exe().ok().as_deref().and_then(identity) else { return Verdicts::default() };
        let solvers = ["z3", "cvc5"].map(|name| which::which(name).ok().as_deref().and_then(identity));
        Verdicts { cache: Cache::open("proofs"), makers: format!("{own} {solvers:?}").into_bytes() }
    }

    /// The verdict, with the processor time that it took unless it was kept from an earlier run.
    pub fn of(&self, prover: &Prover, rule: &Rule) -> (Verdict, Option<Duration>) {
        let text = print::standalone(rule, prover.program, prover.sources);
        let options = format!("{:?} {:?}", prover.solvers.timeout(), prover.budget);
        let key = Key::of(&[
            &self.makers,
            text.as_bytes(),
            prover.sources.text(rule.arm.span).as_bytes(),
            options.as_bytes(),
        ]);
        if let Some(kept) = self.cache.get(&key).and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            return (kept, None);
        }
        let (verdict, time) = prover.timed_verdict(rule);
        if !prover.solvers.has_failed()
            && !has_timed_out(&verdict)
            && let Ok(bytes) = postcard::to_stdvec(&verdict)
        {
            self.cache.put(&key, &bytes);
        }
        (verdict, Some(time))
    }
}

/// Another run may be luckier.
fn has_timed_out(verdict: &Verdict) -> bool {
    let Verdict::Unknown(doubt) = verdict else { return false };
    doubt.gaps.iter().any(|gap| matches!(gap, Gap::NoAnswer { .. } | Gap::OverBudget))
}
