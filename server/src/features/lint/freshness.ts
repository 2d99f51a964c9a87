import { dirname } from "node:path";
import { memoized } from "../../base/collections";
import { sha256 } from "../../base/hash";
import { finish } from "../../base/steps";
import { resolveWritten } from "../../io/paths";
import type { CheckedFile } from "../../project/check-file";
import type { Repository } from "../../project/repository";
import type { Workspace } from "../../project/workspace";
import { isAlwaysOn } from "../../rules/suppressions";
import type { FileOutcome } from "./file";

/** All that an outcome depends on, beside its own file. Many files share one. */
interface Context {
  /** A digest of the repository's root, configuration and taxonomies. */
  setup: string;
  /** The episode's file, or `SEARCH`; empty where no episode was read. */
  episode: string;
  episodeStamp: string;
}

/** An outcome without `stamp` and `context` is not to be cached. */
export interface LintEntry {
  outcome: FileOutcome;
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

  /** Runs `lint` on a file, and notes what its outcome depends on. */
  record(file: string, lint: () => { outcome: FileOutcome; checked?: CheckedFile }): LintEntry {
    const info = this.workspace.files.stat(file);
    const { outcome, checked } = lint();
    const episode = episodeRead(checked);
    // What was unreadable, or crashed, may not be so the next time.
    const isReliable = outcome.fixed === 0 && !outcome.diagnostics.some(({ rule }) => isAlwaysOn(rule));
    if (!info?.isSettled || !isReliable || episode === undefined) return { outcome };
    return { outcome, stamp: info.stamp, context: this.contextsIn(this.workspace.repositoryOf(file))(episode) };
  }

  holds(file: string, { stamp, context }: LintEntry): boolean {
    if (!context || this.workspace.files.stat(file)?.stamp !== stamp) return false;
    const current = this.contextsIn(this.workspace.repositoryOf(file))(context.episode);
    return current?.setup === context.setup && current.episodeStamp === context.episodeStamp;
  }
}
