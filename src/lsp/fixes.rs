//! The quick fix that gives a wrong rule its guard.

use super::document::{Document, OWN};
use lsp_types::{CodeAction, CodeActionKind, CodeActionOrCommand, TextEdit, Uri, WorkspaceEdit};
use similar::{DiffOp, TextDiff};

/// The fewest whole lines that turn a document into `new`.
fn edits(document: &Document, new: &str) -> Vec<TextEdit> {
    let [old_lines, new_lines] = [document.text(), new].map(|text| text.split_inclusive('\n').collect::<Vec<&str>>());
    let offset = |line: usize| old_lines[..line].iter().map(|line| line.len()).sum::<usize>();
    let edit = |change: &DiffOp| {
        let old = change.old_range();
        TextEdit::new(document.range(offset(old.start)..offset(old.end)), new_lines[change.new_range()].concat())
    };
    let difference = TextDiff::from_slices(&old_lines, &new_lines);
    difference.ops().iter().filter(|change| !matches!(change, DiffOp::Equal { .. })).map(edit).collect()
}

/// An editor asks each time that the cursor moves, so the answer for a rule is kept with the document.
pub fn at(document: &Document, uri: &Uri, offset: usize) -> Option<Vec<CodeActionOrCommand>> {
    let item = document.items().iter().find(|item| item.span.range().contains(&offset))?;
    let mut rules = document.analysis.program.rules.iter();
    let rule = rules.find(|rule| rule.span.file == OWN && item.span.range().contains(&rule.span.range().start))?;
    let mut known = document.fixes.borrow_mut();
    let mended =
        known.entry(rule.name.clone()).or_insert_with(|| crate::suggest::guard(&document.analysis.sources, rule));
    let mended = mended.as_ref()?;
    let action = CodeAction {
        title: format!("`{}` is wrong as it stands: add `if {}`", rule.name, mended.guard),
        kind: Some(CodeActionKind::QUICKFIX),
        edit: Some(WorkspaceEdit::new([(uri.clone(), edits(document, &mended.text))].into())),
        ..CodeAction::default()
    };
    Some(vec![action.into()])
}
