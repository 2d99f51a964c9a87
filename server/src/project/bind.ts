import { finish, type Steps } from "../base/steps";
import { count, joinWords, quote } from "../base/wording";
import { isJsonLines, relativePath, resolveWritten } from "../io/paths";
import { isFailedGeneration } from "../model/episode/episode";
import type { Binding, BindingQuery, EpisodeAddress, EpisodeLocation } from "../model/overlay/binding";
import type { EpisodeIndex } from "./episode-index";
import { episodeName, type EpisodeStore } from "./episode-store";

export interface EpisodeSources {
  store: EpisodeStore;
  /** The repository's episodes. */
  index: () => EpisodeIndex;
  /** The episodes of one `.jsonl` file. */
  indexOfLines: (file: string) => EpisodeIndex;
}

/** What `episode_ref` says of an episode, for an overlay in `folder`. Undefined for what cannot carry an overlay. */
export function addressOf(store: EpisodeStore, location: EpisodeLocation, folder: string): EpisodeAddress | undefined {
  const loaded = store.load(location);
  if (!("episode" in loaded) || isFailedGeneration(loaded.episode.data)) return undefined;
  return {
    episode_id: loaded.episode.name,
    path: relativePath(folder, location.file),
    source_hash: loaded.episode.hash,
  };
}

function bindTo(store: EpisodeStore, location: EpisodeLocation, hash: string): Binding {
  const loaded = store.load(location);
  const invalid = (reason: string): Binding => ({ status: "invalid", location, name: episodeName(location), reason });
  if (!("episode" in loaded)) return invalid(loaded.reason);
  if (isFailedGeneration(loaded.episode.data)) return invalid("is a failed generation");
  return { status: "bound", episode: loaded.episode, location, hashMatches: store.hasHash(location, hash) };
}

/** The episode with the hash, else those with the name. Trying the name first mostly spares hashing all the others. */
function* search(store: EpisodeStore, index: EpisodeIndex, name: string, hash: string): Steps<EpisodeLocation[]> {
  const named = yield* index.named(name);
  const match = named.find((location) => store.hasHash(location, hash)) ?? (yield* index.withHash(hash))[0];
  if (match) return [match];
  // Identical copies are one episode.
  const identity = (location: EpisodeLocation) => addressOf(store, location, "")?.source_hash ?? location.file;
  return [...new Map(named.toReversed().map((location) => [identity(location), location])).values()].reverse();
}

function candidates({ store, index }: EpisodeSources, folder: string, name: string, hash: string) {
  const copies = finish(index().withHash(hash));
  return (copies.length > 0 ? copies : finish(index().named(name))).slice(0, 10).flatMap((location) => {
    const address = addressOf(store, location, folder);
    return address ? [{ address, sameHash: copies.length > 0 }] : [];
  });
}

/** Follows the `episode_ref` of an overlay in `folder`. */
export function* bind(
  sources: EpisodeSources,
  folder: string,
  { path, episode_id: name = "", source_hash = "" }: BindingQuery,
): Steps<Binding> {
  const { store } = sources;
  const hash = source_hash.toLowerCase();
  const missing = (reason: string): Binding => ({
    status: "missing",
    reason,
    candidates: () => candidates(sources, folder, name, hash),
  });

  let file: string | undefined;
  if (path !== undefined) {
    const written = resolveWritten(folder, path);
    file = store.stat(written)
      ? written
      : [written.normalize("NFC"), written.normalize("NFD")].find((form) => store.stat(form));
    if (file === undefined)
      return missing(`${quote(path)} does not exist. The path is relative to this overlay's folder.`);
    if (!isJsonLines(file) || store.stat(file)?.kind !== "file") return bindTo(store, { file }, hash);
    if (store.isUnreadableThroughout(file)) return bindTo(store, { file, line: 1 }, hash);
  }

  const found = yield* search(store, file === undefined ? sources.index() : sources.indexOfLines(file), name, hash);
  if (found.length > 1) {
    const places = found.slice(0, 3).map((location) => relativePath(folder, location.file));
    return missing(
      `No episode has this hash, and ${count(found.length, "episode")} are called ${quote(name)}, such as ${joinWords(places)}. Add a path.`,
    );
  }
  if (found[0]) return bindTo(store, found[0], hash);
  if (path !== undefined) return missing(`No line of ${quote(path)} has this hash, and none is called ${quote(name)}.`);
  return missing(
    `No episode in this repository has this hash or is called ${quote(name)}. Add a path, or list its folder under "episodes" in the configuration.`,
  );
}
