import { basename, dirname, join } from "node:path";
import { LIMITS } from "../../base/limits";
import { attempt, hasGarbledName, isLfsPointer, Unreadable, type Files } from "../../io/files";
import { ATTRIBUTES_FILE } from "../../io/git/conversions";
import type { Staged, StagedChange } from "../../io/git/stage";
import { ancestors, isJsonLines } from "../../io/paths";
import { CONFIG_FILE } from "../../model/config/config";
import { decidesWhatIsIgnored, hasOverlayName, mayHoldEpisode } from "../../model/file-kind";
import type { Workspace } from "../../project/workspace";

/** The commit that is being judged, and the one before it. */
export interface Commits extends Pick<Staged, "after" | "before" | "lacking"> {
  top: string;
  /** The engine on `after`, and on `before`. */
  workspace: Workspace;
  earlier: () => Workspace | undefined;
}

/** Up to here, asking about each file is faster than one walk. */
export const FEW_FILES = 32;

/** Whether a change is to a file that a link or a configuration names, or takes away a folder that one names. */
function referenceTest({ top, after, workspace }: Commits): (file: string) => boolean {
  const roots = [top, ...after.named(CONFIG_FILE).map((file) => dirname(file))];
  const stamps = roots.flatMap((root) => [...workspace.repositoryAt(root).stamps]);
  const named = new Set(stamps.map(([path]) => path));
  const throughout = new Set([
    ...after.linkTargets(),
    ...stamps.filter(([, stamp]) => stamp === undefined).map(([path]) => path),
  ]);
  return (file) => named.has(file) || (throughout.size > 0 && ancestors(file).some((each) => throughout.has(each)));
}

/** An overlay may name a file of any name as its episode. What cannot be read is given the benefit of the doubt. */
function mayBeEpisode(files: Files | undefined, file: string): boolean {
  if (!files?.stat(file)) return false;
  const bytes = attempt(() => files.read(file, LIMITS.episodeBytes));
  return bytes instanceof Unreadable || mayHoldEpisode(bytes) || isLfsPointer(bytes);
}

/**
 * What the changes mean for files that are themselves unchanged. "everything": they can alter the findings of any, or
 * which are checked. Otherwise only an overlay whose `episode_ref` leads to one of the paths given can be affected.
 */
export function reachOf(changes: readonly StagedChange[], commits: Commits): "everything" | string[] {
  const shapesTheTree = ({ path, isLink, isSubmodule }: StagedChange) =>
    isLink || isSubmodule || decidesWhatIsIgnored(path) || basename(path) === ATTRIBUTES_FILE || hasGarbledName(path);
  if (changes.length === 0) return [];
  if (changes.some(shapesTheTree)) return "everything";
  const files = changes.map(({ path }) => join(commits.top, path));
  if (files.some(referenceTest(commits))) return "everything";

  const { after, before } = commits;
  // Any file or folder turns an episode that is missing, which may be allowed, into one that is invalid.
  const comesOrGoes = (path: string) => after.stat(path)?.kind !== before()?.stat(path)?.kind;
  const others = files.filter((file) => !hasOverlayName(file));
  const matters = (file: string) =>
    isJsonLines(file) || comesOrGoes(file) || mayBeEpisode(after, file) || mayBeEpisode(before(), file);
  const folders = new Set(others.flatMap((file) => ancestors(dirname(file))));
  return [...(others.length > FEW_FILES ? others : others.filter(matters)), ...[...folders].filter(comesOrGoes)];
}
