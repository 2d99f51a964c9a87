import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { count } from "./plain-text";
import type { Server } from "./server";

/** "SecBench: Lint Workspace". The server publishes the findings; this shows the progress and the sum. */
export async function lintWorkspace(server: Server): Promise<void> {
  const summary = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Linting overlays", cancellable: true },
    async (progress, token) => {
      const ticket = randomUUID();
      let shown = 0;
      const listener = server.onDidLint(({ ticket: theirs, done, total }) => {
        if (theirs !== ticket) return;
        progress.report({ message: `${done} of ${total}`, increment: (100 * (done - shown)) / total });
        shown = done;
      });
      try {
        return await server.request("secbench/lintWorkspace", { ticket }, token);
      } catch (error) {
        if (token.isCancellationRequested) return undefined;
        throw error;
      } finally {
        listener.dispose();
      }
    },
  );
  if (!summary) return;
  const { files, errors, warnings } = summary;
  if (files === 0) return void vscode.window.showWarningMessage("This workspace has no overlay to lint.");
  const found = errors + warnings > 0 ? `${count(errors, "error")} and ${count(warnings, "warning")}` : "no findings";
  void vscode.window.showInformationMessage(`Checked ${count(files, "overlay")}: ${found}.`);
  if (errors + warnings > 0) await vscode.commands.executeCommand("workbench.action.problems.focus");
}
