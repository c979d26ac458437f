//! Text to syntax, one item at a time, so that a fault in one item hides none in the next.

mod errors;
mod term;

use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::syntax::{
    self, Arm, ArmResult, Arms, Clause, Definition, File, Import, Item, ItemKind, Name, Term, TermKind,
};
use grammar::{Grammar, Rule};
use pest::Parser;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "grammar.pest"]
    pub struct Grammar;
}

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
type Parsed<T> = Result<T, Diagnostic>;

/// Parses the file numbered `file`, leaving out each item that has a fault.
pub fn parse(file: u32, text: &str, diagnostics: &mut Diagnostics) -> File {
    let mut parsed = File::default();
    let mut offset = 0;
    while !diagnostics.is_full() {
        let (reader, rest) = (Reader { file, offset, depth: 0 }, &text[offset..]);
        match Grammar::parse(Rule::next_item, rest).map(|mut pairs| pairs.next()) {
            Ok(Some(pair)) if pair.as_rule() != Rule::EOI => {
                let doc = doc_comment(&rest[..pair.as_span().start()]);
                let end = errors::last_token_end(pair.clone());
                match reader.item(pair, doc, end) {
                    Ok(item) => parsed.items.push(item),
                    Err(diagnostic) => diagnostics.push(diagnostic),
                }
                offset += end;
            }
            Ok(_) => break,
            Err(error) => {
                let fault = errors::recover(&error, rest, reader);
                diagnostics.push(fault.diagnostic);
                parsed.broken.extend(fault.item_name);
                offset += fault.resume_at;
            }
        }
    }
    parsed
}

/// Runs pest alone over a file and counts its items: the baseline that loading is measured against.
pub fn count_items(mut text: &str) -> usize {
    let mut count = 0;
    while let Ok(Some(pair)) = Grammar::parse(Rule::next_item, text).map(|mut pairs| pairs.next())
        && pair.as_rule() != Rule::EOI
    {
        text = &text[errors::last_token_end(pair)..];
        count += 1;
    }
    count
}

fn doc_comment(gap: &str) -> String {
    let lines =
        gap.split(['\n', '\r']).filter_map(|line| line.trim_matches(['\u{feff}', ' ', '\t', '\r']).strip_prefix("///"));
    let lines = lines.filter(|line| !line.starts_with('/')).map(|line| line.strip_prefix(' ').unwrap_or(line));
    lines.collect::<Vec<&str>>().join("\n")
}

/// Turns pest's pairs into syntax. It is copied down the tree, which is how it counts depth.
#[derive(Clone, Copy)]
struct Reader {
    file: u32,
    /// Where in the file pest's input began.
    offset: usize,
    depth: usize,
}

/// The children of a pair, less the punctuation that is named only for the sake of error messages.
struct Parts<'a> {
    pairs: pest::iterators::Pairs<'a, Rule>,
    whole: Span,
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.pairs.find(|pair| errors::punctuation(pair.as_rule()).is_none())
    }
}

impl<'a> Parts<'a> {
    /// A part that the grammar guarantees.
    fn required(&mut self) -> Parsed<Pair<'a>> {
        self.next().ok_or_else(|| Diagnostic::error(self.whole, "this is incomplete"))
    }
}

impl Reader {
    fn between(self, start: usize, end: usize) -> Span {
        Span { file: self.file, start: (self.offset + start) as u32, end: (self.offset + end) as u32 }
    }

    fn span(self, pair: &Pair) -> Span {
        self.between(pair.as_span().start(), pair.as_span().end())
    }

    fn parts(self, pair: Pair) -> Parts {
        Parts { whole: self.span(&pair), pairs: pair.into_inner() }
    }

    fn name(self, pair: Pair) -> Name {
        Name { span: self.span(&pair), text: pair.as_str().to_owned() }
    }

    fn item(self, pair: Pair, doc: String, end: usize) -> Parsed<Item> {
        let (span, rule) = (self.between(pair.as_span().start(), end), pair.as_rule());
        let mut parts = self.parts(pair);
        let kind = match rule {
            Rule::import => ItemKind::Use(match parts.required()? {
                path if path.as_rule() == Rule::text => Import::Relative(unquote(&path)),
                path => Import::Bundled(path.as_str().to_owned()),
            }),
            Rule::def => ItemKind::Def(self.definition(parts)?),
            Rule::param => {
                let (name, body) = (self.name(parts.required()?), self.term(parts.required()?)?);
                ItemKind::Def(Definition { name, parameters: Vec::new(), body, is_param: true })
            }
            Rule::pattern => ItemKind::Pattern(self.definition(parts)?),
            _ => ItemKind::Rule(Box::new(self.rule(parts)?)),
        };
        Ok(Item { span, doc, kind })
    }

