//! Terms: precedence climbing over pest's flat list of operands and operators, and the primary forms.

use super::{Pair, Parsed, Parts, Reader, Rule, errors, unquote};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::{Call, Callee, Infix, Modifier, Name, Over, PREFIX_PRECEDENCE, Term, TermKind};
use crate::{Number, limits};
use dashu_int::ops::BitTest;

/// The parts of a term, with one of lookahead.
struct Operands<'a> {
    parts: Parts<'a>,
    next: Option<Pair<'a>>,
}

impl<'a> Operands<'a> {
    fn take_if(&mut self, wanted: impl FnOnce(&Pair) -> bool) -> Option<Pair<'a>> {
        let taken = self.next.take_if(|pair| wanted(pair))?;
        self.next = self.parts.next();
        Some(taken)
    }

    fn infix(&mut self, loosest: u8) -> Option<Infix> {
        let infix = Infix::from_symbol(self.next.as_ref()?.as_str())?;
        self.take_if(|_| infix.precedence() >= loosest).map(|_| infix)
    }
}

impl Reader {
    pub(super) fn deeper(self, at: Span) -> Parsed<Reader> {
        if self.depth >= limits::NESTING {
            return Err(errors::too_deep(at));
        }
        Ok(Reader { depth: self.depth + 1, ..self })
    }

    pub(super) fn term(self, pair: Pair) -> Parsed<Term> {
        let mut parts = self.parts(pair);
        self.climb(&mut Operands { next: parts.next(), parts }, 0)
    }

    /// Reads operands while the operators between them bind at least as tightly as `loosest`.
    fn climb(self, operands: &mut Operands, loosest: u8) -> Parsed<Term> {
        let mut reader = self;
        let mut left = reader.operand(operands)?;
        let mut compared = false;
        while let Some(infix) = operands.infix(loosest) {
            reader = reader.deeper(left.span)?;
            let right = reader.climb(operands, infix.precedence() + u8::from(infix != Infix::At))?;
            let span = left.span.to(right.span);
            let compares = infix.precedence() == Infix::Is.precedence();
            if compares && compared {
                return Err(Diagnostic::error(span, "comparisons do not chain").help("join them with `&&`"));
            }
            compared = compares;
            left = Term { span, kind: TermKind::Infix(infix, Box::new([left, right])) };
        }
        Ok(left)
    }

    fn operand(self, operands: &mut Operands) -> Parsed<Term> {
        let pair = operands.take_if(|_| true).map_or_else(|| operands.parts.required(), Ok)?;
        let span = self.span(&pair);
        let reader = self.deeper(span)?;
        if pair.as_rule() == Rule::prefix {
            let inner = Box::new(reader.climb(operands, PREFIX_PRECEDENCE)?);
            let span = span.to(inner.span);
            let kind = if pair.as_str() == "!" { TermKind::Not(inner) } else { TermKind::Negate(inner) };
            return Ok(Term { span, kind });
        }
        let primary = reader.primary(pair)?;
        let Some(with) = operands.take_if(|pair| pair.as_rule() == Rule::with) else { return Ok(primary) };
        let span = span.to(self.span(&with));
        let changes = self.parts(with).map(|field| reader.field(field)).collect::<Parsed<Vec<(Name, Term)>>>()?;
        Ok(Term { span, kind: TermKind::With(Box::new(primary), changes) })
    }

