import { basename, dirname, join, sep } from "node:path";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { RenameFilesParams, TextEdit, WorkspaceEdit } from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import type { IndexedOverlay } from "../../project/overlay-index";
import { textEditsFor, type Edit } from "../../json/edit";
import { member } from "../../json/value";
import { episodeName } from "../../project/episode-store";
import { isJsonLines, relativePath, resolveWritten } from "../../io/paths";
import type { Repository, SetupFile } from "../../project/repository";
import { finishInSlices, type Steps } from "../../base/steps";
import type { Workspace } from "../../project/workspace";
import { toTextEdit } from "../convert";
import type { Session } from "../session";
import { documentAt } from "./locations";

interface Move {
  from: string;
  to: string;
}

/** Where a file will be, also when it is a folder above it that moves. */
function destinationOf(moves: readonly Move[], path: string): string {
  const move = moves.find(({ from }) => path === from || path.startsWith(from + sep));
  return move ? move.to + path.slice(move.from.length) : path;
}

/** What a path that is written in `file` must become. Undefined if it still leads to the same file. */
function rewritten(moves: readonly Move[], file: string, written: string): string | undefined {
  const target = destinationOf(moves, resolveWritten(dirname(file), written));
  const folder = dirname(destinationOf(moves, file));
  return resolveWritten(folder, written) === target ? undefined : relativePath(folder, target) || ".";
}

/** What `id` must become, if it is the name of the moved file or of one of its lines. */
function renamed({ from, to }: Move, id: string): string | undefined {
  const digits = isJsonLines(from) ? /#(\d+)$/.exec(id)?.[1] : undefined;
  const line = digits === undefined ? undefined : Number(digits);
  const name = episodeName({ file: to, line });
  return id === episodeName({ file: from, line }) && id !== name ? name : undefined;
}

function* overlayEdits(
  workspace: Workspace,
  moves: readonly Move[],
  { file, reference }: IndexedOverlay,
): Steps<Edit[]> {
  const set = (key: string, value: string | undefined): Edit[] =>
    value === undefined ? [] : [{ op: "set", path: ["episode_ref", key], value }];
  const { path, episode_id: id = "" } = reference;
  const edits = set("path", path === undefined ? undefined : rewritten(moves, file, path));
  for (const move of moves) {
    const name = renamed(move, id);
    if (name === undefined) continue;
    // Names repeat, so the episode must be this very file.
    const binding = yield* workspace.bind(file, reference);
    if (binding.status !== "missing" && binding.location.file === move.from)
      return [...edits, ...set("episode_id", name)];
  }
  return edits;
}

function configEdits(moves: readonly Move[], { file, document }: SetupFile): Edit[] {
  return ["taxonomy", "episodes"].flatMap((key) => {
    const paths = member(document.value, key);
    return (Array.isArray(paths) ? paths : []).flatMap((written, index): Edit[] => {
      const value = typeof written === "string" ? rewritten(moves, file, written) : undefined;
      return value === undefined ? [] : [{ op: "set", path: [key, index], value }];
    });
  });
}

function* changesFor(session: Session, moves: readonly Move[]): Steps<Record<string, TextEdit[]>> {
  const { workspace } = session;
  const changes: Record<string, TextEdit[]> = {};
  const add = (file: string, edits: Edit[]) => {
    if (edits.length === 0) return;
    const json = documentAt(session, { file });
    const document = TextDocument.create("", "json", 0, json.text);
    changes[session.uriOf(file)] = edits
      .flatMap((edit) => textEditsFor(json, edit))
      .map((edit) => toTextEdit(document, edit));
  };

  const folders = [...workspace.folders, ...moves.flatMap(({ from }) => [from, dirname(from)])];
  const repositories = new Set<Repository>(folders.map((folder) => workspace.repositoryAt(folder)));
  for (const overlay of yield* session.overlays.all()) {
    add(overlay.file, yield* overlayEdits(workspace, moves, overlay));
    repositories.add(workspace.repositoryOf(overlay.file));
    yield;
  }
  for (const setupFile of [...repositories].flatMap(({ setupFiles }) => setupFiles))
    if (setupFile.kind === "config") add(setupFile.file, configEdits(moves, setupFile));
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
