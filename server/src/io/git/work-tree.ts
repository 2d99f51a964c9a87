import { existsSync } from "node:fs";
import { join } from "node:path";
import { ancestors } from "../paths";

/**
 * The top of the work tree around `folder`. Git itself is not asked: in a linked worktree a hook inherits GIT_DIR,
 * with which git takes any current folder for the top.
 */
export const workTreeOf = (folder: string): string | undefined =>
  ancestors(folder).find((each) => existsSync(join(each, ".git")));