    fn primary(self, pair: Pair) -> Parsed<Term> {
        let mut span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => TermKind::Name(pair.as_str().to_owned()),
            Rule::number => number(pair.as_str(), span)?,
            Rule::text => TermKind::Text(unquote(&pair)),
            Rule::rest => TermKind::Rest,
            Rule::constant => TermKind::Const(self.name(self.parts(pair).required()?)),
            Rule::group => match <[Term; 1]>::try_from(self.terms(pair)?) {
                Ok([inner]) => TermKind::Group(Box::new(inner)),
                Err(several) => TermKind::Tuple(several),
            },
            Rule::local => {
                let mut parts = self.parts(pair);
                let names = self.binder(parts.required()?)?;
                let (value, body) = (self.term(parts.required()?)?, self.term(parts.required()?)?);
                span = span.to(body.span);
                TermKind::Let(Box::new([names, value, body]))
            }
            Rule::over => TermKind::Over(Box::new(self.over(pair)?)),
            Rule::list => TermKind::List(self.terms(pair)?),
            Rule::choice => {
                let mut parts = self.parts(pair);
                let mut next = || self.term(parts.required()?);
                let branches = [next()?, next()?, next()?];
                span = span.to(branches[2].span);
                TermKind::If(Box::new(branches))
            }
            _ => TermKind::Call(Box::new(self.call(pair)?)),
        };
        Ok(Term { span, kind })
    }

    fn terms(self, pair: Pair) -> Parsed<Vec<Term>> {
        self.parts(pair).map(|term| self.term(term)).collect()
    }

    fn over(self, pair: Pair) -> Parsed<Over> {
        let mut parts = self.parts(pair);
        let (word, item) = (self.name(parts.required()?), self.name(parts.required()?));
        let mut items = self.parts(parts.required()?);
        let (from, to) = (self.term(items.required()?)?, items.next().map(|to| self.term(to)).transpose()?);
        Ok(Over { word, item, from, to, arguments: parts.map(|term| self.term(term)).collect::<Parsed<Vec<Term>>>()? })
    }

    fn call(self, pair: Pair) -> Parsed<Call> {
        let mut parts = self.parts(pair);
        let callee = self.callee(parts.required()?)?;
        let (mut next, mut modifiers) = (parts.required()?, Vec::new());
        if next.as_rule() == Rule::modifiers {
            for modifier in self.parts(next) {
                let mut words = self.parts(modifier);
                let term = self.term(words.required()?)?;
                modifiers.push(Modifier { term, from: words.map(|name| self.name(name)).collect() });
            }
            next = parts.required()?;
        }
        Ok(Call { callee, modifiers, arguments: self.terms(next)? })
    }

    fn callee(self, pair: Pair) -> Parsed<Callee> {
        let span = self.span(&pair);
        if !pair.as_str().contains('{') {
            return Ok(Callee { span, label: None, names: vec![self.name(pair)] });
        }
        let mut callee = Callee { span, label: None, names: vec![Name { span, text: String::new() }] };
        for part in self.parts(pair) {
            let is_set = part.as_rule() == Rule::set;
            let choices = if is_set { self.set(part, &mut callee.label)? } else { vec![self.name(part)] };
            if callee.names.len() * choices.len() > limits::SET_SIZE {
                let message = format!("this set names more than {} operations", limits::SET_SIZE);
                return Err(Diagnostic::error(span, message).help("split the rule"));
            }
            let join = |(head, tail): (&Name, &Name)| Name {
                span: if is_set { tail.span } else { head.span },
                text: if head.text.is_empty() { tail.text.clone() } else { format!("{}.{}", head.text, tail.text) },
            };
            callee.names =
                callee.names.iter().flat_map(|head| choices.iter().map(move |tail| (head, tail))).map(join).collect();
        }
        Ok(callee)
    }

    fn set(self, pair: Pair, label: &mut Option<Name>) -> Parsed<Vec<Name>> {
        let reader = self.deeper(self.span(&pair))?;
        let mut names = Vec::new();
        for part in self.parts(pair) {
            let found = if part.as_rule() == Rule::label {
                Some(self.name(part))
            } else {
                let member = reader.callee(part)?;
                names.extend(member.names);
                member.label
            };
            if let Some(found) = found
                && let Some(first) = label.replace(found)
            {
                return Err(Diagnostic::error(first.span, "an operation takes one label")
                    .help("the label stands for the whole dotted name, so keep only one"));
            }
        }
        Ok(names)
    }
}

fn number(text: &str, span: Span) -> Parsed<TermKind> {
    let too_large = || {
        Diagnostic::error(span, format!("this number needs more than {} bits", limits::NUMBER_BITS))
            .help("no IR constant that a rule can use is that large")
    };
    if text.len() > limits::NUMBER_BITS {
        return Err(too_large());
    }
    match Number::from_str_with_radix_prefix(text) {
        Ok((number, _)) if number.bit_len() > limits::NUMBER_BITS => Err(too_large()),
        Ok((number, _)) => Ok(TermKind::Integer(number)),
        Err(_) if text.parse::<f64>().is_ok() => Ok(TermKind::Float(text.to_owned())),
        Err(_) => Err(Diagnostic::error(span, format!("`{text}` is not a number"))
            .help("numbers look like `12`, `-1`, `0xff`, `0b101`, `0.5` and `1e-3`")),
    }
}
