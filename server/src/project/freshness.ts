import { dirname } from "node:path";
import { memoized } from "../base/collections";
import { sha256 } from "../base/hash";
import { finish } from "../base/steps";
import type { Cache } from "../io/cache";
import { resolveWritten } from "../io/paths";
import { isAlwaysOn } from "../rules/suppressions";
import type { CheckedFile } from "./check-file";
import type { Repository } from "./repository";
import type { Workspace } from "./workspace";

/** All that an outcome depends on, beside its own file. Many files share one. */
interface Context {
  /** A digest of the repository's root, configuration and taxonomies. */
  setup: string;
  /** The episode's file, or `SEARCH`; empty where no episode was read. */
  episode: string;
  episodeStamp: string;
}

/** An outcome without `stamp` and `context` is not to be cached. */
export interface CacheEntry<Outcome> {
  outcome: Outcome;
  stamp?: string;
  context?: Context;
}

/** An overlay without a `path` depends on every file that could be its episode. */
const SEARCH = "*";

/** What a file's outcome read; undefined where that is not known for sure, as with a missing episode. */
function episodeRead(checked: CheckedFile | undefined): string | undefined {
  if (checked?.kind !== "overlay" || !checked.binding) return "";
  if (checked.binding.status !== "bound") return undefined;
  const path = checked.draft.episode_ref?.path;
  if (path === undefined) return SEARCH;
  const { file } = checked.binding.location;
  return file === resolveWritten(dirname(checked.file), path) ? file : undefined;
}

/** Decides which outcomes may be stored, and whether a stored one still holds. */
export class Freshness {
  private readonly contextsIn = memoized((repository: Repository) => {
    const setup = sha256(
      JSON.stringify([repository.root, repository.setupFiles.map(({ file, document }) => [file, document.text])]),
    );
    return memoized((episode: string): Context | undefined => {
      const episodeStamp = this.stampOf(repository, episode);
      return episodeStamp === undefined ? undefined : { setup, episode, episodeStamp };
    });
  });

  constructor(private readonly workspace: Workspace) {}

  private stampOf(repository: Repository, episode: string): string | undefined {
    const { episodes } = this.workspace;
    const files =
      episode === SEARCH ? finish(this.workspace.episodeIndex(repository).files()) : episode ? [episode] : [];
    // These are the stamps from before the files were read, so an edit during the run is a miss in the next.
    const stamps = files.map((file) => (episodes.stat(file)?.isSettled ? episodes.stat(file)?.stamp : undefined));
    if (stamps.includes(undefined)) return undefined;
    return episode === SEARCH ? sha256(JSON.stringify([files, stamps])) : stamps.join();
  }

  /** Runs a job on a file, and notes what its outcome depends on. */
  record<Outcome>(file: string, job: () => { outcome: Outcome; checked?: CheckedFile }): CacheEntry<Outcome> {
    const info = this.workspace.files.stat(file);
    const { outcome, checked } = job();
    const episode = episodeRead(checked);
    // What was unreadable, or crashed, may not be so the next time.
    const isReliable = !checked?.findings.some(({ rule }) => isAlwaysOn(rule));
    if (!info?.isSettled || !isReliable || episode === undefined) return { outcome };
    return { outcome, stamp: info.stamp, context: this.contextsIn(this.workspace.repositoryOf(file))(episode) };
  }

  holds(file: string, { stamp, context }: CacheEntry<unknown>): boolean {
    if (!context || this.workspace.files.stat(file)?.stamp !== stamp) return false;
    const current = this.contextsIn(this.workspace.repositoryOf(file))(context.episode);
    return current?.setup === context.setup && current.episodeStamp === context.episodeStamp;
  }
}

export interface CachedJob<Outcome> {
  cache: Cache;
  key: string;
  /** Whether an outcome that still holds will do. */
  accepts?: (file: string, outcome: Outcome) => boolean;
  /** Gives an entry for each file, in their order. */
  run: (files: string[]) => AsyncIterable<CacheEntry<Outcome>>;
}

/** A job's outcome for each file. It is run only on those that have changed since it last was, or whose inputs have. */
export async function cachedOutcomes<Outcome>(
  workspace: Workspace,
  files: readonly string[],
  { cache, key, accepts = () => true, run }: CachedJob<Outcome>,
): Promise<Outcome[]> {
  const stored = (cache.get(key) ?? new Map()) as Map<string, CacheEntry<Outcome>>;
  const freshness = new Freshness(workspace);
  const kept = files.map((file) => {
    const entry = stored.get(file);
    return entry && accepts(file, entry.outcome) && freshness.holds(file, entry) ? entry : undefined;
  });
  const fresh: CacheEntry<Outcome>[] = [];
  for await (const entry of run(files.filter((_, index) => !kept[index]))) fresh.push(entry);

  let next = 0;
  const entries = kept.map((entry) => entry ?? fresh[next++]) as CacheEntry<Outcome>[];
  if (fresh.some(({ context }) => context)) {
    cache.set(
      key,
      new Map(files.flatMap((file, index) => (entries[index]?.context ? [[file, entries[index]] as const] : []))),
    );
  }
  return entries.map(({ outcome }) => outcome);
}
