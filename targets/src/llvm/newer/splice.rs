//! Puts the bodies that rules changed into the original text. All else stays byte for byte.
//!
//! LLVM numbers nodes, attribute groups and blocks afresh when it prints, so each number is taken back to the original's.

use super::NODE_LIST;
use super::items::{Edit, Item, Role, edited, items};
use super::lower::listed_nodes;
use super::spellings::{Spellings, group_key};
use super::tokens::{Kind, Token, enclosed, parts, span};
use anyhow::{Context, ensure};
use rustc_hash::FxHashMap;

struct Splice<'a> {
    spellings: &'a Spellings,
    printed: &'a str,
    /// The printed groups, nodes and declarations, by the text of their names.
    defined: FxHashMap<&'a str, &'a Item<'a>>,
    /// The output's name for each of those that it has.
    names: FxHashMap<&'a str, String>,
    /// Those that the original lacks, and that are yet to be added.
    wanted: Vec<&'a Item<'a>>,
    next_node: u64,
    next_group: u64,
}

/// `changed` says, for each definition in order, whether to take its body from `printed`. `edits` are made too.
pub fn splice(
    original: &str,
    printed: &str,
    changed: &[bool],
    spellings: &Spellings,
    mut edits: Vec<Edit>,
) -> anyhow::Result<String> {
    let (old_items, new_items): (Vec<Item>, Vec<Item>) = (items(original).collect(), items(printed).collect());
    check_numbered_types(&old_items, &new_items)?;
    let mut splice = Splice::new(&old_items, &new_items, printed, spellings)?;
    let pairs = definitions(&old_items).zip(definitions(&new_items)).zip(changed).filter(|(_, changed)| **changed);
    let pairs: Vec<(&Item, &Item)> = pairs.map(|(pair, _)| pair).collect();
    let blocks = renumbered_blocks(&pairs);
    let line_end =
        if original.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" };
    let mut replaced = pairs.iter().peekable();
    for item in &old_items {
        if let Some((old, new)) = replaced.next_if(|(old, _)| old.span() == item.span()) {
            let ((old_header, old_body), (new_header, new_body)) = (old.header_and_body(), new.header_and_body());
            edits.extend(renumber_parameters(old_header, new_header));
            edits.push((span(old_body), splice.restored(new_body).replace('\n', line_end)));
        } else if item.tokens[0].text.starts_with("uselistorder") && !pairs.is_empty() {
            // It lists each use of a value, and there may now be more or fewer.
            edits.push((item.span(), String::new()));
        } else {
            edits.extend(renumber_block_addresses(&item.tokens, &blocks));
        }
    }
    let mut additions = String::new();
    while let Some(item) = splice.wanted.pop() {
        additions += &format!("{}{line_end}", splice.addition(item));
    }
    if !additions.is_empty() {
        edits.push((original.len()..original.len(), format!("{line_end}{additions}")));
    }
    Ok(edited(original, 0..original.len(), edits))
}

fn definitions<'a>(items: &'a [Item<'a>]) -> impl Iterator<Item = &'a Item<'a>> {
    items.iter().filter(|item| item.role == Role::Definition)
}

/// `%7` may be a type or a value, so a type that LLVM has renumbered cannot be taken back.
fn check_numbered_types(old: &[Item], new: &[Item]) -> anyhow::Result<()> {
    fn types<'a>(items: &[Item<'a>]) -> FxHashMap<u32, Vec<&'a str>> {
        let typed = items.iter().filter(|item| item.tokens[0].kind == Kind::Local);
        typed.filter_map(|it| Some((it.tokens[0].number()?, it.tokens.iter().map(|it| it.text).collect()))).collect()
    }
    let old = types(old);
    let changed = types(new).into_iter().filter(|(number, body)| old.get(number) != Some(body)).min();
    changed
        .map_or(Ok(()), |(number, _)| anyhow::bail!("cannot keep the number of the type `%{number}`; give it a name"))
}

/// The name of each parameter, where it has one.
fn parameters<'t, 'a>(header: &'t [Token<'a>]) -> impl Iterator<Item = Option<&'t Token<'a>>> {
    let after_name = header.iter().position(|token| token.kind == Kind::Global).map_or(0, |name| name + 1);
    let list = enclosed(&header[after_name..]).unwrap_or_default();
    parts(list).map(|part| part.get(1..)?.last().filter(|last| last.kind == Kind::Local))
}

fn renumber_parameters(old: &[Token], new: &[Token]) -> impl Iterator<Item = Edit> {
    let pairs = parameters(old).zip(parameters(new)).filter_map(|(old, new)| old.zip(new));
    let numbered = pairs.filter(|(old, _)| old.number().is_some());
    numbered.map(|(old, new)| (old.span(), new.text.to_owned())).collect::<Vec<Edit>>().into_iter()
}

