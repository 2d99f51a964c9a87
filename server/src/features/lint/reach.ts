import { basename, dirname, join } from "node:path";
import { LIMITS } from "../../base/limits";
import { attempt, hasGarbledName, isLfsPointer, Unreadable, type Files } from "../../io/files";
import type { Snapshot } from "../../io/git/snapshot";
import type { Staged, StagedChange } from "../../io/git/stage";
import { ancestors, isJsonLines } from "../../io/paths";
import { CONFIG_FILE } from "../../model/config/config";
import { decidesWhatIsIgnored, hasOverlayName, mayHoldEpisode } from "../../model/file-kind";
import type { Workspace } from "../../project/workspace";

/** The commit that is being made, and the one before it. */
export interface Commits extends Pick<Staged, "before" | "jsonHolds"> {
  top: string;
  after: Snapshot;
  /** The engine on `after`. */
  workspace: Workspace;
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

/** How a `path` that leads to the file ends, as far as JSON has one way to write it. */
const pathEnding = (file: string) =>
  `${
    basename(file)
      .split(/[^ !#-[\]-~]/)
      .at(-1) ?? ""
  }"`;

/** Whether the changes can alter the findings of a file that is itself unchanged, or which files are checked. */
export function reachesOthers(changes: readonly StagedChange[], commits: Commits): boolean {
  const shapesTheTree = ({ path, isLink, isSubmodule }: StagedChange) =>
    isLink || isSubmodule || decidesWhatIsIgnored(path) || hasGarbledName(path);
  if (changes.length === 0) return false;
  if (changes.some(shapesTheTree)) return true;
  const files = changes.map(({ path }) => join(commits.top, path));
  if (files.some(isJsonLines) || files.some(referenceTest(commits))) return true;
  const others = files.filter((file) => !hasOverlayName(file));
  if (others.length > FEW_FILES) return true;
  const { after, before, jsonHolds } = commits;
  if (others.some((file) => mayBeEpisode(after, file) || mayBeEpisode(before(), file))) return true;
  // Any other file turns an episode that is missing, which may be allowed, into one that is invalid.
  const comingOrGoing = others.filter((file) => !after.stat(file) || !before()?.stat(file));
  return comingOrGoing.length > 0 && jsonHolds(comingOrGoing.map(pathEnding));
}
