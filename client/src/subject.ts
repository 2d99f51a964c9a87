import * as vscode from "vscode";
import type { EpisodePlace } from "../../server/src/protocol/types";
import { findEditor, mayBeOurs } from "./documents";
import { activeObservation } from "./observation/address";
import { FORMATTED_SCHEME, sourceOf } from "./preview/formatted-episode";
import type { Studio } from "./studio";

export type Subject = { kind: "overlay"; uri: vscode.Uri } | { kind: "episode"; uri: vscode.Uri; place: EpisodePlace };

/**
 * The overlay or episode that a command is about: the file that it was given, or else the one being edited. From the
 * observation diff it is that diff's overlay, and from the timeline or the walkthrough the overlay on show.
 */
export async function findSubject({ server, session }: Studio, given?: vscode.Uri): Promise<Subject | undefined> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const observed = activeObservation()?.overlay;
  const uri = given ?? (observed === undefined ? (active ?? session.state?.overlay) : vscode.Uri.parse(observed));
  if (!uri) return undefined;
  if (uri.scheme === FORMATTED_SCHEME) {
    const place = sourceOf(uri);
    return { kind: "episode", uri: vscode.Uri.parse(place.uri), place };
  }
  let document = await vscode.workspace.openTextDocument(uri);
  if (document.isUntitled && document.languageId === "plaintext" && /^\s*\{/.test(document.getText())) {
    document = await vscode.languages.setTextDocumentLanguage(document, "json");
  }
  if (!mayBeOurs(document)) return undefined;
  const { kind } = await server.request("secbench/outline", { uri: uri.toString() });
  if (kind === "other") return undefined;
  if (kind === "overlay") return { kind, uri };
  const line = uri.path.endsWith(".jsonl") ? (findEditor(uri)?.selection.active.line ?? 0) : 0;
  return { kind, uri, place: { uri: uri.toString(), line } };
}
