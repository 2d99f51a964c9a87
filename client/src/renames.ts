import * as vscode from "vscode";
import { afterRename, findDocument } from "./documents";
import { count } from "./plain-text";
import type { Server } from "./server";

/**
 * The editor leaves the files that follow a rename unsaved, so on disk they would still name the old place. They are
 * saved, except those with other edits, which are the user's to save.
 */
export function saveWhatFollowsRenames(server: Server): vscode.Disposable {
  /** The user can still skip the edits, so only a file that has changed counts. */
  let following = new Map<string, { uri: vscode.Uri; hadEdits: boolean; hasChanged?: boolean }>();
  return vscode.Disposable.from(
    server.onWillFollowRename((uris) => {
      following = new Map(uris.map((uri) => [uri.toString(), { uri, hadEdits: findDocument(uri)?.isDirty ?? false }]));
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      const file = following.get(document.uri.toString());
      if (file) file.hasChanged = true;
    }),
    vscode.workspace.onDidRenameFiles(async (rename) => {
      const updated = [...following.values()].filter(({ hasChanged }) => hasChanged);
      following.clear();
      if (updated.length === 0) return;
      let unsaved = 0;
      for (const { uri, hadEdits } of updated) {
        const document = await vscode.workspace.openTextDocument(afterRename(uri, rename));
        if (document.isDirty && (hadEdits || !(await document.save()))) unsaved++;
      }
      const files = `${count(updated.length, "file")} to follow the rename`;
      if (unsaved === 0) return void vscode.window.showInformationMessage(`Updated and saved ${files}.`);
      const warning = `Updated ${files}. Save the ${count(unsaved, "file")} with other edits, or secbench lint will fail.`;
      if (await vscode.window.showWarningMessage(warning, "Save All")) await vscode.workspace.saveAll();
    }),
  );
}
