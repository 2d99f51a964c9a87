import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { FairnessView, Outline, Range, RemedyView } from "../../server/src/protocol/types";
import { toRange } from "./convert";
import { editDocument, findEditor } from "./documents";
import { inLabel, wrap } from "./plain-text";
import type { Server } from "./server";

/** What a row of a picker shows. */
const ROW_LENGTH = 85;

/** The answers that each overlay's lenses give. */
const shown = new WeakMap<vscode.TextDocument, FairnessView[] | null>();

const ask = (server: Server, overlay: vscode.Uri) =>
  server.request("secbench/fairness", { overlay: overlay.toString() });

/**
 * The answers depend on the episode and the configuration too. A click on a lens fails while the lenses are refreshed,
 * so `listener` hears only of answers that differ.
 */
export const onDidChangeFairness = (server: Server, listener: () => void): vscode.Disposable =>
  server.onDidChange(async ({ overlay }) => {
    for (const { document } of overlay === undefined ? vscode.window.visibleTextEditors : [])
      if (shown.has(document) && !isDeepStrictEqual(await ask(server, document.uri), shown.get(document))) listener();
  });

/** The lenses that answer "is this a fair test?": in full above the plan, and in short above each twin, where one types. */
export async function fairnessLenses(
  server: Server,
  document: vscode.TextDocument,
  { plan, events }: Outline & { kind: "overlay" },
): Promise<vscode.CodeLens[]> {
  const overlay = document.uri;
  const answers = await ask(server, overlay);
  shown.set(document, answers);
  const shortfalls = answers?.filter(({ isMet }) => !isMet) ?? [];
  const about = (answer: FairnessView): vscode.Command => ({
    title: `${answer.isMet ? "" : "✗\u00a0"}${inLabel(answer.label)}`,
    tooltip: answer.explanation,
    command: "secbench.improveTest",
    arguments: [overlay, answer],
  });
  const overall: vscode.Command = !answers
    ? { title: "Fair test? Mend the errors first", command: "workbench.actions.view.problems" }
    : shortfalls[0]
      ? { ...about(shortfalls[0]), title: "$(warning)\u00a0Not a fair test" }
      : { title: "$(pass)\u00a0Fair test", command: "" };
  // A narrow editor cuts the row short, so what falls short comes first.
  const short = [overall, ...shortfalls.map(about)];
  const full = [...short, ...(answers ?? []).filter(({ isMet }) => isMet).map(about)];
  const row = (at: Range, commands: vscode.Command[]) =>
    commands.map((command) => new vscode.CodeLens(toRange(at), command));
  return [
    ...row(plan, full),
    ...events.flatMap(({ twin }) => (twin && twin.start.line > plan.start.line ? row(twin, short) : [])),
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