    fn definition(self, mut parts: Parts) -> Parsed<Definition> {
        let name = self.name(parts.required()?);
        let parameters = self.parts(parts.required()?).map(|pair| self.name(pair)).collect();
        Ok(Definition { name, parameters, body: self.term(parts.required()?)?, is_param: false })
    }

    fn rule(self, mut parts: Parts) -> Parsed<syntax::Rule> {
        let name = self.name(parts.required()?);
        let (mut target, mut phase, mut trusted) = (None, None, None);
        loop {
            let part = parts.required()?;
            match part.as_rule() {
                Rule::target => target = Some(self.name(self.parts(part).required()?)),
                Rule::phase => phase = Some(self.name(self.parts(part).required()?)),
                Rule::trusted => trusted = Some(unquote(&self.parts(part).required()?)),
                _ => return Ok(syntax::Rule { name, target, phase, trusted, arm: self.arm(part)? }),
            }
        }
    }

    fn arm(self, pair: Pair) -> Parsed<Arm> {
        let reader = self.deeper(self.span(&pair))?;
        let mut parts = self.parts(pair);
        let pattern = reader.term(parts.required()?)?;
        let mut clauses = Vec::new();
        let result = loop {
            let part = parts.required()?;
            match part.as_rule() {
                Rule::guard | Rule::binding => clauses.push(reader.clause(part)?),
                Rule::each_use => break reader.each_use(part)?,
                _ => break ArmResult::Term(reader.term(part)?),
            }
        };
        let (ArmResult::Term(Term { span: end, .. }) | ArmResult::EachUse { span: end, .. }) = result;
        Ok(Arm { span: pattern.span.to(end), pattern, clauses, result })
    }

    fn clause(self, pair: Pair) -> Parsed<Clause> {
        let (is_guard, mut parts) = (pair.as_rule() == Rule::guard, self.parts(pair));
        Ok(match parts.required()? {
            condition if is_guard => Clause::If(self.term(condition)?),
            names => Clause::Let(self.binder(names)?, self.term(parts.required()?)?),
        })
    }

    /// What a `let` binds.
    fn binder(self, pair: Pair) -> Parsed<Term> {
        let (span, mut parts) = (self.span(&pair), self.parts(pair));
        let kind = match parts.required()? {
            name if name.as_rule() == Rule::name => TermKind::Name(name.as_str().to_owned()),
            first => {
                let (reader, all) = (self.deeper(span)?, std::iter::once(first).chain(parts));
                TermKind::Tuple(all.map(|part| reader.binder(part)).collect::<Parsed<Vec<Term>>>()?)
            }
        };
        Ok(Term { span, kind })
    }

    fn arms(self, pair: Pair) -> Parsed<Arms> {
        if pair.as_rule() == Rule::arm {
            return Ok(Arms::One(Box::new(self.arm(pair)?)));
        }
        let (reader, mut clauses, mut arms) = (self.deeper(self.span(&pair))?, Vec::new(), Vec::new());
        for part in self.parts(pair) {
            match part.as_rule() {
                Rule::guard | Rule::binding => clauses.push(reader.clause(part)?),
                _ => arms.push(reader.arms(part)?),
            }
        }
        Ok(Arms::Sharing(clauses, arms))
    }

    fn each_use(self, pair: Pair) -> Parsed<ArmResult> {
        let span = self.span(&pair);
        let mut parts = self.parts(pair);
        let mut variables = Vec::new();
        let subject = loop {
            match parts.required()? {
                part if part.as_rule() == Rule::field => variables.push(self.field(part)?),
                part => break self.name(part),
            }
        };
        let arms = parts.map(|arms| self.arms(arms)).collect::<Parsed<Vec<Arms>>>()?;
        Ok(ArmResult::EachUse { span, variables, subject, arms })
    }

    /// A name and a term, whatever stands between them.
    fn field(self, pair: Pair) -> Parsed<(Name, Term)> {
        let mut parts = self.parts(pair);
        Ok((self.name(parts.required()?), self.term(parts.required()?)?))
    }
}

fn unquote(text: &Pair) -> String {
    text.as_str().trim_matches('"').to_owned()
}
