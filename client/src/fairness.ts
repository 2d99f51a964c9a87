import * as vscode from "vscode";
import type { FairnessView, RemedyView } from "../../server/src/protocol/types";
import { editDocument, findEditor } from "./documents";
import { inLabel, wrap } from "./plain-text";
import type { Server } from "./server";

/** What a row of a picker shows. */
const ROW_LENGTH = 85;

/** The lenses that answer "is this a fair test?". */
export async function fairnessLenses(
  server: Server,
  overlay: vscode.Uri,
  at: vscode.Range,
): Promise<vscode.CodeLens[]> {
  const answers = await server.request("secbench/fairness", { overlay: overlay.toString() });
  if (!answers)
    return [
      new vscode.CodeLens(at, {
        title: "Fair test? Mend the errors first",
        command: "workbench.actions.view.problems",
      }),
    ];
  const shortfall = answers.find(({ isMet }) => !isMet);
  const lens = (title: string, answer: FairnessView | undefined, tooltip?: string) =>
    new vscode.CodeLens(at, {
      title,
      tooltip,
      command: answer ? "secbench.improveTest" : "",
      arguments: [overlay, answer],
    });
  return [
    lens(shortfall ? "$(warning)\u00a0Not a fair test" : "$(pass)\u00a0Fair test", shortfall),
    // A narrow editor cuts the row short, so what falls short comes first.
    ...answers
      .toSorted((a, b) => Number(a.isMet) - Number(b.isMet))
      .map((answer) => lens(`${answer.isMet ? "" : "✗\u00a0"}${inLabel(answer.label)}`, answer, answer.explanation)),
  ];
}

/** Explains one of those answers, and applies the remedy that the user picks. */
export async function improveTest(server: Server, overlay: vscode.Uri, answer: FairnessView): Promise<void> {
  const { question, label, explanation } = answer;
  const { version, remedies } = await server.request("secbench/remedies", { overlay: overlay.toString(), question });
  const items: (vscode.QuickPickItem & { remedy?: RemedyView })[] = [
    ...remedies.map((remedy) => ({
      label: `$(${remedy.edits.length > 0 ? "lightbulb" : "arrow-right"}) ${inLabel(remedy.title)}`,
      remedy,
    })),
    { label: "Why", kind: vscode.QuickPickItemKind.Separator },
    ...wrap(explanation, ROW_LENGTH).map((line) => ({ label: "", description: inLabel(line) })),
  ];
  const remedy = (await vscode.window.showQuickPick(items, { title: inLabel(label) }))?.remedy;
  if (!remedy) return;
  await editDocument(overlay, { version, edits: remedy.edits });
  const { line, character } = remedy.cursor;
  const selection = new vscode.Range(line, character, line, character);
  await vscode.window.showTextDocument(overlay, { selection, viewColumn: findEditor(overlay)?.viewColumn });
  if (remedy.isBlank) await vscode.commands.executeCommand("editor.action.triggerSuggest");
}
