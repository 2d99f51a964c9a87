import * as vscode from "vscode";
import { inNotification } from "./plain-text";

/** Registers commands whose failures reach the user as one plain sentence. */
export function registerCommands(commands: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, run]) =>
      vscode.commands.registerCommand(id, async (...args: never[]) => {
        try {
          return await run(...args);
        } catch (error) {
          showFailure(error);
          return undefined;
        }
      }),
    ),
  );
}

export function showFailure(error: unknown): void {
  void vscode.window.showErrorMessage(inNotification(messageOf(error)));
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function setContext(key: string, value: unknown): void {
  void vscode.commands.executeCommand("setContext", `secbench.${key}`, value);
}

/** For `resourcePath in …`, which is a file system path on the desktop and a URI's path in a remote window. */
export function setPathsContext(key: string, uris: vscode.Uri[]): void {
  setContext(
    key,
    uris.flatMap((uri) => [uri.fsPath, uri.path]),
  );
}
