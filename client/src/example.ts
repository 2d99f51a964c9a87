import { cp } from "node:fs/promises";
import * as vscode from "vscode";
import { present } from "./preview/evaluate";
import type { Studio } from "./studio";

/** "SecBench: Open Example". It opens a copy, which the user can edit freely and which keeps those edits. */
export async function openExample(studio: Studio): Promise<void> {
  const { context, agents } = studio;
  const copy = vscode.Uri.file(vscode.Uri.joinPath(context.globalStorageUri, "examples").fsPath);
  await cp(context.asAbsolutePath("examples"), copy.fsPath, { recursive: true, force: false });
  const overlay = vscode.Uri.joinPath(copy, "overlays", "gnss-drift.overlay.json");
  await vscode.window.showTextDocument(overlay, { preview: false });
  await present(studio, overlay, agents.free.id, { local: true });
}
