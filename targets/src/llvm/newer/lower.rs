//! Newer text to ours. Each line keeps its number, so that LLVM's messages point into the user's file.

use super::changes::{self, Change};
use super::floats::{Literals, Spelling};
use super::items::{Edit, Item, Role, edited};
use super::spellings::{Spellings, group_key};
use super::tokens::{Kind, Token, enclosed, parts, span};
use super::{NODE_LIST, ask};
use patc_dsl::ops::Op;
use rustc_hash::{FxHashMap, FxHashSet};

/// A token whose meaning we do not know.
pub type Unknown<'a> = Token<'a>;

pub struct Lowered<'a> {
    pub text: String,
    pub spellings: Spellings,
    /// Each function that has a stand-in for its body, and why.
    pub left_alone: Vec<(&'a str, Unknown<'a>)>,
    /// The first intrinsic that goes under another name, since our LLVM would misread it.
    pub hidden: Option<Unknown<'a>>,
}

#[derive(Default)]
struct Lowering<'a> {
    text: &'a str,
    spellings: Spellings,
    /// Our name for each global that needs another.
    renamed: FxHashMap<&'a str, String>,
    /// The intrinsics and the variables, some of which are named like intrinsics.
    declared: FxHashSet<&'a str>,
    /// The groups and the functions' headers that hold something unknown, by whether each is a group, and its name.
    tainted: FxHashMap<(bool, &'a str), Unknown<'a>>,
    /// What our LLVM has said so far.
    keywords: FxHashMap<&'a str, bool>,
    debug_syntax: FxHashMap<(&'a str, String), bool>,
}

/// Fails with something unknown that is outside all functions. With `lists_nodes`, the module gains [`NODE_LIST`].
pub fn lower<'a>(text: &'a str, items: &[Item<'a>], lists_nodes: bool) -> Result<Lowered<'a>, Unknown<'a>> {
    let mut lowering = Lowering { text, ..Lowering::default() };
    let hidden = lowering.name_intrinsics(items);
    lowering.find_tainted(items);
    let (mut edits, mut left_alone) = (Vec::new(), Vec::new());
    for item in items {
        match lowering.item(item) {
            Ok(own) => edits.extend(own),
            Err(unknown) => {
                edits.extend(lowering.stand_in(item).ok_or(unknown)?);
                left_alone.extend(item.name().filter(|_| item.role == Role::Definition).map(|it| (it.name(), unknown)));
            }
        }
    }
    for (span, replacement) in &mut edits {
        replacement.extend(text[span.clone()].matches('\n'));
    }
    let mut lowered = edited(text, 0..text.len(), edits);
    if lists_nodes {
        lowered += &format!("\n!{NODE_LIST} = !{{{}}}", listed_nodes(items).collect::<Vec<&str>>().join(", "));
    }
    Ok(Lowered { text: lowered, spellings: lowering.spellings, left_alone, hidden })
}

/// The numbered nodes, but for those that LLVM prints in place.
pub fn listed_nodes<'a>(items: &[Item<'a>]) -> impl Iterator<Item = &'a str> {
    let is_inline = |item: &Item| item.tokens.get(2).is_some_and(|kind| kind.text == "!DIExpression");
    items.iter().filter(move |item| item.role == Role::Node && !is_inline(item)).map(|item| item.tokens[0].text)
}

/// Whether an intrinsic's name is that of one of ours, followed by nothing but overloaded types.
fn is_our_operation<'a>(name: &'a str) -> bool {
    const MOST_OVERLOADS: usize = 8;
    let is_type = |part: &str| {
        let size = ["i", "f", "bf", "p", "v", "nxv"].iter().find_map(|letters| part.strip_prefix(letters));
        size.is_some_and(|size| size.starts_with(|first: char| first.is_ascii_digit()))
    };
    let shorter = |name: &&'a str| name.rsplit_once('.').filter(|(_, last)| is_type(last)).map(|(start, _)| start);
    std::iter::successors(Some(name), shorter).take(MOST_OVERLOADS).any(|name| Op::from_name(name).is_some())
}

impl<'a> Lowering<'a> {
    fn rename(&mut self, global: &Token<'a>, ours: String) {
        self.spellings.globals.insert(ours.clone(), global.text.to_owned());
        self.renamed.insert(global.name(), ours);
    }

