//! The library's public face. All of it is promised, so it names no type of another crate.

use crate::rules::{self, Files, Loaded};
use crate::with_large_stack;
use patc_dsl::params::Setting;
use patc_engine::rewrite;
use patc_targets::inkwell::context::Context;
use patc_targets::rewrite::Job;
use patc_targets::{Emit, LoadedModule, Request};
use std::fmt;
use std::path::{Path, PathBuf};

/// Rules that are checked and compiled. Load them once; any number of threads can then apply them.
pub struct Rules(Loaded);

/// How to treat one module. Start from [`Options::default`] and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The target triple, in place of the module's.
    pub triple: Option<String>,
    /// The CPU of each function that names none, such as `gfx942`.
    pub cpu: Option<String>,
    /// The promises that rules ask about with `assumed`.
    pub assume: Vec<String>,
    /// The names of rules to skip.
    pub disable: Vec<String>,
    /// Gives bitcode in place of text.
    pub bitcode: bool,
}

/// A module after the rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// LLVM IR, as text or as bitcode.
    pub ir: Vec<u8>,
    /// Each rule that fired and how often, in load order.
    pub fires: Vec<(String, u64)>,
    /// Lines for a person to read, as `patc opt` prints them; usually empty.
    pub warnings: String,
}

/// A fault in the rules, the options or the IR. It displays in the words of the `patc` command, which may change.
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.strip_prefix("error: ").unwrap_or(&self.0).trim_end())
    }
}

/// As it displays, so that one returned from `main` can be read.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

fn attempt<T: Send>(work: impl FnOnce() -> anyhow::Result<T> + Send) -> Result<T, Error> {
    with_large_stack(work).map_err(|error| Error(format!("{error:#}")))
}

impl Rules {
    /// Loads what `patc opt -p` would: files, folders, compiled `.patb` files and bundled names, in order.
    /// `["std"]` is all the bundled rules.
    pub fn load(names: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Rules, Error> {
        let names: Vec<PathBuf> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
        attempt(|| Loaded::for_running(&names, false).map(Rules))
    }

    /// Compiles `text` as if it were the file at `path`, which need not exist. Messages name that path, and
    /// `use "helpers.pat"` looks beside it.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Rules, Error> {
        let source = rules::source(path.as_ref(), text.as_bytes());
        attempt(|| Ok(Rules(Loaded::compile(vec![source], &Files::default(), false)?)))
    }

    /// Gives parameters other values, as `--set NAME=VALUE` does. A name that no loaded file declares is an error.
    ///
    /// ```
    /// let rules = patc::Rules::load(["std"])?.set([("words_in_one_array", "16")])?;
    /// # Ok::<(), patc::Error>(())
    /// ```
    pub fn set(self, values: impl IntoIterator<Item = (impl ToString, impl ToString)>) -> Result<Rules, Error> {
        let values = values.into_iter().map(|(name, value)| (name.to_string(), value.to_string()));
        let settings: Vec<Setting> = values.map(|(name, value)| Setting { name, value }).collect();
        attempt(|| self.0.set(&settings, false).map(Rules))
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.0.rules.program.rules.iter().map(|rule| &rule.name)
    }

    /// Applies the rules to a module, given as text or bitcode, until none applies.
    ///
    /// IR that does not parse or verify is an error. Damaged bitcode can instead
    /// [end the process](crate#llvm-runs-in-your-process).
    pub fn apply(&self, ir: &[u8], options: &Options) -> Result<Output, Error> {
        let Rules(loaded) = self;
        attempt(|| {
            let emit = if options.bitcode { Emit::Bitcode } else { Emit::Llvm };
            let request = Request { triple: options.triple.as_deref(), cpu: options.cpu.as_deref(), emit };
            let chosen = rewrite::Options { disabled: loaded.select(&options.disable)?, ..Default::default() };
            let context = Context::create();
            let mut unit = LoadedModule::read(&context, ir.to_vec(), "<input>", request)?;
            let job = Job { rules: &loaded.rules, options: &chosen, assumed: &options.assume, observer: None };
            let report = unit.rewrite(&job)?;
            let warnings =
                loaded.warnings.clone() + &loaded.unasked(&options.assume) + &loaded.judge(&report, false)?;
            let fired = self.names().zip(report.fires).filter(|(_, fires)| *fires > 0);
            Ok(Output { ir: unit.emit()?, fires: fired.map(|(name, fires)| (name.clone(), fires)).collect(), warnings })
        })
    }
}
