import * as vscode from "vscode";
import { messageOf } from "../commands";
import { findEditor } from "../documents";
import { LiveDocuments } from "../live-documents";
import { wrap } from "../plain-text";
import { playing } from "../settings";
import type { Studio } from "../studio";
import { addressOf, OBSERVATION_SCHEME } from "./address";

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

/** An overlay is invalid for a moment in most edits. The reader sees why, and is then back where they were. */
function keepReadersPlace(): vscode.Disposable {
  const places = new WeakMap<vscode.TextDocument, vscode.Range>();
  const interrupted = new WeakSet<vscode.TextDocument>();
  const isObservation = (document: vscode.TextDocument) => document.lineAt(0).text === "{";
  return vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor: { document }, visibleRanges: [range] }) => {
      if (range && document.uri.scheme === OBSERVATION_SCHEME && isObservation(document)) places.set(document, range);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme !== OBSERVATION_SCHEME) return;
      const [editor, place] = [findEditor(document.uri), places.get(document)];
      if (!isObservation(document)) {
        interrupted.add(document);
        editor?.revealRange(document.lineAt(0).range);
      } else if (interrupted.delete(document) && place)
        editor?.revealRange(place, vscode.TextEditorRevealType.InCenter);
    }),
  );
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
  return vscode.Disposable.from(
    observations,
    keepReadersPlace(),
    studio.server.onDidChange(refresher(false)),
    studio.session.onDidChange(refresher(true)),
  );
}
