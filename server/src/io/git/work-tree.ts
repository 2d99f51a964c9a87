import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { ancestors, relativePath } from "../paths";
import { Listing } from "./listing";
import { tryGit } from "./run";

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
