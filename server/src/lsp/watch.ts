import { DidChangeWatchedFilesNotification, FileChangeType, WatchKind } from "vscode-languageserver/node";
import type { Session } from "./session";

const NOISE = /\/(node_modules|\.git)\//;

/** Follows changes that happen outside the editor's buffers. */
export function watchFiles(session: Session): void {
  const { connection, capabilities, workspace } = session;

  connection.onDidChangeWatchedFiles(({ changes }) => {
    const relevant = changes.filter(({ uri }) => !NOISE.test(uri));
    const [first] = relevant;
    if (first)
      session.changed(
        relevant.length === 1 && first.type === FileChangeType.Changed ? session.fileOf(first.uri) : undefined,
      );
  });
  if (session.watchesFiles) {
    // A folder that is moved or deleted gives one event, under its own name.
    const watchers = [
      { globPattern: "**/*.{json,jsonc,jsonl}" },
      { globPattern: "**/.gitignore" },
      { globPattern: "**/*", kind: WatchKind.Create | WatchKind.Delete },
    ];
    void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
  }

  if (capabilities.workspace?.workspaceFolders) {
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      const gone = removed.map(({ uri }) => session.fileOf(uri));
      workspace.folders = [
        ...workspace.folders.filter((folder) => !gone.includes(folder)),
        ...added.map(({ uri }) => session.fileOf(uri)),
      ];
      session.changed();
    });
  }
}
