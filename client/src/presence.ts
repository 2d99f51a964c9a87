import * as vscode from "vscode";
import { setContext, setPathsContext } from "./commands";
import { mayBeOurs } from "./documents";
import type { Server } from "./server";

const TYPING_PAUSE_MS = 300;

/** Starts the server once a SecBench file is in sight, and tells the menus which editors hold one. */
export function watchForOurFiles(server: Server): vscode.Disposable {
  const ours = new Set<vscode.TextDocument>();
  const edited = new Set<vscode.TextDocument>();
  let timer: NodeJS.Timeout | undefined;

  function inspect(documents: Iterable<vscode.TextDocument>): void {
    for (const document of documents) {
      if (!document.isClosed && mayBeOurs(document)) ours.add(document);
      else ours.delete(document);
    }
    setPathsContext(
      "paths",
      [...ours].map(({ uri }) => uri),
    );
    if (ours.size > 0) void server.start();
  }

  inspect(vscode.workspace.textDocuments);
  if (!server.isStarted) void startIfWorkspaceHasOverlays(server);
  return vscode.Disposable.from(
    server.onDidStart(() => setContext("inUse", true)),
    vscode.workspace.onDidOpenTextDocument((document) => inspect([document])),
    vscode.workspace.onDidCloseTextDocument((document) => inspect([document])),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (!document.languageId.startsWith("json")) return;
      edited.add(document);
      clearTimeout(timer);
      timer = setTimeout(() => {
        inspect(edited);
        edited.clear();
      }, TYPING_PAUSE_MS);
    }),
  );
}

async function startIfWorkspaceHasOverlays(server: Server): Promise<void> {
  const glob = "**/{*.overlay.json,*.overlay.jsonc,secbench.config.json}";
  const found = await vscode.workspace.findFiles(glob, "**/{node_modules,.*}/**", 1);
  if (found.length > 0) await server.start();
}