/// The new number of each numbered block, by its function and its old number. Rules never add or remove a block.
fn renumbered_blocks<'a>(pairs: &[(&Item<'a>, &Item<'a>)]) -> FxHashMap<(&'a str, u32), u32> {
    // The first block's label is optional, so they are paired from the last.
    fn labels(item: &Item) -> Vec<u32> {
        let labels = item.tokens.iter().rev().filter(|token| token.kind == Kind::Label);
        labels.filter_map(|label| label.text.trim_end_matches(':').parse().ok()).collect()
    }
    let mut blocks = FxHashMap::default();
    for (old, new) in pairs {
        let function = old.name().map_or("", Token::name);
        blocks.extend(labels(old).into_iter().map(|label| (function, label)).zip(labels(new)));
    }
    blocks
}

fn renumber_block_addresses<'a>(tokens: &[Token<'a>], blocks: &FxHashMap<(&'a str, u32), u32>) -> Vec<Edit> {
    let addresses = tokens.array_windows::<5>().filter(|[keyword, ..]| keyword.text == "blockaddress");
    let edit = |[_, _, function, _, block]: &[Token<'a>; 5]| {
        Some((block.span(), format!("%{}", blocks.get(&(function.name(), block.number()?))?)))
    };
    addresses.filter_map(edit).collect()
}

impl<'a> Splice<'a> {
    fn new(old: &'a [Item], new: &'a [Item], printed: &'a str, spellings: &'a Spellings) -> anyhow::Result<Self> {
        let named = |items: &'a [Item], role: Role| {
            items.iter().filter(move |item| item.role == role).filter_map(|item| Some((item.name()?, item)))
        };
        let list = new.iter().find(|item| item.tokens[0].name() == NODE_LIST).context("a fault in patc itself")?;
        let nodes = list.tokens.iter().filter(|token| token.kind == Kind::Node).map(|node| node.text);
        ensure!(nodes.clone().count() == listed_nodes(old).count(), "the module has a `!{NODE_LIST}` of its own");
        let mut names: FxHashMap<&str, String> = nodes.zip(listed_nodes(old).map(str::to_owned)).collect();
        for (name, group) in named(new, Role::Group) {
            names.extend(spellings.groups.get(&group_key(&printed[group.span()])).map(|old| (name.text, old.clone())));
        }
        let declared: FxHashMap<&str, &Item> =
            named(old, Role::Declaration).map(|(it, item)| (it.name(), item)).collect();
        let mut defined = FxHashMap::default();
        for (name, item) in named(new, Role::Declaration).filter(|(name, _)| name.name().starts_with("llvm.")) {
            let is_hidden = spellings.globals.contains_key(&name.name().replacen("llvm.", "llvm.patc.", 1));
            ensure!(!is_hidden, "a rule made a call of `{}`, whose signature is another in this LLVM", name.name());
            if !declared.contains_key(name.name()) && !spellings.globals.contains_key(name.name()) {
                defined.insert(name.text, item);
            }
        }
        defined.extend(named(new, Role::Group).chain(named(new, Role::Node)).map(|(name, item)| (name.text, item)));
        let next = |kind: Kind| {
            let used = old.iter().flat_map(|item| &item.tokens).filter(|token| token.kind == kind);
            used.filter_map(Token::number).max().map_or(0, |last| u64::from(last) + 1)
        };
        let (next_node, next_group) = (next(Kind::Node), next(Kind::Group));
        Ok(Splice { spellings, printed, defined, names, wanted: Vec::new(), next_node, next_group })
    }

    /// The output's name for a printed group, node or new intrinsic.
    fn name(&mut self, token: &Token) -> Option<String> {
        let (&printed, &item) = self.defined.get_key_value(token.text)?;
        let name = self.names.entry(printed).or_insert_with(|| {
            self.wanted.push(item);
            let counter = match token.kind {
                Kind::Node => &mut self.next_node,
                Kind::Group => &mut self.next_group,
                _ => return printed.to_owned(),
            };
            *counter += 1;
            format!("{}{}", &printed[..1], *counter - 1)
        });
        Some(name.clone())
    }

    fn restored(&mut self, tokens: &[Token]) -> String {
        let mut edits = self.spellings.restore(tokens);
        edits.extend(tokens.iter().filter_map(|token| Some((token.span(), self.name(token)?))));
        edited(self.printed, span(tokens), edits)
    }

    /// Each LLVM gives an intrinsic its own attributes, and might not know ours.
    fn addition(&mut self, item: &Item) -> String {
        match item.tokens.split_last() {
            Some((last, bare)) if item.role == Role::Declaration && last.kind == Kind::Group => self.restored(bare),
            _ => self.restored(&item.tokens),
        }
    }
}
