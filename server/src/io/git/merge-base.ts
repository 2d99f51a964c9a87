import { InputError } from "../../base/errors";
import { quote } from "../../base/wording";
import { gitLine, tryGit } from "./run";

const DEEPEN =
  " This clone is shallow: run `git fetch --unshallow`, or raise the checkout's depth (fetch-depth, GIT_DEPTH).";

/** The commit at which HEAD parted from `ref`, so that what has happened there since is not laid at HEAD's door. */
export function mergeBase(top: string, ref: string): string {
  const baseOf = (a: string, b: string) => tryGit(top, ["merge-base", "--end-of-options", a, b])?.toString().trim();
  const base = baseOf(ref, "HEAD");
  if (base) return base;

  // This fails with git's own words where the repository cannot be read at all.
  const advice = gitLine(top, "rev-parse", "--is-shallow-repository") === "true" ? DEEPEN : "";
  if (!baseOf("HEAD", "HEAD")) throw new InputError(`This branch has no commit to compare with ${quote(ref)}.`);
  throw new InputError(
    baseOf(ref, ref)
      ? `${quote(ref)} and HEAD have no commit in common.${advice}`
      : `${quote(ref)} is no commit, branch or tag of this repository.${advice}`,
  );
}
