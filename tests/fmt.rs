//! `patc fmt`: its style, and that it keeps meaning and comments. `PATC_FMT_ROUNDS` asks for a longer random run.

use patc_dsl::diagnostic::Diagnostics;
use patc_dsl::format::{COLUMNS, format};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

const UNTIDY: &str = include_str!("fmt/untidy.pat");
const TIDY: &str = include_str!("fmt/tidy.pat");

/// Each bundled file, and one with every form of the grammar.
fn corpus() -> Vec<String> {
    let entries = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("patterns")).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    let rules = paths.filter(|path| path.extension().is_some_and(|extension| extension == "pat"));
    rules.map(|path| fs::read_to_string(path).unwrap()).chain([UNTIDY.to_owned()]).collect()
}

/// The syntax tree with its docs, less the places where things stood.
fn meaning(text: &str) -> String {
    let mut diagnostics = Diagnostics::default();
    let tree = format!("{:?}", patc_dsl::parse::parse(0, text, &mut diagnostics));
    assert!(!diagnostics.has_errors(), "{diagnostics:?} in\n{text}");
    tree.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, after)| after)).collect()
}

/// The text cut wherever a space may stand, less its spaces. This shares no code with the formatter.
fn tokens(mut text: &str) -> Vec<String> {
    const PAIRS: [&str; 10] = ["=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", ".."];
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter);
    let mut tokens: Vec<String> = Vec::new();
    while let rest = text.trim_start()
        && !rest.is_empty()
    {
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'"', ..] => rest[1..].find('"').unwrap() + 2,
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()).max(1),
        };
        let (token, touches) = (rest[..length].trim_end(), rest.len() == text.len());
        let is_digit = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
        let joins = |last: &str| match token {
            "(" | "[" => touches && last.ends_with(|letter| is_word(letter) || "]}".contains(letter)),
            "{" => last.ends_with('.') && touches,
            "-" if touches && is_digit(last) => last.ends_with('e'),
            _ => {
                touches
                    && ((is_digit(token) || token == "inf") && last.ends_with('-')
                        || token.starts_with('.') && last == "}")
            }
        };
        match tokens.last_mut() {
            Some(last) if joins(last) => *last += token,
            Some(last) if last == "each" && token == "use" || last == "each use" => *last += &format!(" {token}"),
            _ => tokens.push(token.to_owned()),
        }
        text = &rest[length..];
    }
    tokens
}

/// The same tokens, with one of `gaps` after each.
fn respace(tokens: &[String], gaps: &[&str], random: &mut fastrand::Rng) -> String {
    let mut spaced = |token: &String| {
        let end = if token.starts_with("//") { "\n" } else { "" };
        format!("{token}{end}{}", gaps[random.usize(..gaps.len())])
    };
    tokens.iter().map(&mut spaced).collect()
}

fn assert_faithful(text: &str) {
    let formatted = format(text).unwrap_or_else(|errors| panic!("{errors:?} in\n{text}"));
    assert_eq!(meaning(&formatted), meaning(text), "the meaning changed in\n{formatted}");
    let kept = |text: &str| tokens(text).into_iter().filter(|token| token != ",").collect::<String>();
    assert_eq!(kept(&formatted), kept(text), "a comment or a token moved");
    assert_eq!(format(&formatted).unwrap(), formatted, "a second run changed\n{text}");
    assert!(formatted.lines().all(|line| line == line.trim_end()), "a line ends in a space in\n{formatted}");
}

#[test]
fn the_style_is_as_shown() {
    assert_eq!(format(UNTIDY).unwrap(), TIDY);
    assert_eq!(format(&UNTIDY.replace('\n', "\r")).unwrap(), TIDY);
    assert_eq!(format(" \n\n").unwrap(), "");
    assert_eq!(format("// only this").unwrap(), "// only this\n");
}

