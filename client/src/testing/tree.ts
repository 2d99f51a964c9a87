import * as vscode from "vscode";
import type { OverlaySummary } from "../../../server/src/protocol/types";
import { fileName } from "../documents";
import { inLabel } from "../plain-text";

/** Groups tests by folder, and leaves those that are still there untouched so that they keep their results. */
export function synchronise(
  controller: vscode.TestController,
  tests: Map<string, vscode.TestItem>,
  overlays: OverlaySummary[],
): void {
  const present = new Set(overlays.map(({ uri }) => uri));
  for (const [id, { parent }] of tests) {
    if (present.has(id)) continue;
    tests.delete(id);
    parent?.children.delete(id);
    if (parent?.children.size === 0) controller.items.delete(parent.id);
  }
  for (const { uri } of overlays) tests.set(uri, tests.get(uri) ?? addTest(controller, vscode.Uri.parse(uri)));
}

function addTest(controller: vscode.TestController, uri: vscode.Uri): vscode.TestItem {
  const folderUri = vscode.Uri.joinPath(uri, "..");
  let folder = controller.items.get(folderUri.toString());
  if (!folder) {
    const root = vscode.workspace.getWorkspaceFolder(uri);
    const label = root?.uri.path === folderUri.path ? root.name : vscode.workspace.asRelativePath(folderUri);
    folder = controller.createTestItem(folderUri.toString(), inLabel(label));
    controller.items.add(folder);
  }
  const test = controller.createTestItem(uri.toString(), inLabel(fileName(uri).replace(/\.overlay\.jsonc?$/, "")), uri);
  folder.children.add(test);
  return test;
}

export function selected({ include, exclude }: vscode.TestRunRequest, tests: vscode.TestItem[]): vscode.TestItem[] {
  const [included, excluded] = [include && new Set(include), new Set(exclude)];
  const isIn = (set: Set<vscode.TestItem>, test: vscode.TestItem) =>
    set.has(test) || (test.parent && set.has(test.parent));
  return tests.filter((test) => (!included || isIn(included, test)) && !isIn(excluded, test));
}