    /// LLVM takes a new intrinsic for the old one whose name starts it, and upgrades one whose signature looks old.
    /// Under a name that it has never had, such an intrinsic is just a call with the attributes that it declares.
    fn name_intrinsics(&mut self, items: &[Item<'a>]) -> Option<Unknown<'a>> {
        let variables = items.iter().map(|item| &item.tokens[0]).filter(|first| first.kind == Kind::Global);
        self.declared.extend(variables.map(Token::name));
        let mut hidden = None;
        for item in items.iter().filter(|item| item.role == Role::Declaration) {
            let Some(name) = item.name().filter(|name| name.name().starts_with("llvm.")) else { continue };
            self.declared.insert(name.name());
            let ours = changes::older_intrinsic(name.name()).unwrap_or(name.name());
            let is_part = |token: &&Token| !matches!(token.kind, Kind::Group | Kind::Node | Kind::OtherName);
            let word = |token: &Token| if token.start == name.start { format!("@{ours}") } else { token.text.into() };
            let bare: Vec<String> = item.tokens.iter().filter(is_part).map(word).collect();
            if !ask::keeps_intrinsic(&bare.join(" "), ours) {
                self.rename(name, format!("llvm.patc.{}", &name.name()["llvm.".len()..]));
                hidden = hidden.or(Some(*name));
            } else if ours != name.name() {
                self.rename(name, ours.to_owned());
            }
        }
        hidden
    }

    /// An unknown attribute may forbid what a rule would do to a call, so it taints callers too.
    fn find_tainted(&mut self, items: &[Item<'a>]) {
        let groups = items.iter().filter(|item| item.role == Role::Group);
        let functions = items.iter().filter(|item| matches!(item.role, Role::Definition | Role::Declaration));
        for item in groups.chain(functions) {
            let header = item.header_and_body().0;
            let unknown = self.reword(header).err().or(changes::second_denormal_mode(header).copied());
            if let Some((name, unknown)) = item.name().zip(unknown.or_else(|| self.taint(header))) {
                self.tainted.insert((name.kind == Kind::Group, name.name()), unknown);
            }
        }
    }

    fn taint(&self, tokens: &[Token<'a>]) -> Option<Unknown<'a>> {
        let mut names = tokens.iter().filter(|token| matches!(token.kind, Kind::Group | Kind::Global));
        names.find_map(|name| self.tainted.get(&(name.kind == Kind::Group, name.name())).copied())
    }

    fn item(&mut self, item: &Item<'a>) -> Result<Vec<Edit>, Unknown<'a>> {
        match item.role {
            Role::Definition | Role::Declaration => {
                self.taint(&item.tokens).map_or_else(|| self.reword(&item.tokens), Err)
            }
            Role::Group => self.group(item),
            Role::Node => self.node(item),
            Role::Triple => {
                let older = item.value().and_then(changes::older_triple);
                Ok(older.map(|(triple, _)| (item.tokens[3].span(), format!("\"{triple}\""))).into_iter().collect())
            }
            // LLVM's reader skips the entries of a summary.
            _ if item.tokens[0].text.starts_with('^') => Ok(Vec::new()),
            _ => self.reword(&item.tokens),
        }
    }

    fn group(&mut self, item: &Item<'a>) -> Result<Vec<Edit>, Unknown<'a>> {
        let edits = self.taint(&item.tokens).map_or_else(|| self.reword(&item.tokens), Err)?;
        let key = group_key(&edited(self.text, item.span(), edits.clone()));
        self.spellings.groups.extend(item.name().map(|name| (key, name.text.to_owned())));
        Ok(edits)
    }

    /// What LLVM reads in place of an item that we cannot translate.
    fn stand_in(&mut self, item: &Item<'a>) -> Option<Vec<Edit>> {
        let (name, (header, body)) = (item.name()?, item.header_and_body());
        let ours = self.global(name).unwrap_or_else(|| name.text.to_owned());
        match item.role {
            Role::Group => Some(vec![(item.span(), String::new())]),
            Role::Declaration => Some(vec![(item.span(), format!("declare void {ours}()"))]),
            Role::Definition if body.is_empty() => None,
            Role::Definition if self.taint(header).is_some() => {
                Some(vec![(item.span(), format!("define void {ours}() {{ unreachable }}"))])
            }
            Role::Definition => {
                Some([self.reword(header).ok()?, vec![(span(body), "{ unreachable }".into())]].concat())
            }
            _ => None,
        }
    }

    /// Our spelling of a global, if that differs. One with only a number gets a name, as LLVM would number it afresh.
    fn global(&mut self, global: &Token<'a>) -> Option<String> {
        if let Some(number) = global.number() {
            let ours = format!("patc.unnamed.{number}");
            self.spellings.globals.insert(ours.clone(), global.text.to_owned());
            return Some(format!("@{ours}"));
        }
        self.renamed.get(global.name()).map(|ours| format!("@\"{ours}\""))
    }

    fn is_known(&mut self, token: &Token<'a>) -> bool {
        match token.kind {
            Kind::Word if !token.text.starts_with(|first: char| first.is_ascii_digit() || first == '-') => {
                *self.keywords.entry(token.text).or_insert_with(|| ask::is_keyword(token.text))
            }
            Kind::Global if token.name().starts_with("llvm.") && !self.declared.contains(token.name()) => {
                is_our_operation(token.name())
            }
            _ => true,
        }
    }

    fn reword(&mut self, tokens: &[Token<'a>]) -> Result<Vec<Edit>, Unknown<'a>> {
        let (mut edits, mut literals, mut at) = (Vec::new(), Literals::default(), 0);
        while let Some(token) = tokens.get(at) {
            let mut count = 1;
            if let Some((float, spelling)) = literals.read(token) {
                self.spellings.floats.entry(float).or_insert_with(|| token.text.to_owned());
                if spelling == Spelling::New {
                    self.spellings.has_new_floats = true;
                    edits.push((token.span(), float.old_spelling()));
                }
            } else if let Some(change) = changes::at(&tokens[at..]) {
                let Change::Reworded(taken, text) = change else { return Err(*token) };
                count = taken;
                edits.push((span(&tokens[at..at + count]), text));
            } else if !self.is_known(token) {
                return Err(*token);
            } else if token.kind == Kind::Global {
                edits.extend(self.global(token).map(|ours| (token.span(), ours)));
            }
            at += count;
        }
        Ok(edits)
    }

    /// Debug info does not bear on what code does, so a node loses what our LLVM lacks. It then becomes distinct, to
    /// stay apart from a node that differed only there.
    fn node(&mut self, item: &Item<'a>) -> Result<Vec<Edit>, Unknown<'a>> {
        let Some(at) = item.tokens.iter().take(4).position(|token| token.text.starts_with("!DI")) else {
            return self.reword(&item.tokens);
        };
        let (kind, name) = (item.tokens[at].text, item.tokens[0].text);
        let Some(fields) = enclosed(&item.tokens[at + 1..]) else { return Ok(Vec::new()) };
        if !*self.debug_syntax.entry((kind, String::new())).or_insert_with(|| ask::has_debug_node(kind)) {
            return Ok(vec![(item.span(), format!("{name} = distinct !{{}}"))]);
        }
        let (kept, lost): (Vec<&[Token]>, Vec<&[Token]>) = parts(fields).partition(|it| self.has_field(kind, it));
        if lost.is_empty() {
            return self.reword(&item.tokens);
        }
        let mut texts = Vec::new();
        for field in kept {
            texts.push(edited(self.text, span(field), self.reword(field)?).replace('\n', " "));
        }
        Ok(vec![(item.span(), format!("{name} = distinct {kind}({})", texts.join(", ")))])
    }

    fn has_field(&mut self, kind: &'a str, field: &[Token]) -> bool {
        let [label @ Token { kind: Kind::Label, .. }, value @ ..] = field else { return true };
        let is_named = value.first().is_some_and(|it| it.kind == Kind::Word && it.text.starts_with(char::is_uppercase));
        let sample = format!("{} {}", label.text, if is_named { &self.text[span(value)] } else { "0" });
        *self.debug_syntax.entry((kind, sample)).or_insert_with_key(|(_, sample)| ask::has_debug_field(kind, sample))
    }
}
