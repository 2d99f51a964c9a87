import { dirname, sep } from "node:path";
import type { Steps } from "../../base/steps";
import { isJsonLines, relativePath, resolveWritten } from "../../io/paths";
import type { Edit } from "../../json/edit";
import { member } from "../../json/value";
import { episodeName } from "../../project/episode-store";
import { OverlayIndex, type IndexedOverlay } from "../../project/overlay-index";
import type { SetupFile } from "../../project/repository";
import { Workspace } from "../../project/workspace";

export interface Move {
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

/** By file, the edits that keep overlays and configurations pointing at what is about to move. */
export function* followMoves(
  workspace: Workspace,
  overlays: OverlayIndex,
  moves: readonly Move[],
): Steps<Map<string, Edit[]>> {
  const edits: [string, Edit[]][] = [];
  const folders = [...workspace.folders, ...moves.flatMap(({ from }) => [from, dirname(from)])];
  const repositories = new Set(folders.map((folder) => workspace.repositoryAt(folder)));
  for (const overlay of yield* overlays.all()) {
    edits.push([overlay.file, yield* overlayEdits(workspace, moves, overlay)]);
    repositories.add(workspace.repositoryOf(overlay.file));
    yield;
  }
  for (const setupFile of [...repositories].flatMap(({ setupFiles }) => setupFiles))
    if (setupFile.kind === "config") edits.push([setupFile.file, configEdits(moves, setupFile)]);
  return new Map(edits.filter(([, { length }]) => length > 0));
}
