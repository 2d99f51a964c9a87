import * as vscode from "vscode";
import { registerCommands } from "./commands";

/**
 * While the editor waits for a new list, Enter accepts the first row of the old one, whatever has been typed since.
 * That would bind the wrong episode, so such a completion is taken back and the list opens again.
 */
export function checkCompletions(): vscode.Disposable {
  /** The latest keys that were typed in a row, and where they end. */
  let typing = { document: undefined as vscode.TextDocument | undefined, end: 0, text: "" };
  /** What they were when a completion replaced them. */
  let replaced = "";

  function follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    for (const { rangeOffset: start, rangeLength, text } of document.languageId.startsWith("json")
      ? contentChanges
      : []) {
      const end = start + rangeLength;
      const isSame = document === typing.document;
      if (text.length <= 1) {
        const kept =
          isSame && end === typing.end ? typing.text.slice(0, Math.max(0, typing.text.length - rangeLength)) : "";
        typing = { document, end: start + text.length, text: kept + text };
        replaced = "";
      } else if (isSame && end < typing.end) typing.end += text.length - rangeLength;
      else if (isSame && start < typing.end) {
        replaced = typing.text.slice(start - typing.end);
        typing = { document: undefined, end: 0, text: "" };
      }
    }
  }

  async function check(foundIn: string): Promise<void> {
    const words = replaced
      .toLowerCase()
      .split(/["#/\\]/)
      .filter((word) => /\w/.test(word));
    replaced = "";
    if (words.every((word) => foundIn.toLowerCase().includes(word))) return;
    await vscode.commands.executeCommand("undo");
    await vscode.commands.executeCommand("editor.action.triggerSuggest");
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(follow),
    registerCommands({ "secbench.checkCompletion": check }),
  );
}
