import { join, resolve } from "node:path";
import { finish } from "../../base/steps";
import { NO_CACHE } from "../../io/cache";
import { isJsonLines } from "../../io/paths";
import { streamWithThreads } from "../../io/threads";
import { cachedOutcomes, Freshness, type CacheEntry } from "../../project/freshness";
import { findTargets } from "../../project/targets";
import type { Workspace } from "../../project/workspace";
import { lintFile, type FileOutcome } from "./file";
import { lint, lintTarget, summarize, type LintResult } from "./lint";

export interface ThreadSettings {
  folders: readonly string[];
  named: ReadonlySet<string>;
  outside: ReadonlySet<string>;
  fix: boolean;
  isCached: boolean;
}

/** What each thread does to a file. */
export function entryMaker(
  workspace: Workspace,
  { named, fix, isCached }: ThreadSettings,
): (file: string) => CacheEntry<FileOutcome> {
  const freshness = new Freshness(workspace);
  return (file) => {
    if (named.has(file) || isJsonLines(file))
      return { outcome: finish(lintTarget(workspace, file, named.has(file), fix)) };
    if (!isCached) return { outcome: lintFile(workspace, file, false, fix).outcome };
    const entry = freshness.record(file, () => lintFile(workspace, file, false, fix));
    return entry.outcome.fixed > 0 ? { outcome: entry.outcome } : entry;
  };
}

/** Gives what `lint` gives, sooner: unchanged files come from the cache, and many others are shared among threads. */
export async function lintFromDisk(workspace: Workspace, paths: readonly string[], fix = false): Promise<LintResult> {
  const targets = finish(findTargets(workspace, paths));
  const { files, named } = targets;
  if (files.length === 1) return finish(lint(workspace, targets, { fix }));

  const cache = files.length > named.size ? workspace.cache : NO_CACHE;
  const settings = { folders: workspace.folders, outside: workspace.outside, named, fix, isCached: cache !== NO_CACHE };
  const outcomes = await cachedOutcomes<FileOutcome>(workspace, files, {
    cache,
    key: `lint:${JSON.stringify(paths.map((path) => resolve(path)))}`,
    accepts: (file, { diagnostics }) => !named.has(file) && !(fix && diagnostics.length > 0),
    run: (changed) =>
      streamWithThreads(changed, entryMaker(workspace, settings), join(__dirname, "lint-thread.js"), settings),
  });
  return summarize(workspace, targets, outcomes);
}
