import { LFS_POINTER } from "../files";
import { fields, searchWithGit } from "./run";

/** Spelled out, so that the user's configuration cannot change the answer. More threads only queue for the objects. */
const GREP =
  "grep -z --threads=1 --files-without-match --text --ignore-case --fixed-strings --full-name --no-color --no-textconv --no-recurse-submodules";

/** Where git looks: in the index, in the tracked files of the working tree, or in a commit. */
export type Haystack = "index" | "working tree" | { commit: string };

/**
 * Tells of a path whether it is a tracked JSON file that surely holds none of `texts`, which are ASCII, in either case.
 * Where git cannot read every file, as in a partial clone, nothing is sure.
 */
export async function jsonWithout(
  top: string,
  haystack: Haystack,
  texts: readonly string[],
): Promise<(path: string) => boolean> {
  // Git sees neither what an escape stands for, nor what an LFS pointer does.
  const patterns = [...texts, "\\u00", LFS_POINTER].flatMap((text) => ["-e", text]);
  const commit = typeof haystack === "object" ? haystack.commit : undefined;
  const place = commit ? [commit] : haystack === "index" ? ["--cached"] : [];
  const output = await searchWithGit(top, [...GREP.split(" "), ...patterns, ...place, "--", "*.json", "*.jsonc"]);
  const names = new Set(output && fields(output));
  return (path) => names.has(commit ? `${commit}:${path}` : path);
}
