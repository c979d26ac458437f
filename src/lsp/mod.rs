//! The language server. This file speaks the protocol; each feature is a function of one analysed [`Document`].

mod completion;
mod diagnostics;
mod document;
mod fixes;
mod help;
mod navigation;
mod positions;
mod workspace;

use anyhow::{Context, anyhow};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Exit,
    Notification as NotificationKind, PublishDiagnostics,
};
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentSymbolRequest, Formatting, GotoDefinition, HoverRequest,
    Request as RequestKind, Shutdown,
};
use lsp_types::{
    CompletionOptions, GotoDefinitionResponse, InitializeResult, Location, OneOf, PublishDiagnosticsParams,
    ServerCapabilities, ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions, TextEdit, Uri,
};
use workspace::Workspace;

fn introduction() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec![".".to_owned(), "[".to_owned()]),
            ..Default::default()
        }),
        code_action_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        ..Default::default()
    };
    let server = ServerInfo { name: "patc".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
    InitializeResult { capabilities, server_info: Some(server) }
}

/// Serves one client on standard input and output, and says whether it asked for a shutdown before it left.
pub fn serve() -> anyhow::Result<bool> {
    let (connection, threads) = Connection::stdio();
    let mut server = Server { connection, workspace: Workspace::default(), is_shut_down: false };
    let served = server.run();
    // After other failures the reader still waits for input, and cannot be joined.
    if served.is_ok() {
        drop(server.connection);
        threads.join().context("cannot talk to the client")?;
    }
    served.map(|()| server.is_shut_down)
}

struct Server {
    connection: Connection,
    workspace: Workspace,
    is_shut_down: bool,
}

/// Answers a request of a known kind.
fn answer<R: RequestKind>(request: Request, handle: impl FnOnce(R::Params) -> R::Result) -> Response {
    match serde_json::from_value(request.params) {
        Ok(parameters) => Response::new_ok(request.id, handle(parameters)),
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

fn parameters<N: NotificationKind>(notification: Notification) -> Option<N::Params> {
    serde_json::from_value(notification.params).ok()
}

impl Server {
    fn run(&mut self) -> anyhow::Result<()> {
        let (id, _) = self.connection.initialize_start().context("the client did not begin with `initialize`")?;
        self.send(Response::new_ok(id, introduction()))?;
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) => {
                    self.refresh()?;
                    let response = self.respond(request);
                    self.send(response)?;
                }
                Message::Notification(notification) if notification.method == Exit::METHOD => break,
                Message::Notification(notification) => self.take_note(notification).unwrap_or(Ok(()))?,
                Message::Response(_) => {}
            }
        }
        Ok(())
    }

    /// Analysis waits until no message does, so a burst of keystrokes costs one.
    fn next_message(&mut self) -> anyhow::Result<Option<Message>> {
        if let Ok(waiting) = self.connection.receiver.try_recv() {
            return Ok(Some(waiting));
        }
        self.refresh()?;
        Ok(self.connection.receiver.recv().ok())
    }

    fn send(&self, message: impl Into<Message>) -> anyhow::Result<()> {
        self.connection.sender.send(message.into()).map_err(|_| anyhow!("the client has stopped listening"))
    }

    fn publish(&self, diagnostics: PublishDiagnosticsParams) -> anyhow::Result<()> {
        self.send(Notification::new(PublishDiagnostics::METHOD.to_owned(), diagnostics))
    }

    fn refresh(&mut self) -> anyhow::Result<()> {
        while let Some((uri, version)) = self.workspace.analyse_next() {
            let found = self.workspace.document(&uri).map(|document| diagnostics::all(document, &self.workspace));
            self.publish(PublishDiagnosticsParams::new(uri, found.unwrap_or_default(), Some(version)))?;
        }
        Ok(())
    }

    /// `None` if the notification is malformed or of no interest; the protocol has no way to say so.
    fn take_note(&mut self, notification: Notification) -> Option<anyhow::Result<()>> {
        match notification.method.as_str() {
            DidOpenTextDocument::METHOD => {
                let opened = parameters::<DidOpenTextDocument>(notification)?.text_document;
                self.workspace.set(opened.uri, opened.version, opened.text);
            }
            DidChangeTextDocument::METHOD => {
                let mut change = parameters::<DidChangeTextDocument>(notification)?;
                let text = change.content_changes.pop()?.text;
                self.workspace.set(change.text_document.uri, change.text_document.version, text);
            }
            DidCloseTextDocument::METHOD => {
                let uri = parameters::<DidCloseTextDocument>(notification)?.text_document.uri;
                self.workspace.close(&uri);
                return Some(self.publish(PublishDiagnosticsParams::new(uri, Vec::new(), None)));
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => self.workspace.files_changed(),
            _ => return None,
        }
        Some(Ok(()))
    }

    fn respond(&mut self, request: Request) -> Response {
        let workspace = &self.workspace;
        let refuse = |code: ErrorCode, why: &str| Response::new_err(request.id.clone(), code as i32, why.to_owned());
        match request.method.as_str() {
            _ if self.is_shut_down => refuse(ErrorCode::InvalidRequest, "the server is shut down"),
            Shutdown::METHOD => {
                self.is_shut_down = true;
                Response::new_ok(request.id, ())
            }
            HoverRequest::METHOD => answer::<HoverRequest>(request, |asked| {
                let (document, offset) = workspace.place(&asked.text_document_position_params)?;
                navigation::hover(document, offset)
            }),
            GotoDefinition::METHOD => answer::<GotoDefinition>(request, |asked| {
                let (document, offset) = workspace.place(&asked.text_document_position_params)?;
                let found: Location = workspace.location(document, navigation::definition(document, offset)?)?;
                Some(GotoDefinitionResponse::Scalar(found))
            }),
            Completion::METHOD => answer::<Completion>(request, |asked| {
                let (document, offset) = workspace.place(&asked.text_document_position)?;
                Some(completion::complete(document, offset).into())
            }),
            DocumentSymbolRequest::METHOD => answer::<DocumentSymbolRequest>(request, |asked| {
                Some(navigation::outline(workspace.document(&asked.text_document.uri)?).into())
            }),
            CodeActionRequest::METHOD => answer::<CodeActionRequest>(request, |asked| {
                let document = workspace.document(&asked.text_document.uri)?;
                fixes::at(document, &asked.text_document.uri, document.offset(asked.range.start))
            }),
            Formatting::METHOD => answer::<Formatting>(request, |asked| self.format(&asked.text_document.uri)),
            method => refuse(ErrorCode::MethodNotFound, &format!("patc does not answer `{method}`")),
        }
    }

    /// `None` if there are syntax errors, which the diagnostics already show.
    fn format(&self, uri: &Uri) -> Option<Vec<TextEdit>> {
        let document = self.workspace.document(uri)?;
        let (text, formatted) = (document.text(), patc_dsl::format::format(document.text()).ok()?);
        Some(Vec::from_iter((formatted != text).then(|| TextEdit::new(document.range(0..text.len()), formatted))))
    }
}
