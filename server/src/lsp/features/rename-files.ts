import { basename, dirname, join } from "node:path";
import type { RenameFilesParams, TextEdit, WorkspaceEdit } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { finishInSlices, type Steps } from "../../base/steps";
import { followMoves, type Move } from "../../features/authoring";
import { textEditsFor } from "../../json/edit";
import { toTextEdit } from "../convert";
import type { Session } from "../session";
import { documentAt } from "./locations";

function* changesFor(session: Session, moves: readonly Move[]): Steps<Record<string, TextEdit[]>> {
  const changes: Record<string, TextEdit[]> = {};
  for (const [file, edits] of yield* followMoves(session.workspace, session.overlays, moves)) {
    const json = documentAt(session, { file });
    const document = TextDocument.create("", "json", 0, json.text);
    changes[session.uriOf(file)] = edits
      .flatMap((edit) => textEditsFor(json, edit))
      .map((edit) => toTextEdit(document, edit));
    yield;
  }
  return changes;
}

/** The editor applies these edits before it moves anything, so they name the files where they are now. */
export async function willRenameFiles(
  session: Session,
  { files }: RenameFilesParams,
  signal: AbortSignal,
): Promise<WorkspaceEdit | null> {
  // Renaming a link moves the link, and not the file behind it.
  const pathOf = (uri: string) => {
    const { fsPath } = URI.parse(uri);
    return join(session.workspace.files.realPath(dirname(fsPath)), basename(fsPath));
  };
  const moves = files.map(({ oldUri, newUri }) => ({ from: pathOf(oldUri), to: pathOf(newUri) }));
  const changes = await finishInSlices(changesFor(session, moves), signal);
  return Object.keys(changes).length > 0 ? { changes } : null;
}
