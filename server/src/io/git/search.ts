import { LFS_POINTER } from "../files";
import { fields, searchWithGit } from "./run";

/**
 * Spelled out, so that the user's configuration cannot change the answer. With more threads, git queues for the objects
 * and writes each name on its own, which takes twice as long.
 */
const GREP =
  "grep -z --files-without-match --text --ignore-case --fixed-strings --full-name --no-color --no-textconv --no-recurse-submodules --threads=1";
const JSON_FILES = ["*.json", "*.jsonc"];

type PathTest = (path: string) => boolean;

async function namesFrom(top: string, args: readonly string[]): Promise<Set<string> | undefined> {
  const output = await searchWithGit(top, args);
  return output && new Set(fields(output));
}

async function inCommit(top: string, grep: readonly string[], commit: string): Promise<PathTest> {
  const names = await namesFrom(top, [...grep, commit, "--", ...JSON_FILES]);
  return (path) => names?.has(`${commit}:${path}`) === true;
}

/** Working copies are read several times sooner than loose objects. Each counts where it says what the index does. */
async function inIndex(top: string, grep: readonly string[]): Promise<PathTest> {
  const unconverted = JSON_FILES.map((glob) => `:(attr:!filter !working-tree-encoding)${glob}`);
  const [names, modified] = await Promise.all([
    namesFrom(top, [...grep, "--", ...unconverted]),
    namesFrom(top, ["diff-files", "-z", "--name-only", "--ignore-submodules"]),
  ]);
  return (path) => names?.has(path) === true && modified?.has(path) === false;
}

/**
 * Tells of a path whether it is a JSON file of `commit`, or else of the index, that surely holds none of `texts`, which
 * are ASCII, in either case. Where git cannot read every file, as in a partial clone, nothing is sure.
 */
export function jsonWithout(top: string, commit: string | undefined, texts: readonly string[]): Promise<PathTest> {
  // Git sees neither what an escape stands for, nor what an LFS pointer does.
  const grep = [...GREP.split(" "), ...[...texts, "\\u00", LFS_POINTER].flatMap((text) => ["-e", text])];
  return commit ? inCommit(top, grep, commit) : inIndex(top, grep);
}
