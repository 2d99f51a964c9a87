import * as vscode from "vscode";
import { messageOf } from "../commands";
import { findDocument, findEditor } from "../documents";
import { LiveDocuments } from "../live-documents";
import { wrap } from "../plain-text";
import { playing } from "../settings";
import type { Studio } from "../studio";
import { addressOf, OBSERVATION_SCHEME, observationIn } from "./address";

/** What fits one half of a narrow diff. */
const LINE_LENGTH = 34;

const asComment = (message: string): string =>
  wrap(message, LINE_LENGTH)
    .map((line) => `// ${line}\n`)
    .join("");

/** An observation or, in its place, why there is none. Old text under a warning would pass for the present one. */
async function textAt({ server, session }: Studio, uri: vscode.Uri): Promise<string> {
  const { overlay, turn, side, agent, isKept } = addressOf(uri);
  if (isKept) {
    const input = session.shelf.of(overlay).ended.get(agent ?? "")?.inputs?.[side]?.[turn - 1];
    return input ? `${JSON.stringify(input, null, 2)}\n` : asComment(`The editor holds no turn ${turn} of this run.`);
  }
  try {
    return await server.request("secbench/observation", { ...playing(overlay), turn, side, agent });
  } catch (error) {
    return asComment(messageOf(error));
  }
}

const isObservation = (document: vscode.TextDocument) => document.lineAt(0).text === "{";

/** An overlay is invalid for a moment in most edits. The diff then scrolls to the message, and afterwards to its first change. */
function keepInSight(): vscode.Disposable {
  const interrupted = new WeakSet<vscode.TextDocument>();
  return vscode.workspace.onDidChangeTextDocument(({ document }) => {
    if (document.uri.scheme !== OBSERVATION_SCHEME) return;
    for (const { activeTab } of vscode.window.tabGroups.all) {
      if (!(observationIn(activeTab) && activeTab?.input instanceof vscode.TabInputTextDiff)) continue;
      const [left, editor] = [findDocument(activeTab.input.original), findEditor(activeTab.input.modified)];
      if (!left || !editor) continue;
      const right = editor.document;
      if (!isObservation(right)) {
        interrupted.add(right);
        editor.revealRange(right.lineAt(0).range);
      } else if (isObservation(left) && interrupted.delete(right)) {
        const before = left.getText().split("\n");
        const changed = right
          .getText()
          .split("\n")
          .findIndex((line, index) => line !== before[index]);
        editor.revealRange(right.lineAt(Math.max(0, changed)).range, vscode.TextEditorRevealType.InCenter);
      }
    }
  });
}

/** Serves observations as read-only documents that follow every edit. */
export function provideObservations(studio: Studio): vscode.Disposable {
  const observations = new LiveDocuments(OBSERVATION_SCHEME, (uri) => textAt(studio, uri));
  const refresher = (ofKeptRuns: boolean) => {
    let changes = 0;
    return async () => {
      const change = ++changes;
      for (const { uri } of vscode.workspace.textDocuments) {
        if (uri.scheme !== OBSERVATION_SCHEME || (addressOf(uri).isKept ?? false) !== ofKeptRuns) continue;
        const text = await textAt(studio, uri);
        if (change !== changes) return;
        observations.set(uri, text);
      }
    };
  };
  const refreshLive = refresher(false);
  return vscode.Disposable.from(
    observations,
    // The overlay can change between the request for a document's first text and its opening.
    vscode.workspace.onDidOpenTextDocument(({ uri }) => uri.scheme === OBSERVATION_SCHEME && refreshLive()),
    keepInSight(),
    studio.server.onDidChange(refreshLive),
    studio.session.onDidChange(refresher(true)),
  );
}
