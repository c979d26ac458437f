//! Reads and writes the text of an LLVM that is newer than ours.
//!
//! The text is lowered, token by token, to what our LLVM reads. Once rules have run, only the bodies that they changed
//! are taken from our LLVM's print, and spliced into the original.

mod ask;
mod changes;
mod floats;
mod items;
mod lower;
mod spellings;
mod splice;
mod tokens;

use super::function::Definition;
use super::parse::{Retarget, parse};
use super::{VERSION, known_gpu, shim};
use anyhow::{anyhow, bail, ensure};
use floats::{Literals, Spelling};
use inkwell::context::Context;
use inkwell::module::Module;
use items::{Edit, Item, Role, edited, items};
use rustc_hash::FxHashSet;
use spellings::Spellings;
use tokens::{Kind, Token, Tokens};

/// Named metadata that lists the original's nodes, so that the print shows which number each has got.
const NODE_LIST: &str = "patc.nodes";

/// What is kept of a text beside its module.
pub struct Original {
    text: String,
    spellings: Spellings,
    /// The triple to write if the module's is its lowered form.
    newer_triple: Option<String>,
    /// The CPU in that triple.
    cpu: Option<String>,
    /// Each function that rules do not see, and the message that says why.
    left_alone: Vec<(String, String)>,
    /// The functions that rules have changed.
    pub changed: FxHashSet<Definition>,
    /// Whether more than rules may have edited the module, so that none of the text can be kept.
    is_given_up: bool,
}

/// Whether the bytes are text to keep: any with `always`, else one with a sign of a newer LLVM. Newer bitcode is an error.
pub fn is_kept(bytes: &[u8], name: &str, always: bool) -> anyhow::Result<bool> {
    if let Some(producer) = ask::bitcode_producer(bytes) {
        let Some(version) = changes::newer_version(&producer, "LLVM") else { return Ok(false) };
        bail!(
            "{name} is bitcode of LLVM {version}, and patc reads that of {VERSION} and older\n\
             help: pass it as text, from `clang -S -emit-llvm` or `llvm-dis`"
        );
    }
    Ok(always || has_new_syntax(&String::from_utf8_lossy(bytes)))
}

/// All text passes through this, so it holds only the three tokens that it takes to tell.
fn has_new_syntax(text: &str) -> bool {
    let end = Token { kind: Kind::Mark, text: "", start: text.len() };
    let (mut window, mut literals) = ([end; 3], Literals::default());
    Tokens::new(text).chain([end; 2]).any(|next| {
        window = [window[1], window[2], next];
        match window[0].kind {
            _ if literals.read(&window[0]).is_some_and(|(_, spelling)| spelling == Spelling::New) => true,
            Kind::Global => changes::older_intrinsic(window[0].name()).is_some(),
            Kind::Word | Kind::Label | Kind::String => {
                newer_triple(&window).is_some() || changes::at(&window).is_some()
            }
            Kind::OtherName => newer_clang(&window).is_some(),
            _ => false,
        }
    })
}

fn newer_triple<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let [Token { text: "triple", .. }, _, string] = tokens else { return None };
    Some(string.text.trim_matches('"')).filter(|triple| changes::older_triple(triple).is_some())
}

/// The version in `!{!"clang version 23.1.0"}`.
fn newer_clang(tokens: &[Token]) -> Option<u32> {
    let [Token { text: "!", .. }, Token { text: "{", .. }, producer, ..] = tokens else { return None };
    changes::newer_version(producer.text, "clang version ")
}

/// Words for a token that our LLVM lacks, with its place.
struct Places<'a> {
    name: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Places<'a> {
    fn new(name: &'a str, text: &[u8]) -> Self {
        Places { name, line_ends: (0..text.len()).filter(|&at| text[at] == b'\n').collect() }
    }

    fn line(&self, at: usize) -> String {
        format!("{}:{}", self.name, self.line_ends.partition_point(|&end| end < at) + 1)
    }

    fn describe(&self, unknown: &Token) -> String {
        let shown = &unknown.text[..unknown.text.floor_char_boundary(100)];
        format!("{}: patc does not know what `{shown}` means here", self.line(unknown.start))
    }
}

