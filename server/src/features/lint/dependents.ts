import { basename, dirname } from "node:path";
import { memoized } from "../../base/collections";
import { attempt, Unreadable } from "../../io/files";
import { isJsonLines, relativePath, resolveWritten } from "../../io/paths";
import type { BindingQuery } from "../../model/overlay/binding";
import { episodeName } from "../../project/episode-store";
import { indexOverlay } from "../../project/overlay-index";
import type { Workspace } from "../../project/workspace";
import { FEW_FILES, type Commits } from "./reach";

/** The hashes that bind to what is at `file`. Undefined where they are too many, or cannot be known. */
function hashesAt(workspace: Workspace | undefined, file: string): string[] | undefined {
  if (workspace?.files.stat(file)?.kind !== "file") return [];
  const { episodes } = workspace;
  const isKnown = !isJsonLines(file) && !(attempt(() => episodes.text({ file })) instanceof Unreadable);
  return isKnown ? episodes.hashesOf({ file }) : undefined;
}

/** The end of a name, as far as JSON has one way to write it. */
const plainEnding = (name: string) => name.split(/[^ !#-.0-[\]-~]/).at(-1) ?? "";

/** An overlay that leads to `path` by its `path` or by its `episode_id` holds one of these. */
function spellingsOf(path: string): string[] {
  const name = episodeName({ file: path });
  const ending = plainEnding(name);
  return [plainEnding(basename(path)), ending === name ? `"${name}"` : `${ending}"`];
}

/**
 * Tells whether a file is an overlay whose `episode_ref` may lead to one of `paths`, before or after the changes. Git
 * rules most files out by a search of their text, several times sooner than they could be read here.
 */
export async function dependsOn(
  paths: readonly string[],
  { top, after, workspace, earlier, lacking }: Commits,
): Promise<(file: string) => boolean> {
  const found = paths.flatMap((path) => [hashesAt(workspace, path), hashesAt(earlier(), path)]);
  const hashes = found.every((each) => each !== undefined) ? new Set(found.flat()) : undefined;
  const changed = new Set(paths.map((path) => path.normalize()));
  const names = new Set([...changed].map((file) => episodeName({ file })));
  const isChanged = memoized((path: string) => changed.has(after.realPath(path).normalize()));

  function leadsToChange(file: string, { path, episode_id = "", source_hash = "" }: BindingQuery): boolean {
    if (path !== undefined) return isChanged(resolveWritten(dirname(file), path));
    return !hashes || hashes.has(source_hash.toLowerCase()) || names.has(episode_id.normalize());
  }

  const isRuledOut =
    hashes && paths.length <= FEW_FILES ? await lacking([...paths.flatMap(spellingsOf), ...hashes]) : () => false;
  return (file) => {
    if (isRuledOut(relativePath(top, file)) || isJsonLines(file)) return false;
    const overlay = indexOverlay(after, file);
    return after.isUnfetched(file) || (overlay !== undefined && leadsToChange(file, overlay.reference));
  };
}
