import * as vscode from "vscode";
import type { Playing } from "../../server/src/protocol/types";

export const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration("secbench");

/** Undefined for each overlay's own. */
export function chosenDisclosure(): Playing["disclosure"] {
  const disclosure = settings().get<Playing["disclosure"] | "overlay">("disclosure");
  return disclosure === "overlay" ? undefined : disclosure;
}

export const playing = (overlay: vscode.Uri | string): Playing => ({
  overlay: overlay.toString(),
  disclosure: chosenDisclosure(),
});
