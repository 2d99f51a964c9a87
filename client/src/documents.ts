import * as vscode from "vscode";

import type { TextEdit } from "../../server/src/protocol/types";
import { toRange } from "./convert";

export const DOCUMENTS = ["json", "jsonc", "jsonl"].flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);

export const TIMELINE_VIEW = "secbench.timeline";

const OUR_NAMES = /(\.overlay\.jsonc?|\/secbench\.config\.json)$/;
const OVERLAY_TEXT = /"schema_version"\s*:\s*"alpha3-secbench\.security_overlay/;
const EPISODE_KEYS = [/"initial_state"\s*:/, /"dialogue"\s*:/];
const FIRST_LINES = new vscode.Range(0, 0, 20, 0);

/** A cheap guess that decides whether to start the server, which has the last word on what a file is. */
export function mayBeOurs(document: vscode.TextDocument): boolean {
  if (!vscode.languages.match(DOCUMENTS, document)) return false;
  if (OUR_NAMES.test(document.uri.path)) return true;
  const text = document.getText(document.languageId === "jsonl" ? FIRST_LINES : undefined);
  return OVERLAY_TEXT.test(text) || EPISODE_KEYS.every((key) => key.test(text));
}

export const sameUri = (a: vscode.Uri | string, b: vscode.Uri | string): boolean => a.toString() === b.toString();

export const findDocument = (uri: vscode.Uri | string): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find((document) => sameUri(document.uri, uri));

export const findEditor = (uri: vscode.Uri | string): vscode.TextEditor | undefined =>
  vscode.window.visibleTextEditors.find((editor) => sameUri(editor.document.uri, uri));

/** Where a file is after a rename, also of a folder above it. */
export function afterRename(uri: vscode.Uri, { files }: vscode.FileRenameEvent): vscode.Uri {
  const move = files.find(({ oldUri }) => `${uri.toString()}/`.startsWith(`${oldUri.toString()}/`));
  return move ? move.newUri.with({ path: move.newUri.path + uri.path.slice(move.oldUri.path.length) }) : uri;
}

export const isTimelineInSight = (): boolean =>
  vscode.window.tabGroups.all.some(
    ({ activeTab: tab }) => tab?.input instanceof vscode.TabInputWebview && tab.input.viewType.endsWith(TIMELINE_VIEW),
  );

export const fileName = (uri: vscode.Uri): string => uri.path.slice(uri.path.lastIndexOf("/") + 1);

/** Applies the server's edits, if the document is still the one that they were made for. */
export async function editDocument(
  uri: vscode.Uri,
  { version, edits }: { version: number; edits: TextEdit[] },
): Promise<void> {
  if (findDocument(uri)?.version !== version) throw new Error(`${fileName(uri)} changed meanwhile. Try again.`);
  const edit = new vscode.WorkspaceEdit();
  for (const { range, newText } of edits) edit.replace(uri, toRange(range), newText);
  await vscode.workspace.applyEdit(edit);
}

/** Shows a document where it already is, or else in another column than `keep`. */
export function showBeside(
  uri: vscode.Uri,
  keep: vscode.ViewColumn | undefined,
  options: vscode.TextDocumentShowOptions = {},
): Thenable<vscode.TextEditor> {
  const viewColumn = findEditor(uri)?.viewColumn ?? columnOtherThan(keep);
  return vscode.window.showTextDocument(uri, { viewColumn, preview: false, ...options });
}

export function columnOtherThan(taken: vscode.ViewColumn | undefined): vscode.ViewColumn {
  if (taken === undefined) return vscode.ViewColumn.Active;
  return (
    vscode.window.tabGroups.all.find((group) => group.viewColumn !== taken)?.viewColumn ?? vscode.ViewColumn.Beside
  );
}
