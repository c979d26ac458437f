//! `patc lsp`, over standard input and output as an editor uses it. The framing here shares no code with the server's.

use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use tempfile::TempDir;

struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    folder: TempDir,
    /// The text of each open file, by name.
    texts: HashMap<String, String>,
    /// The latest diagnostics, by URI.
    published: HashMap<String, Value>,
    count: i64,
}

impl Client {
    fn uninitialised() -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_patc"));
        let mut server = command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (replies, folder) = (BufReader::new(server.stdout.take().unwrap()), TempDir::with_prefix("a é").unwrap());
        Client { server, replies, folder, texts: HashMap::new(), published: HashMap::new(), count: 0 }
    }

    fn start() -> Client {
        let mut client = Client::uninitialised();
        let answer = client.ask("initialize", json!({"capabilities": {}}));
        assert_eq!(answer["result"]["capabilities"]["hoverProvider"], true);
        client.tell("initialized", json!({}));
        client
    }

    fn with(text: &str) -> Client {
        let mut client = Client::start();
        client.set("main.pat", text);
        client
    }

    fn send(&mut self, body: &str) {
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    fn receive(&mut self) -> Value {
        let header: Vec<String> =
            (&mut self.replies).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let mut body = vec![0; header[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}).to_string());
        loop {
            let message = self.receive();
            if message["id"] == self.count {
                return message;
            }
            assert_eq!(message["method"], "textDocument/publishDiagnostics");
            let params = &message["params"];
            self.published.insert(params["uri"].as_str().unwrap().to_owned(), params["diagnostics"].clone());
        }
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.path().canonicalize().unwrap().join(name);
        format!("file://{}", path.display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    /// Opens a file, or changes it.
    fn set(&mut self, name: &str, text: &str) {
        self.count += 1;
        let document = json!({"uri": self.uri(name), "version": self.count, "languageId": "pat", "text": text});
        let is_open = self.texts.insert(name.to_owned(), text.to_owned()).is_some();
        let method = if is_open { "textDocument/didChange" } else { "textDocument/didOpen" };
        self.tell(method, json!({"textDocument": document, "contentChanges": [{"text": text}]}));
    }

    fn about(&mut self, request: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri("main.pat")});
        let answer = self.ask(&format!("textDocument/{request}"), params);
        answer.get("result").unwrap_or_else(|| panic!("{answer}")).clone()
    }

    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.about("documentSymbol", json!({}));
        self.published[&self.uri(name)].as_array().unwrap().clone()
    }

    /// The position of the `^` in a piece of main.pat.
    fn position(&self, marked: &str) -> Value {
        let text = &self.texts["main.pat"];
        let before = &text[..text.find(&marked.replace('^', "")).unwrap() + marked.find('^').unwrap()];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({"line": before.matches('\n').count(), "character": column})
    }

    fn at(&mut self, request: &str, marked: &str) -> Value {
        self.about(request, json!({"position": self.position(marked)}))
    }

    #[track_caller]
    fn hover_says(&mut self, marked: &str, words: &[&str]) {
        let hover = self.at("hover", marked);
        let text = hover["contents"]["value"].as_str().unwrap_or_default();
        assert!(words.iter().all(|word| text.contains(word)), "at `{marked}`: {text}");
    }

    fn completions(&mut self, unfinished: &str) -> Vec<String> {
        self.set("main.pat", unfinished);
        let list = self.at("completion", &format!("{unfinished}^"));
        list["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }

    fn exit_status(&mut self) -> Option<i32> {
        drop(self.server.stdin.take());
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.exit_status();
    }
}

const RULES: &str = r#"use std.prelude

/// Whether few bits can be set.
def is_small(value) = max_unsigned(value) < 16

/// Narrows a sum.
rule narrow {
    {op: add, sub}(not(x: i32), llvm.{umin, smax}(y, const c)) // one_use
    let bound = unsigned(c) + 1
    if is_small(x) && bound > 2 && icmp[ult](c, 9)
    => op[nuw](not(x), y)
}

rule slots {
    slot @ alloca(T)
    => variable v: T in each use of slot {
        load(address(slot, o)): i8 => poison,
        store(o: float, slot) => v = bitcast(o),
    }
}
"#;

#[test]
fn diagnostics_follow_the_typing_in_utf16_columns() {
    let mut client = Client::with("// é\r\nrule r trusted \"𝛑 é\" { shll(x, 1) => x }\r\n");
    // They come unasked.
    let published = client.receive();
    let error = &published["params"]["diagnostics"][0];
    assert_eq!(error["range"], json!({"start": {"line": 1, "character": 24}, "end": {"line": 1, "character": 28}}));
    assert!(error["severity"] == 1 && error["message"].as_str().unwrap().contains("did you mean `shl`?"), "{error}");
    assert_eq!(published["params"]["version"], client.count);

    client.set("main.pat", "rule r trusted \"𝛑 é\" { shl(x, 0) => x }");
    assert_eq!(client.diagnostics("main.pat"), [] as [Value; 0]);
    client.hover_says("shl(^x", &["an IR value"]);

    client.set("main.pat", "rule r { shl(x, ");
    assert_eq!(client.diagnostics("main.pat").len(), 1);
    client.tell("textDocument/didClose", json!({"textDocument": {"uri": client.uri("main.pat")}}));
    assert_eq!(client.diagnostics("main.pat").len(), 0);
}

#[test]
fn the_warnings_of_check_are_shown() {
    let mut client = Client::with("rule first { add(x, 0) => x }\nrule second { add(x: i32, 0) => x }");
    let [warning] = &client.diagnostics("main.pat")[..] else { panic!("not one warning") };
    assert_eq!((&warning["severity"], &warning["range"]["start"]), (&json!(2), &client.position("^second")));
    assert_eq!(warning["relatedInformation"][0]["location"]["range"]["start"], client.position("^first"));
}

#[test]
fn used_files_are_read_from_the_editor_before_the_disk() {
    let mut client = Client::with("use \"helpers.pat\"\nrule r { add(x, const c) if is_nil(c) => x }");
    assert!(client.diagnostics("main.pat")[0]["message"].as_str().unwrap().contains("there is no file"));

    std::fs::write(client.folder.path().join("helpers.pat"), "def is_nil(c) = c == 0").unwrap();
    client.tell("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert_eq!(client.diagnostics("main.pat").len(), 0);
    let found = client.at("definition", "is_^nil");
    assert_eq!((&found["uri"], &found["range"]["start"]["character"]), (&json!(client.uri("helpers.pat")), &json!(4)));
    assert_eq!(client.at("definition", "hel^pers")["uri"], client.uri("helpers.pat"));

    client.set("helpers.pat", "\ndef is_nil(c) = d == 0");
    let error = &client.diagnostics("main.pat")[0];
    assert_eq!(error["range"]["start"], client.position("^use"));
    assert_eq!(error["relatedInformation"][0]["location"]["range"], client.diagnostics("helpers.pat")[0]["range"]);

    client.tell("textDocument/didClose", json!({"textDocument": {"uri": client.uri("helpers.pat")}}));
    assert_eq!(client.diagnostics("main.pat").len(), 0);
}

#[test]
fn hover_gives_docs_and_types() {
    let mut client = Client::with(RULES);
    client.hover_says("if is_sm^all", &["def is_small(value)", "Whether few bits can be set."]);
    client.hover_says("rule n^arrow", &["Narrows a sum."]);
    client.hover_says("max_^unsigned", &["max_unsigned(x: integer) -> number", "A proven upper bound"]);
    client
        .hover_says("ic^mp", &["icmp(T, T) -> U", "`T`: an integer or a pointer, or a vector", "`sle`", "`samesign`"]);
    client.hover_says("s^max", &["llvm.smax(T, T) -> T", "either order"]);
    client.hover_says("ll^vm", &["llvm.umin(", "llvm.smax("]);
    client.hover_says("sub}(n^ot", &["pattern not(x)"]);
    client.hover_says("[nuw](n^ot", &["def not(x)"]);
    client.hover_says("[n^uw]", &["A flag of `add`, `sub`"]);
    client.hover_says("[u^lt]", &["A predicate of `icmp`, `fcmp`"]);
    client.hover_says("add^ress", &["address(base, offset)"]);
    client.hover_says("std.pre^lude", &["Helpers for rule files."]);
    assert_eq!(client.at("hover", "// one^_use"), Value::Null);

    client.hover_says("(x), ^y)", &["an IR value: `i32`"]);
    client.hover_says("&& b^ound", &["a plain number"]);
    client.hover_says("=> o^p", &["an operation"]);
    client.hover_says("(slot, ^o))", &["an integer"]);
    client.hover_says("bitcast(^o)", &["`float`"]);

    client.set("main.pat", "rule r { icmp[ult](atomicrmw[add](p, x), 0) => false }");
    client.hover_says("[a^dd]", &["A predicate of `atomicrmw`"]);
    client.set("main.pat", "rule r { llvm.ctlz(x, ");
    client.hover_says("ct^lz", &["llvm.ctlz(T, const i1) -> T"]);
}

#[test]
fn definitions_are_found_in_rules_and_in_bundled_files() {
    let mut client = Client::with(RULES);
    let places = [
        ("if is_sm^all", "def ^is_small"),
        ("unsigned(^value", "is_small(^value)"),
        ("is_small(^x)", "not(^x: i32"),
        ("&& bound^ ", "let ^bound"),
        ("=> ^op", "{^op:"),
        ("=> ^v =", "variable ^v"),
        ("bitcast(^o)", "store(^o:"),
    ];
    for (from, to) in places {
        let found = client.at("definition", from);
        assert_eq!((&found["uri"], &found["range"]["start"]), (&json!(client.uri("main.pat")), &client.position(to)));
    }
    for (from, line) in [("sub}(n^ot", "pattern not(x)"), ("[nuw](n^ot", "def not(x)")] {
        let found = client.at("definition", from);
        let path = percent_encoding::percent_decode_str(&found["uri"].as_str().unwrap()["file://".len()..]);
        let text = std::fs::read_to_string(&*path.decode_utf8().unwrap()).unwrap();
        assert!(
            text.lines().nth(found["range"]["start"]["line"].as_u64().unwrap() as usize).unwrap().starts_with(line)
        );
    }
    assert_eq!(client.at("definition", "ic^mp"), Value::Null);
}

#[test]
fn completion_fits_the_place() {
    let mut client = Client::start();
    let all = client.completions("use std.prelude\ndef mine(x) = x\nrule r { add(x, y) if ");
    for name in ["udiv", "llvm.ctpop", "one_use", "masked_zero", "mine", "address", "const"] {
        assert!(all.contains(&name.to_owned()), "{name}");
    }
    assert_eq!(client.completions("rule r { add[n"), ["nuw", "nsw"]);
    assert_eq!(client.completions("rule r { icmp[samesign, sl"), ["slt", "sle"]);
    assert_eq!(client.completions("rule r { llvm.{umin, bswa"), ["bswap", "vp.bswap"]);
    assert_eq!(client.completions("rule r for "), ["amdgpu", "spirv"]);
    assert_eq!(client.completions("use std.pre"), ["std.prelude"]);
    assert_eq!(client.completions("rule r { // ad").len(), 0);
    assert_eq!(client.completions("rule r { llvm.amdgcn.readf"), ["llvm.amdgcn.readfirstlane"]);
    let item = client.at("completion", "readf^")["items"][0].clone();
    assert_eq!(item["textEdit"]["range"], json!({"start": client.position("^llvm"), "end": client.position("readf^")}));
    assert_eq!(item["detail"], "llvm.amdgcn.readfirstlane(T) -> T");
}

#[test]
fn formatting_and_the_outline() {
    let options = || json!({"options": {"tabSize": 2, "insertSpaces": true}});
    let mut client = Client::with("def f(x)=x\nrule r{add(x,0)=>x} // 𝛑");
    let tidy = "def f(x) = x\nrule r { add(x, 0) => x } // 𝛑\n";
    let range = json!({"start": client.position("^def"), "end": client.position("𝛑^")});
    assert_eq!(client.about("formatting", options()), json!([{"range": range, "newText": tidy}]));
    let outline = client.about("documentSymbol", json!({}));
    assert_eq!([&outline[0]["name"], &outline[1]["name"]], ["f", "r"]);
    client.set("main.pat", tidy);
    assert_eq!(client.about("formatting", options()), json!([]));
    client.set("main.pat", "rule r {");
    assert_eq!(client.about("formatting", options()), Value::Null);
}

#[test]
fn every_request_is_answered_at_any_stage_of_typing() {
    let (mut client, mut random) = (Client::start(), fastrand::Rng::with_seed(1));
    let letters: Vec<char> = RULES.replace("Narrows", "𝛑\ré").chars().collect();
    for _ in 0..std::env::var("PATC_LSP_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap()) {
        let cut = random.usize(..letters.len());
        let resume = letters.len().min(cut + [0, 1, 5, 1000][random.usize(..4)]);
        client.set("main.pat", &letters[..cut].iter().chain(&letters[resume..]).collect::<String>());
        for request in ["hover", "definition", "hover", "definition", "completion"] {
            client.about(request, json!({"position": {"line": random.u32(..24), "character": random.u32(..60)}}));
        }
    }
}

#[test]
fn the_life_cycle_and_wrong_messages_follow_the_protocol() {
    assert_eq!(Client::uninitialised().ask("shutdown", Value::Null)["error"]["code"], -32002);

    let mut client = Client::start();
    assert_eq!(client.ask("textDocument/rename", json!({}))["error"]["code"], -32601);
    assert_eq!(client.ask("textDocument/hover", json!({"position": 1}))["error"]["code"], -32602);
    client.tell("textDocument/didOpen", json!(7));
    assert_eq!(client.about("hover", json!({"position": {"line": 0, "character": 0}})), Value::Null);
    assert_eq!(client.ask("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(client.ask("shutdown", Value::Null)["error"]["code"], -32600);
    client.tell("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(0));

    assert_eq!(Client::start().exit_status(), Some(1));
    let mut garbled = Client::start();
    garbled.send("{");
    assert_eq!(garbled.exit_status(), Some(1));
}

#[test]
fn a_wrong_rule_is_offered_its_guard() {
    let text = "rule right { add(x, 0) => x }\nrule wrong {\n    and(or(x, const a), const b)\n    => and(x, b)\n}\n";
    let mut client = Client::with(text);
    let mut fixes = |marked: &str| {
        let at = client.position(marked);
        client.about("codeAction", json!({"range": {"start": at, "end": at}, "context": {"diagnostics": []}}))
    };
    assert_eq!(fixes("^add(x, 0)"), Value::Null);
    let offered = fixes("^and(or");
    let (start, edits) = (json!({"line": 3, "character": 0}), &offered[0]["edit"]["changes"][client.uri("main.pat")]);
    assert_eq!(*edits, json!([{"range": {"start": start, "end": start}, "newText": "    if and(a, b) == 0\n"}]));
}
