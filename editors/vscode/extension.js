const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("patc").get("path"), args: ["lsp"] };
  client = new LanguageClient("patc", server, {
    documentSelector: [{ language: "pat" }],
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.pat") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
