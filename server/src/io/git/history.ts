import { addTo } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import { relativePath } from "../paths";
import { Blobs } from "./blobs";
import type { GitEntry } from "./listing";
import { fields, tryGit } from "./run";

export interface Version {
  /** The commit that brought this content. */
  commit: string;
  read: () => Uint8Array;
}

/** The contents that files have had in the commits up to HEAD, the newest first. One walk serves them all. */
export function versionsOf(top: string, files: readonly string[]): (file: string) => Version[] {
  const paths = new Set(files.map((file) => relativePath(top, file)));
  const log = "log --raw -z --no-abbrev --no-renames --no-follow --root -m --no-show-signature --format=%H".split(" ");
  // Git matches each path against every file, so many paths are slower than none.
  const output = tryGit(top, [...log, "--ignore-missing", "HEAD", "--", ...(paths.size > 100 ? [] : paths)]);

  const found = new Map<string, (GitEntry & { commit: string })[]>();
  // A partial clone may lack the trees of earlier commits.
  const parts = output ? fields(output) : [];
  for (let index = 0, commit = ""; index < parts.length; index++) {
    const part = parts[index]?.trim() ?? "";
    if (!part.startsWith(":")) {
      commit = part;
      continue;
    }
    const [, mode = "", , id = "", status] = part.split(" ");
    const path = parts[++index] ?? "";
    if (status !== "D" && paths.has(path)) addTo(found, path, { path, mode, id, commit });
  }

  const newest = [...found.values()].flatMap((entries) => entries.slice(0, 1));
  const blobs = new Blobs(top, (path) => newest.slice(newest.findIndex((entry) => entry.path === path)));
  return (file) =>
    (found.get(relativePath(top, file)) ?? []).map((entry) => ({
      commit: entry.commit,
      read: () => blobs.read(entry, LIMITS.episodeBytes),
    }));
}
