import * as vscode from "vscode";
import type { Playing } from "../../server/src/protocol/types";

export const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration("secbench");

export function playing(overlay: vscode.Uri | string): Playing {
  const disclosure = settings().get<Playing["disclosure"] | "overlay">("disclosure");
  return { overlay: overlay.toString(), disclosure: disclosure === "overlay" ? undefined : disclosure };
}
