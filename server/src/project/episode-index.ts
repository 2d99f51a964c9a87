import { addTo } from "../base/collections";
import { shared, type Steps } from "../base/steps";
import type { Cache } from "../io/cache";
import { Unreadable } from "../io/files";
import { isJsonLines } from "../io/paths";
import type { EpisodeLocation } from "../model/overlay/binding";
import { episodeName, type EpisodeStore } from "./episode-store";
import { hashKey } from "./hash-keys";

type StoredKeys = Map<string, { stamp: string; keys: number[] }>;

/** Runs `steps`, taking a file that cannot be read for one without episodes. */
function* orNothing(steps: Steps<number[]>): Steps<number[]> {
  try {
    return yield* steps;
  } catch (error) {
    if (error instanceof Unreadable) return [];
    throw error;
  }
}

/** Finds episodes among some files, by name or by hash. Each table is built when first needed. */
export class EpisodeIndex {
  /** The files that may hold episodes. */
  readonly files: () => Steps<string[]>;
  private readonly filesByName = shared(this.groupByName());
  private readonly locationsByKey = shared(this.groupByHash());

  constructor(
    private readonly store: EpisodeStore,
    listFiles: Steps<string[]>,
    private readonly cache: Cache,
    private readonly cacheKey: string,
  ) {
    this.files = shared(listFiles);
  }

  /** The episodes called `name`. A line is `<file name>#<line>`, with or without the file's extension. */
  *named(name: string): Steps<EpisodeLocation[]> {
    const table = yield* this.filesByName();
    const found: EpisodeLocation[] =
      table
        .get(name.normalize())
        ?.filter((file) => !isJsonLines(file))
        .map((file) => ({ file })) ?? [];
    const [, stem, line] = /^(.*?)(?:\.jsonl)?#(\d+)$/.exec(name.normalize()) ?? [];
    for (const file of table.get(stem ?? "")?.filter(isJsonLines) ?? []) {
      yield* orNothing(this.store.lineStarts(file));
      found.push({ file, line: this.store.isUnreadableThroughout(file) ? 1 : Number(line) });
    }
    return found.filter((location) => {
      const loaded = this.store.load(location);
      return "episode" in loaded || loaded.isEpisode;
    });
  }

  /** Every copy of the episode with this hash, which is in lower case. */
  *withHash(hash: string): Steps<EpisodeLocation[]> {
    const table = yield* this.locationsByKey();
    return table.get(hashKey(hash))?.filter((location) => this.store.hasHash(location, hash)) ?? [];
  }

  private *groupByName(): Steps<Map<string, string[]>> {
    const table = new Map<string, string[]>();
    // macOS stores accents apart from their letters, while people type them as one.
    for (const file of yield* this.files()) addTo(table, episodeName({ file }).normalize(), file);
    return table;
  }

  private *groupByHash(): Steps<Map<number, EpisodeLocation[]>> {
    const table = new Map<number, EpisodeLocation[]>();
    // A `.jsonl` file has a cache entry of its own. The many small files share one.
    const stored = (this.cache.get(this.cacheKey) ?? new Map()) as StoredKeys;
    const current: StoredKeys = new Map();
    let hasNews = false;

    for (const file of yield* this.files()) {
      const [info, known] = [this.store.stat(file), stored.get(file)];
      const keys = known && known.stamp === info?.stamp ? known.keys : yield* orNothing(this.store.hashKeys(file));
      const hasLines = isJsonLines(file);
      // What could not be read has no keys, and may be readable next time.
      if (info?.isSettled && !hasLines && keys.length > 0) {
        current.set(file, { stamp: info.stamp, keys });
        hasNews ||= keys !== known?.keys;
      }
      for (const [position, key] of keys.entries()) {
        // A file that is canonical already has one hash, not two.
        if (Number.isNaN(key) || (position % 2 === 1 && key === keys[position - 1])) continue;
        addTo(table, key, hasLines ? { file, line: (position >> 1) + 1 } : { file });
        if (position % 1024 === 0) yield;
      }
    }
    if (hasNews) this.cache.set(this.cacheKey, current);
    return table;
  }
}
