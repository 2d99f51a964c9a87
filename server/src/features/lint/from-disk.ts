import { join, resolve } from "node:path";
import { finish } from "../../base/steps";
import { NO_CACHE } from "../../io/cache";
import { isJsonLines } from "../../io/paths";
import { mapWithThreads } from "../../io/threads";
import { findTargets } from "../../project/targets";
import type { Workspace } from "../../project/workspace";
import { lintFile } from "./file";
import { Freshness, type LintEntry } from "./freshness";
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
): (file: string) => LintEntry {
  const freshness = new Freshness(workspace);
  return (file) => {
    if (named.has(file) || isJsonLines(file))
      return { outcome: finish(lintTarget(workspace, file, named.has(file), fix)) };
    return isCached
      ? freshness.record(file, () => lintFile(workspace, file, false, fix))
      : { outcome: lintFile(workspace, file, false, fix).outcome };
  };
}

/** Gives what `lint` gives, sooner: unchanged files come from the cache, and many others are shared among threads. */
export async function lintFromDisk(workspace: Workspace, paths: readonly string[], fix = false): Promise<LintResult> {
  const targets = finish(findTargets(workspace, paths));
  const { files, named } = targets;
  if (files.length === 1) return finish(lint(workspace, targets, { fix }));

  const cache = files.length > named.size ? workspace.cache : NO_CACHE;
  const key = `lint:${JSON.stringify(paths.map((path) => resolve(path)))}`;
  const stored = (cache.get(key) ?? new Map()) as Map<string, LintEntry>;
  const freshness = new Freshness(workspace);
  const kept = files.map((file) => {
    const entry = named.has(file) ? undefined : stored.get(file);
    return entry && !(fix && entry.outcome.diagnostics.length > 0) && freshness.holds(file, entry) ? entry : undefined;
  });

  const settings = { folders: workspace.folders, outside: workspace.outside, named, fix, isCached: cache !== NO_CACHE };

  const changed = files.filter((_, index) => !kept[index]);
  const fresh = await mapWithThreads(
    changed,
    entryMaker(workspace, settings),
    join(__dirname, "lint-thread.js"),
    settings,
  );

  let next = 0;
  const entries = kept.map((entry) => entry ?? fresh[next++]) as LintEntry[];
  if (fresh.some(({ context }) => context)) {
    cache.set(
      key,
      new Map(files.flatMap((file, index) => (entries[index]?.context ? [[file, entries[index]] as const] : []))),
    );
  }
  return summarize(
    workspace,
    targets,
    entries.map(({ outcome }) => outcome),
  );
}