/// Parses text, and keeps it. `retarget` may have a newer triple. Only for text output can anything be left alone.
pub fn read<'c>(
    context: &'c Context,
    bytes: Vec<u8>,
    name: &str,
    retarget: Retarget,
    writes_text: bool,
) -> anyhow::Result<(Module<'c>, Original)> {
    let places = Places::new(name, &bytes);
    let text = String::from_utf8(bytes)
        .map_err(|error| anyhow!("{}: this line is not UTF-8", places.line(error.utf8_error().valid_up_to())))?;
    let all: Vec<Item> = items(&text).collect();
    let mut lowered = lower::lower(&text, &all, writes_text).map_err(|unknown| anyhow!(places.describe(&unknown)))?;
    let written = all.iter().find_map(|item| newer_triple(&item.tokens[1..]));
    let is_new_clang =
        all.iter().filter_map(|item| newer_clang(item.tokens.get(2..)?)).any(|it| it >= changes::NEW_FLOATS_SINCE);
    lowered.spellings.has_new_floats |= written.is_some() || is_new_clang;
    let newer_triple = Some(retarget.triple).filter(|it| !it.is_empty()).or(written);
    let (older_triple, cpu) = newer_triple.and_then(changes::older_triple).unzip();
    let left_alone = lowered.left_alone.iter().map(|(function, why)| (function.to_string(), places.describe(why)));
    let mut original = Original {
        spellings: lowered.spellings,
        newer_triple: newer_triple.filter(|_| older_triple.is_some()).map(str::to_owned),
        cpu: cpu.flatten(),
        left_alone: left_alone.collect(),
        changed: FxHashSet::default(),
        is_given_up: !writes_text,
        text: String::new(),
    };
    if !writes_text {
        original.check_whole()?;
        if let Some(hidden) = lowered.hidden.map(|intrinsic| places.describe(&intrinsic)) {
            bail!("{hidden}\nhelp: write IR as text, and compile that with the LLVM that it came from");
        }
    }
    let retarget = Retarget { triple: older_triple.as_deref().unwrap_or(retarget.triple), ..retarget };
    let module = parse(context, lowered.text.into_bytes(), name, retarget, writes_text).map_err(|error| {
        anyhow!("{error}\nnote: this is the text as translated for LLVM {VERSION}, which patc reads it with")
    })?;
    original.text = text;
    Ok((module, original))
}

/// The triple that our LLVM has for a newer one.
pub fn our_triple(triple: &str) -> Option<String> {
    Some(changes::older_triple(triple)?.0)
}

impl Original {
    /// The CPU that was asked for, or else that of the triple if our LLVM knows it.
    pub fn cpu<'a>(&self, requested: Option<&'a str>) -> anyhow::Result<Option<&'a str>> {
        let (Some(own), Some(triple)) = (&self.cpu, &self.newer_triple) else { return Ok(requested) };
        let Some(requested) = requested.filter(|requested| requested != own) else { return Ok(known_gpu(own)) };
        ensure!(known_gpu(requested) == Some(own), "the triple {triple} is for {own}, but `--cpu` is {requested}");
        Ok(Some(requested))
    }

    /// A line for each function that rules do not see.
    pub fn warnings(&self) -> String {
        let warning = |(function, why): &(String, String)| format!("warning: {why}, so `{function}` is left alone\n");
        self.left_alone.iter().map(warning).collect()
    }

    fn check_whole(&self) -> anyhow::Result<()> {
        let Some((function, why)) = self.left_alone.first() else { return Ok(()) };
        bail!("{why}\nhelp: patc can leave `{function}` alone only when it writes IR as text and runs no LLVM passes")
    }

    /// Readies the module for edits that are not those of rules. The output is then our LLVM's print of it all.
    pub fn give_up(&mut self, module: &Module) -> anyhow::Result<()> {
        if !std::mem::replace(&mut self.is_given_up, true) {
            self.check_whole()?;
            // SAFETY: a live module, which nothing else is reading.
            unsafe {
                shim::patc_erase_named_metadata(module.as_mut_ptr(), shim::Text::new(NODE_LIST));
                shim::patc_drop_broken_debug_info(module.as_mut_ptr());
            }
        }
        Ok(())
    }

    /// The module as text for the LLVM that it came from.
    pub fn write(&self, module: &Module) -> anyhow::Result<String> {
        let print = || module.print_to_string().to_string_lossy().into_owned();
        let ours = module.get_triple().as_str().to_string_lossy().into_owned();
        let triple = format!("target triple = \"{}\"", self.newer_triple.as_ref().unwrap_or(&ours));
        if self.is_given_up {
            let printed = print();
            let restore = |item: Item| match item.role {
                Role::Triple => vec![(item.span(), triple.clone())],
                _ => self.spellings.restore(&item.tokens),
            };
            return Ok(edited(&printed, 0..printed.len(), items(&printed).flat_map(restore).collect()));
        }
        let layout = module.get_data_layout().as_str().to_string_lossy().into_owned();
        let edits = self.retarget(&ours, triple, format!("target datalayout = \"{layout}\""));
        if self.changed.is_empty() {
            return Ok(edited(&self.text, 0..self.text.len(), edits));
        }
        let changed: Vec<bool> =
            super::function::definitions(module).iter().map(|it| self.changed.contains(it)).collect();
        splice::splice(&self.text, &print(), &changed, &self.spellings, edits)
    }

    /// The edits for a triple that was asked for, or that `--cpu` implied.
    fn retarget(&self, ours: &str, triple: String, layout: String) -> Vec<Edit> {
        let lines: Vec<Item> = items(&self.text).filter(|it| matches!(it.role, Role::Triple | Role::Layout)).collect();
        let written = lines.iter().rfind(|item| item.role == Role::Triple).and_then(Item::value).unwrap_or_default();
        if written == self.newer_triple.as_deref().unwrap_or(ours) {
            return Vec::new();
        }
        let removals = lines.iter().map(|line| (line.span(), String::new()));
        removals.chain([(0..0, format!("{layout}\n{triple}\n"))]).collect()
    }
}
