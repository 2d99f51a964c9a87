import { posix } from "node:path";
import { once } from "../../base/collections";
import { InputError } from "../../base/errors";
import { joinWords } from "../../base/wording";
import { Listing, MODE } from "./listing";
import { mergeBase } from "./merge-base";
import { fields, git, gitLine, startGit } from "./run";
import { jsonWithout } from "./search";
import { Snapshot, type ExternalData } from "./snapshot";

export interface StagedChange {
  /** From the top of the work tree, with forward slashes. A rename is a deletion and an addition. */
  path: string;
  isDeleted: boolean;
  /** Before or after the change. */
  isLink: boolean;
  isSubmodule: boolean;
}

export interface StageOptions {
  /** Changes count from where HEAD parted from this commit, not from HEAD. */
  since?: string;
  /** HEAD stands in for the index, so that only commits count. */
  isCommitted?: boolean;
  /** Turns to the working tree for content, and counts these paths as added. */
  workingCopies?: readonly string[];
}

/** What the next commit would hold. */
export interface Staged {
  changes: StagedChange[];
  isMerge: () => boolean;
  /** See `jsonWithout`. */
  lacking: (texts: readonly string[]) => Promise<(path: string) => boolean>;
  after: Snapshot;
  /** The last commit. Undefined where there is none, or where a submodule has moved and its old files are gone. */
  before: () => Snapshot | undefined;
}

/** Spelled out, so that nothing in the user's configuration can hide a change. */
const DIFF = "diff --raw -z --no-abbrev --no-renames --no-relative --ignore-submodules=none".split(" ");

const LIST_COMMIT = ["ls-tree", "-r", "-z"];

function parseChanges(output: Buffer): (StagedChange & { status: string })[] {
  const parts = fields(output);
  return Array.from({ length: parts.length / 2 }, (_, index) => {
    const [oldMode, newMode, , , status = ""] = parts[2 * index]?.slice(1).split(" ") ?? [];
    const has = (mode: string) => oldMode === mode || newMode === mode;
    const path = parts[2 * index + 1] ?? "";
    return { path, status, isDeleted: status === "D", isLink: has(MODE.link), isSubmodule: has(MODE.submodule) };
  });
}

/** "a/" and "a/b/" for "a/b/c". */
const foldersOf = (path: string) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1));

function externalData(list: () => readonly string[]): ExternalData {
  const tables = once(() => {
    const paths = new Set(list().map((path) => path.replace(/\/$/, "")));
    const names = new Map<string, Set<string>>();
    for (const path of paths) {
      for (let each = path; each !== "."; each = posix.dirname(each)) {
        const folder = posix.dirname(each);
        names.set(folder, (names.get(folder) ?? new Set<string>()).add(posix.basename(each)));
      }
    }
    return { paths, names };
  });
  return { has: (path) => tables().paths.has(path), namesIn: (folder) => tables().names.get(folder || ".") ?? [] };
}

/** Reads the index that GIT_INDEX_FILE names, if any: `git commit -a` and `git commit <path>` prepare their own. */
export async function readStage(top: string, { since, isCommitted, workingCopies }: StageOptions): Promise<Staged> {
  const commitAt = (name: string) => gitLine(top, "rev-list", "--max-count=1", "--ignore-missing", name, "--");
  const base = since === undefined ? undefined : mergeBase(top, since);
  const tip = isCommitted ? commitAt("HEAD") : undefined;
  const diffArgs = [...DIFF, ...(base ? [base] : []), tip ?? "--cached"];
  const [diff, entries] = await Promise.all([
    startGit(top, [...diffArgs, "--"]),
    startGit(top, tip ? [...LIST_COMMIT, tip] : ["ls-files", "--stage", "-z"]),
  ]);
  const changes = parseChanges(diff);
  const conflicts = changes.filter(({ status }) => status === "U").map(({ path }) => path);
  if (conflicts.length > 0)
    throw new InputError(`Resolve the merge conflicts first, as in ${joinWords(conflicts.slice(0, 3))}.`);

  const untracked = (...options: string[]) =>
    fields(git(top, ["ls-files", "-z", "--others", "--directory", ...options]));
  const ignored = once(() => untracked("--ignored", "--exclude-standard"));

  // A file that the commit deletes is gone for everyone else, even if it stays here and is now ignored.
  const staysExternal = once(() => {
    const deleted = new Set(changes.filter(({ isDeleted }) => isDeleted).map(({ path }) => path));
    const emptied = new Set([...deleted].flatMap((path) => foldersOf(path)));
    return ignored()
      .flatMap((path) => (emptied.has(path) ? fields(git(top, ["ls-files", "-z", "--others", "--", path])) : path))
      .filter((path) => !deleted.has(path.replace(/\/$/, "")));
  });

  // `git add --intent-to-add` lists an empty file, which a commit leaves out.
  const intended = once(() => {
    const paths = new Set(
      parseChanges(git(top, [...diffArgs, "--ita-visible-in-index", "--"])).map(({ path }) => path),
    );
    for (const { path, isDeleted } of changes) if (!isDeleted) paths.delete(path);
    return paths;
  });

  const given = new Set(workingCopies);

  return {
    changes,
    isMerge: () => commitAt("MERGE_HEAD") !== "",
    lacking: (texts) => jsonWithout(top, tip, texts),
    after: new Snapshot({
      top,
      listing: new Listing(entries),
      commit: tip,
      external: externalData(() => [...staysExternal(), ...given]),
      isPlaceholder: (path) => !tip && !given.has(path) && intended().has(path),
      readsWorkingTree: workingCopies !== undefined,
    }),
    before: once(() => {
      const head = base ?? commitAt("HEAD");
      if (head === "" || changes.some(({ isSubmodule }) => isSubmodule)) return undefined;
      // Git tells only what is ignored now. If that has changed, any untracked file may have been.
      const rulesChanged = changes.some(({ path }) => posix.basename(path) === ".gitignore");
      const listing = new Listing(git(top, [...LIST_COMMIT, head]));
      return new Snapshot({ top, listing, commit: head, external: externalData(rulesChanged ? untracked : ignored) });
    }),
  };
}
