import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { mayBeOurs } from "./documents";

const suggestAgain = () => vscode.commands.executeCommand("editor.action.triggerSuggest");

/** A line break has no place in a JSON string, so this one was meant to accept a completion. */
async function takeBackEnter(document: vscode.TextDocument, offset: number, length: number): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
  const before = document.lineAt(range.start).text.replace(/"(?:[^"\\]|\\.)*"/g, "");
  const isInString = /^[^"/]*"/.test(before) && document.lineAt(range.end).text[range.end.character] === '"';
  if (editor?.document !== document || !isInString || !mayBeOurs(document)) return;
  if (await editor.edit((edit) => edit.delete(range))) await suggestAgain();
}

/**
 * While the editor waits for a new list of completions, it shows the old one or none. Enter then accepts a row that
 * does not match what has been typed since, or breaks the string. Either is taken back, and the list opens again.
 */
export function checkCompletions(): vscode.Disposable {
  /** The latest keys that were typed in a row, and where they end. */
  let typing: { document: vscode.TextDocument; end: number; text: string } | undefined;
  /** What they were when a completion replaced them. The completion's command then has them checked. */
  let replaced = "";

  function follow({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    if (!document.languageId.startsWith("json") || reason !== undefined) return;
    for (const { rangeOffset: start, rangeLength, text } of contentChanges) {
      const end = start + rangeLength;
      const own = typing?.document === document ? typing : undefined;
      if (own?.text && own.end === start && /^\r?\n\s*$/.test(text)) {
        // Enter, right after the typing.
        typing = undefined;
        void takeBackEnter(document, start, text.length);
      } else if (text.length <= 1) {
        // One more key, or a backspace.
        const kept = own?.end === end ? own.text.slice(0, Math.max(0, own.text.length - rangeLength)) : "";
        [typing, replaced] = [{ document, end: start + text.length, text: kept + text }, ""];
      } else if (own && end < own.end) {
        // A completion's edit further up moves the typing.
        own.end += text.length - rangeLength;
      } else if (own && start < own.end) {
        // The completion itself.
        [typing, replaced] = [undefined, own.text.slice(start - own.end)];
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
    await suggestAgain();
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(follow),
    registerCommands({ "secbench.checkCompletion": check }),
  );
}