#[test]
fn meaning_and_comments_survive_wherever_comments_stand() {
    let rounds = std::env::var("PATC_FMT_ROUNDS").map_or(3, |rounds| rounds.parse().unwrap());
    let odd = ["\n", "\n\n\n", " // after, é\n", "\n// above\n", "\n\n// apart \n\n", " // a\n\t// b\n", "\t"];
    for text in corpus() {
        assert_faithful(&text);
        for seed in 0..rounds {
            let plain = vec![" "; [1, 10, 100][seed as usize % 3]];
            let gaps = [odd.as_slice(), &plain].concat();
            assert_faithful(&respace(&tokens(&text), &gaps, &mut fastrand::Rng::with_seed(seed)));
        }
    }
}

#[test]
fn the_layout_of_the_input_makes_no_difference() {
    for text in corpus() {
        let code: Vec<String> = tokens(&text).into_iter().filter(|token| !token.starts_with("//")).collect();
        let formatted = format(&code.join(" ")).unwrap();
        let scattered = respace(&code, &[" ", "\n", "\t  ", "\n    "], &mut fastrand::Rng::with_seed(1));
        assert_eq!(format(&scattered).unwrap(), formatted);
        let long: Vec<&str> = formatted.lines().filter(|line| line.len() > COLUMNS && !line.contains('"')).collect();
        assert!(long.is_empty(), "{long:#?}");
    }
}

#[test]
fn a_line_may_fill_every_column_but_no_more() {
    let def = |columns: usize| format!("def f(x) = g({})\n", "x".repeat(columns - "def f(x) = g()".len()));
    assert_eq!(format(&def(COLUMNS)).unwrap(), def(COLUMNS));
    assert_eq!(format(&def(COLUMNS + 1)).unwrap(), def(COLUMNS + 1).replace("= ", "=\n    "));
}

fn patc_fmt(folder: &Path, arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_patc"));
    command.arg("fmt").args(arguments).current_dir(folder);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn check_shows_the_difference_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pat");
    fs::write(&path, "def f(x)=x\n").unwrap();
    let checked = patc_fmt(folder.path(), &["--check", "a.pat"], b"");
    assert_eq!(checked.status.code(), Some(1));
    assert_eq!(checked.stdout, b"--- a.pat\n+++ a.pat\n@@ -1 +1 @@\n-def f(x)=x\n+def f(x) = x\n");
    assert_eq!(fs::read(&path).unwrap(), b"def f(x)=x\n");

    assert!(patc_fmt(folder.path(), &[], b"").status.success());
    assert_eq!(fs::read(&path).unwrap(), b"def f(x) = x\n");
    let checked = patc_fmt(folder.path(), &["--check"], b"");
    assert!(checked.status.success() && checked.stdout.is_empty());
}

#[test]
fn a_file_that_cannot_be_formatted_is_left_alone_and_the_rest_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let files: [(&str, &[u8]); 3] =
        [("a.pat", b"rule r {  add("), ("b.pat", b"// caf\xe9\nuse  a"), ("c.pat", b"use  a")];
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let output = patc_fmt(folder.path(), &["."], b"");
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(errors.contains("a.pat:1:15") && errors.contains("b.pat is not UTF-8"), "{errors}");
    let after = files.map(|(name, _)| fs::read(folder.path().join(name)).unwrap());
    assert_eq!(after, [files[0].1, files[1].1, b"use a\n"]);
}

#[test]
fn line_endings_are_kept_and_a_byte_order_mark_is_not() {
    let crlf = |text: &str| text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{}", crlf(UNTIDY));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [marked.as_bytes(), &utf16, crlf(TIDY).as_bytes()] {
        assert_eq!(String::from_utf8(patc_fmt(Path::new("."), &["-"], input).stdout).unwrap(), crlf(TIDY));
    }
    assert_eq!(patc_fmt(Path::new("."), &["--check", "-"], "\u{feff}use a\n".as_bytes()).status.code(), Some(1));
}
