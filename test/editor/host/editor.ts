import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { writeFiles } from "../harness/scratch";

export const extension = vscode.extensions.getExtension("secbench-studio.secbench-studio");
export const execute = vscode.commands.executeCommand;
export const workspaceRoot = vscode.workspace.workspaceFolders[0].uri.fsPath;

export const fixture = (path) => readFileSync(join(extension.extensionPath, "test/editor/fixtures", path), "utf8");

let repositories = 0;

/** A repository of its own for each test, so that none sees another's edits. Returns path → URI. */
export function repository(files) {
  const root = join(workspaceRoot, `repository ${++repositories}`);
  writeFiles(root, { "secbench.config.json": {}, ...files });
  return (path) => vscode.Uri.file(join(root, path));
}

export async function reset() {
  await execute("secbench.clear");
  // Not by their tabs: a document that was edited out of sight gets its tab later.
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await execute("workbench.action.revertAndCloseActiveEditor");
  }
  await execute("workbench.action.closeAllEditors");
}

export async function replace(uri, from, to) {
  const document = await vscode.workspace.openTextDocument(uri);
  const offset = document.getText().indexOf(from);
  assert.notEqual(offset, -1, `${from} is not in ${uri.path}`);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(document.positionAt(offset), document.positionAt(offset + from.length)), to);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

/** Repeats an assertion until it holds. */
export async function eventually(assertion) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await assertion();
    } catch (error) {
      if (attempt === 1200) throw error;
      await setTimeout(50);
    }
  }
}

export const editorOf = (uri) =>
  vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());

export const drawnIn = (document) => extension.exports.drawnIn(document);

export const labelsIn = (document) =>
  drawnIn(document).flatMap(({ renderOptions }) => renderOptions?.after?.contentText ?? []);

/** The numbers of the turns whose text is tinted. */
export const tintedTurns = (document) =>
  drawnIn(document)
    .filter(({ style }) => style.startsWith("window"))
    .map(({ range }) => JSON.parse(document.getText(range)).turn);

export const turnAtCursor = ({ document, selection }) =>
  Number(/"turn":\s*(\d+)/.exec(document.getText().slice(document.offsetAt(selection.active)))[1]);
