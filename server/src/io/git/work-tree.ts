import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { ancestors, relativePath } from "../paths";
import { Listing } from "./listing";
import { fields, tryGit } from "./run";

/**
 * The top of the work tree around `folder`. Git itself is not asked: in a linked worktree a hook inherits GIT_DIR,
 * with which git takes any current folder for the top.
 */
export const workTreeOf = (folder: string): string | undefined =>
  ancestors(folder).find((each) => existsSync(join(each, ".git")));

/** A hook inherits these, and they speak of its own repository only. */
const OWN_REPOSITORY = { GIT_DIR: undefined, GIT_INDEX_FILE: undefined, GIT_WORK_TREE: undefined };

/** Whether git keeps a file, or something in a folder. Where git cannot be asked, anything may be tracked. */
export function trackedIn(top: string): (path: string) => boolean {
  const isNew =
    statSync(join(top, ".git"), { throwIfNoEntry: false })?.isDirectory() && !existsSync(join(top, ".git", "index"));
  if (isNew) return () => false;
  const output = tryGit(top, ["ls-files", "--stage", "-z"], { env: OWN_REPOSITORY });
  if (!output) return () => true;
  const listing = new Listing(output);
  return (path) => listing.holds(relativePath(top, path));
}

/** The commit that is checked out around `folder`, with `-dirty` if a tracked file other than `output` differs from it. */
export function commitAt(folder: string, output: string): string | undefined {
  const top = workTreeOf(folder);
  if (top === undefined) return undefined;
  const ask = (...args: string[]) => tryGit(top, args, { env: { ...OWN_REPOSITORY, GIT_OPTIONAL_LOCKS: "0" } });
  const commit = ask("rev-parse", "--verify", "HEAD")?.toString().trim();
  const status = commit && ask("status", "--porcelain", "-z", "--untracked-files=no", "--no-renames");
  if (!status) return undefined;
  const isDirty = fields(status).some((entry) => entry.slice("XY ".length) !== relativePath(top, output));
  return isDirty ? `${commit}-dirty` : commit;
}
