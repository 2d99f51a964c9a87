import * as vscode from "vscode";
import type { Playing } from "../../server/src/protocol/types";

export const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration("secbench");

export const playing = (overlay: vscode.Uri | string): Playing => ({
  overlay: overlay.toString(),
  disclosure: settings().get("disclosure", "hints"),
});
