import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { StreamMessageReader, StreamMessageWriter, createMessageConnection } from "vscode-jsonrpc/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { BIN, TEST_ENV } from "./cli";

/** Starts the built `secbench lsp --stdio` on some folders, and talks to it as an editor would. It stops with the test. */
export async function startServer(folders, { capabilities = {}, initializationOptions = undefined, env = {} } = {}) {
  const roots = [folders].flat();
  const child = spawn(process.execPath, [BIN, "lsp", "--stdio"], {
    env: { ...TEST_ENV, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  onTestFinished(() => {
    connection.dispose();
    child.kill();
  });

  const documents = new Map();
  const published = new Map();
  let wake = () => {};
  connection.onNotification("textDocument/publishDiagnostics", (params) => {
    published.set(params.uri, params);
    wake();
  });
  connection.onRequest("client/registerCapability", () => null);
  connection.listen();

  const uri = (name) => (/^(untitled|file):/.test(name) ? name : URI.file(join(roots[0], name)).toString());
  const workspaceFolders = roots.map((root) => ({ uri: URI.file(root).toString(), name: root }));
  const initialized = await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: null,
    workspaceFolders,
    capabilities,
    initializationOptions,
  });
  await connection.sendNotification("initialized", {});

  const hold = (name, text) => {
    const version = (documents.get(uri(name))?.version ?? 0) + 1;
    documents.set(uri(name), TextDocument.create(uri(name), "json", version, text));
    return { uri: uri(name), version };
  };
  return {
    connection,
    initialized,
    uri,
    document: (name) => documents.get(uri(name)),
    request: (method, params) => connection.sendRequest(method, params),
    open: (name, text = readFileSync(URI.parse(uri(name)).fsPath, "utf8")) =>
      connection.sendNotification("textDocument/didOpen", {
        textDocument: { ...hold(name, text), languageId: "json", text },
      }),
    edit: (name, text) =>
      connection.sendNotification("textDocument/didChange", {
        textDocument: hold(name, text),
        contentChanges: [{ text }],
      }),
    close(name) {
      documents.delete(uri(name));
      return connection.sendNotification("textDocument/didClose", { textDocument: { uri: uri(name) } });
    },
    /** `type`: 1 created, 2 changed, 3 deleted. */
    changedOnDisk: (name, type = 2) =>
      connection.sendNotification("workspace/didChangeWatchedFiles", { changes: [{ uri: uri(name), type }] }),
    hasPublished: (name) => published.has(uri(name)),
    /** The diagnostics of a document's current version, once they are there. */
    async diagnostics(name) {
      while (!published.has(uri(name)) || published.get(uri(name)).version !== documents.get(uri(name))?.version) {
        await new Promise((resolve) => (wake = () => resolve(undefined)));
      }
      return published.get(uri(name)).diagnostics;
    },
  };
}
