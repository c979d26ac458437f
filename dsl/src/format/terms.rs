//! The style of patterns, expressions and types.

use super::layout::Break;
use super::writer::Writer;
use crate::syntax::{Call, Infix, Modifier, Name, Over, Term, TermKind};

/// Where the later lines of a term begin.
#[derive(Clone, Copy, PartialEq)]
pub enum Margin {
    /// Under its first, which it has to itself.
    Flush,
    /// One level in.
    Hanging,
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '.'
}

impl Writer<'_> {
    pub fn term(&mut self, term: &Term, margin: Margin) {
        match &term.kind {
            TermKind::Name(_) | TermKind::Integer(_) | TermKind::Float(_) | TermKind::Text(_) | TermKind::Rest => {
                self.token(self.rest().get(..term.span.range().len()).unwrap_or_default());
            }
            TermKind::Const(name) => {
                self.word("const");
                self.token(&name.text);
            }
            TermKind::Group(inner) => {
                self.token("(");
                self.argument(inner);
                self.token(")");
            }
            TermKind::List(lanes) => self.list(["[", "]"], Break::Tight, |out| {
                out.separated(lanes, Break::Fill, Self::argument);
                out.last_comma();
            }),
            TermKind::Tuple(parts) => self.list(["(", ")"], Break::Tight, |out| {
                out.group(|out| out.separated(parts, Break::Space, Self::argument));
            }),
            TermKind::Let(parts) => self.group(|out| out.local(parts, margin)),
            TermKind::Over(over) => self.over(over),
            TermKind::Call(call) => self.call(call),
            TermKind::Not(inner) => self.prefixed("!", inner),
            TermKind::Negate(inner) => self.prefixed("-", inner),
            TermKind::Infix(infix @ (Infix::Typed | Infix::At | Infix::Assign), pair) => {
                self.argument(&pair[0]);
                if *infix != Infix::Typed {
                    self.space();
                }
                self.word(infix.symbol());
                self.argument(&pair[1]);
            }
            TermKind::Infix(infix, _) => self.group(|out| out.chain(term, infix.precedence(), margin)),
            TermKind::If(parts) => self.group(|out| out.choice(parts, margin)),
            TermKind::With(subject, changes) => {
                self.argument(subject);
                self.space();
                self.word("with");
                self.list(["{", "}"], Break::Space, |out| {
                    out.separated(changes, Break::Space, Self::field);
                    out.last_comma();
                });
            }
        }
    }

    fn argument(&mut self, term: &Term) {
        self.term(term, Margin::Hanging);
    }

    pub fn quoted(&mut self, text: &str) {
        self.token(&format!("\"{text}\""));
    }

    pub fn field(&mut self, (name, value): &(Name, Term)) {
        self.token(&name.text);
        self.word(":");
        self.argument(value);
    }

    fn prefixed(&mut self, sign: &str, operand: &Term) {
        self.token(sign);
        // `-1: i8` is a typed constant, and `- 1: i8` the negation of one.
        if sign == "-" && self.rest().starts_with(|first: char| first.is_ascii_digit()) {
            self.space();
        }
        self.argument(operand);
    }

    fn at_margin(&mut self, margin: Margin, inside: impl FnOnce(&mut Self)) {
        if margin == Margin::Flush { inside(self) } else { self.indented(inside) }
    }

    /// Operators of one precedence break together, each beginning a line; a `;` ends one.
    fn chain(&mut self, term: &Term, precedence: u8, margin: Margin) {
        match &term.kind {
            TermKind::Infix(infix, pair) if infix.precedence() == precedence => {
                self.chain(&pair[0], precedence, margin);
                self.at_margin(margin, |out| {
                    if *infix == Infix::Then {
                        out.token(infix.symbol());
                        out.gap(Break::Space);
                    } else {
                        out.gap(Break::Space);
                        out.word(infix.symbol());
                    }
                    out.argument(&pair[1]);
                });
            }
            _ => self.argument(term),
        }
    }

    /// The branches of `else if` break together, one to a line.
    fn choice(&mut self, [condition, then, otherwise]: &[Term; 3], margin: Margin) {
        self.word("if");
        self.argument(condition);
        self.space();
        self.token("then");
        self.below_if_long(|out| out.term(then, Margin::Flush));
        self.at_margin(margin, |out| {
            out.gap(Break::Space);
            out.word("else");
            match &otherwise.kind {
                TermKind::If(parts) => out.choice(parts, Margin::Flush),
                _ => out.below_if_long(|out| out.term(otherwise, Margin::Flush)),
            }
        });
    }

    /// The `let`s of a chain break together, and what they are for comes under them.
    fn local(&mut self, [names, value, body]: &[Term; 3], margin: Margin) {
        self.binding(names, value);
        self.space();
        self.token("in");
        self.at_margin(margin, |out| {
            out.gap(Break::Space);
            match &body.kind {
                TermKind::Let(parts) => out.local(parts, Margin::Flush),
                _ => out.term(body, Margin::Flush),
            }
        });
    }

    fn over(&mut self, over: &Over) {
        self.token(&over.word.text);
        self.list(["(", ")"], Break::Tight, |out| {
            out.group(|out| {
                out.word(&over.item.text);
                out.word("in");
                out.argument(&over.from);
                if let Some(to) = &over.to {
                    out.token("..");
                    out.argument(to);
                }
                out.comma();
                out.gap(Break::Space);
                out.separated(&over.arguments, Break::Space, Self::argument);
                out.last_comma();
            });
        });
    }

    /// After a space if all of it fits there, and else indented on the next line.
    pub fn below_if_long(&mut self, inside: impl FnOnce(&mut Self)) {
        self.indented(|out| {
            out.comments();
            out.group(|out| {
                out.gap(Break::Space);
                inside(out);
            });
        });
    }

    fn call(&mut self, call: &Call) {
        self.callee();
        if !call.modifiers.is_empty() {
            self.token("[");
            self.group(|out| out.indented(|out| out.separated(&call.modifiers, Break::Fill, Self::modifier)));
            self.token("]");
        }
        self.arguments(&call.arguments, Self::argument);
    }

    /// The syntax has only the names that sets spell, so a callee is followed in the source.
    fn callee(&mut self) {
        loop {
            let rest = self.rest();
            match &rest[..rest.find(|letter| !is_word(letter)).unwrap_or(rest.len())] {
                "" => self.group(Self::set),
                word => self.token(word),
            }
            if !self.touches() || !self.rest().starts_with(|letter| is_word(letter) || letter == '{') {
                break;
            }
        }
    }

    fn set(&mut self) {
        self.token("{");
        self.indented(|out| {
            out.comments();
            while !out.rest().is_empty() && !out.rest().starts_with('}') {
                out.callee();
                if out.rest().starts_with(':') {
                    out.word(":");
                } else if !out.rest().starts_with('}') {
                    out.comma();
                    out.gap(Break::Fill);
                }
            }
        });
        self.token("}");
    }

    fn modifier(&mut self, modifier: &Modifier) {
        self.argument(&modifier.term);
        for (index, name) in modifier.from.iter().enumerate() {
            self.space();
            self.word(if index == 0 { "from" } else { "&" });
            self.token(&name.text);
        }
    }

    /// On the call's line; or together on one of their own; or one to a line.
    pub fn arguments<T>(&mut self, arguments: &[T], each: impl Fn(&mut Self, &T)) {
        if arguments.is_empty() {
            return ["(", ")"].into_iter().for_each(|bracket| self.token(bracket));
        }
        self.list(["(", ")"], Break::Tight, |out| {
            out.group(|out| {
                out.separated(arguments, Break::Space, each);
                out.last_comma();
            });
        });
    }

    pub fn separated<T>(&mut self, elements: &[T], between: Break, each: impl Fn(&mut Self, &T)) {
        for (index, element) in elements.iter().enumerate() {
            if index > 0 {
                self.comma();
                self.gap(between);
            }
            each(self, element);
        }
    }

    fn list(&mut self, brackets: [&str; 2], padding: Break, inside: impl FnOnce(&mut Self)) {
        self.group(|out| out.bracketed(brackets, padding, inside));
    }

    pub fn bracketed(&mut self, [open, close]: [&str; 2], padding: Break, inside: impl FnOnce(&mut Self)) {
        self.token(open);
        self.indented(|out| {
            out.gap(padding);
            inside(out);
            out.comments();
        });
        self.gap(padding);
        self.token(close);
    }
}
