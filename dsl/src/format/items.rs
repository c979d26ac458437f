//! The style of items, arms and clauses.

use super::layout::Break;
use super::terms::Margin;
use super::writer::Writer;
use crate::syntax::{Arm, ArmResult, Arms, Clause, Definition, Import, Item, ItemKind, Name, Rule, Term};

impl Writer<'_> {
    pub fn item(&mut self, item: &Item) {
        self.paragraph();
        match &item.kind {
            ItemKind::Use(import) => {
                self.word("use");
                match import {
                    Import::Bundled(name) => self.token(name),
                    Import::Relative(path) => self.quoted(path),
                }
            }
            ItemKind::Def(param) if param.is_param => {
                self.word("param");
                self.token(&param.name.text);
                self.equals(&param.body);
            }
            ItemKind::Def(definition) => self.definition("def", definition),
            ItemKind::Pattern(definition) => self.definition("pattern", definition),
            ItemKind::Rule(rule) => self.rule(rule),
        }
    }

    fn definition(&mut self, keyword: &str, definition: &Definition) {
        self.word(keyword);
        self.token(&definition.name.text);
        self.arguments(&definition.parameters, |out, name| out.token(&name.text));
        self.equals(&definition.body);
    }

    fn equals(&mut self, value: &Term) {
        self.space();
        self.token("=");
        self.below_if_long(|out| out.term(value, Margin::Flush));
    }

    /// A rule with no clause may take one line.
    fn rule(&mut self, rule: &Rule) {
        self.group(|out| {
            out.group(|out| out.heading(rule));
            out.bracketed(["{", "}"], Break::Space, |out| {
                out.term(&rule.arm.pattern, Margin::Flush);
                out.clauses_and_result(&rule.arm, if rule.arm.clauses.is_empty() { Break::Space } else { Break::Line });
            });
        });
    }

    fn heading(&mut self, rule: &Rule) {
        self.word("rule");
        self.word(&rule.name.text);
        if let Some(target) = &rule.target {
            self.word("for");
            self.word(&target.text);
        }
        if let Some(phase) = &rule.phase {
            self.word("phase");
            self.word(&phase.text);
        }
        if let Some(reason) = &rule.trusted {
            self.indented(|out| {
                out.gap(Break::Tight);
                out.word("trusted");
                out.quoted(reason);
            });
            self.gap(Break::Space);
        }
    }

    fn clause(&mut self, clause: &Clause) {
        match clause {
            Clause::If(condition) => {
                self.word("if");
                self.term(condition, Margin::Hanging);
            }
            Clause::Let(names, value) => self.binding(names, value),
        }
    }

    pub fn binding(&mut self, names: &Term, value: &Term) {
        self.word("let");
        self.term(names, Margin::Hanging);
        self.equals(value);
    }

    fn clauses_and_result(&mut self, arm: &Arm, between: Break) {
        for clause in &arm.clauses {
            self.gap(between);
            self.clause(clause);
        }
        self.gap(between);
        self.word("=>");
        match &arm.result {
            ArmResult::Term(term) => self.term(term, Margin::Hanging),
            ArmResult::EachUse { variables, subject, arms, .. } => self.each_use(variables, subject, arms),
        }
    }

    fn each_use(&mut self, variables: &[(Name, Term)], subject: &Name, arms: &[Arms]) {
        self.group(|out| {
            if !variables.is_empty() {
                out.word("variable");
                out.indented(|out| out.separated(variables, Break::Space, Self::field));
                out.gap(Break::Space);
                out.word("in");
            }
            ["each", "use", "of", &subject.text].into_iter().for_each(|word| out.word(word));
        });
        self.arms(arms);
    }

    fn arms(&mut self, entries: &[Arms]) {
        self.bracketed(["{", "}"], Break::Line, |out| {
            for entry in entries {
                match entry {
                    Arms::One(arm) => out.use_arm(arm),
                    Arms::Sharing(clauses, arms) => out.sharing(clauses, arms),
                }
            }
        });
    }

    /// Each clause has a line, and the brace ends the last.
    fn sharing(&mut self, clauses: &[Clause], arms: &[Arms]) {
        for clause in clauses {
            self.paragraph();
            self.clause(clause);
        }
        self.space();
        self.arms(arms);
    }

    /// An arm with at most one clause may take one line.
    fn use_arm(&mut self, arm: &Arm) {
        self.paragraph();
        self.group(|out| {
            out.term(&arm.pattern, Margin::Flush);
            let between = if arm.clauses.len() > 1 { Break::Line } else { Break::Space };
            out.indented(|out| out.clauses_and_result(arm, between));
            out.comma();
        });
    }
}
