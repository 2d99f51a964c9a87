import { basename, extname } from "node:path";
import QuickLRU from "quick-lru";
import { once } from "../base/collections";
import { sha256 } from "../base/hash";
import { LIMITS } from "../base/limits";
import { finish, shared, type Steps } from "../base/steps";
import type { Cache } from "../io/cache";
import { fileMemo, type Clock } from "../io/file-memo";
import { attempt, decode, isLfsPointer, isWideText, Unreadable, type FileInfo, type Files } from "../io/files";
import { lineCount, readLine, scanLineStarts } from "../io/json-lines";
import { isJsonLines } from "../io/paths";
import { canonicalHash } from "../json/canonical";
import { parseDocument } from "../json/document";
import { inexactNumbers } from "../json/numbers";
import { isEpisode, readEpisode, type Episode } from "../model/episode/episode";
import { resemblesEpisode, startOf } from "../model/file-kind";
import type { EpisodeLocation } from "../model/overlay/binding";
import { hashKeysOf, hashKeysOfLines } from "./hash-keys";

/** `reason` follows the name in a sentence. `isEpisode` is false for a file that does not even look like one. */
export type LoadedEpisode = { episode: Episode } | { reason: string; isEpisode: boolean };

/** Few, so that parsed episodes die young, which is cheap. More are held once overlays turn out to alternate among them. */
const EPISODES_HELD = { atFirst: 4, atMost: 32 };

export const episodeName = ({ file, line }: EpisodeLocation): string =>
  line === undefined ? basename(file, extname(file)) : `${basename(file)}#${line}`;

interface StoredFile {
  info: FileInfo | undefined;
  /** By line, or under 0 for a whole file. They outlive the parsed episodes, so nothing is hashed twice. */
  hashes: Map<number, string>;
  isUnreadable?: boolean;
  lineStarts?: () => Steps<number[]>;
  hashKeys?: () => Steps<number[]>;
}

/** Reads episodes from `.json` files and from the lines of `.jsonl` files, holding only a few at a time. */
export class EpisodeStore {
  private readonly fileAt: (path: string) => StoredFile;
  private readonly recent = new QuickLRU<string, { source: StoredFile; loaded: LoadedEpisode }>({
    maxSize: EPISODES_HELD.atFirst,
  });
  private readonly parsedLately = new QuickLRU<string, StoredFile>({ maxSize: EPISODES_HELD.atMost });

  constructor(
    private readonly files: Files,
    clock: Clock,
    private readonly cache: Cache,
  ) {
    this.fileAt = fileMemo(files, clock, (_, info) => ({ info, hashes: new Map() }));
  }

  stat(file: string): FileInfo | undefined {
    return this.fileAt(file).info;
  }

  load(location: EpisodeLocation): LoadedEpisode {
    const source = this.fileAt(location.file);
    const key = location.line === undefined ? location.file : `${location.file}\0${location.line}`;
    const held = this.recent.get(key);
    if (held?.source === source) return held.loaded;
    if (this.parsedLately.get(key) === source) this.recent.resize(EPISODES_HELD.atMost);
    this.parsedLately.set(key, source);
    const loaded = attempt(() => this.parse(location, source));
    const result =
      loaded instanceof Unreadable ? { reason: loaded.message, isEpisode: this.resemblesEpisode(location) } : loaded;
    this.recent.set(key, { source, loaded: result });
    return result;
  }

  private parse(location: EpisodeLocation, { info, hashes }: StoredFile): LoadedEpisode {
    const document = parseDocument(this.text(location));
    const data = readEpisode(document);
    if (typeof data === "string") {
      const isGarbled = document.tooDeep || document.errors.length > 0;
      return { reason: data, isEpisode: isEpisode(document.value) || (isGarbled && this.resemblesEpisode(location)) };
    }
    // A long run reads a file again, and what has been edited meanwhile must not get the earlier hash.
    const known = hashes.get(location.line ?? 0);
    const holds = known !== undefined && info?.isSettled && this.files.stat(location.file)?.stamp === info.stamp;
    const hash = holds ? known : canonicalHash(data);
    hashes.set(location.line ?? 0, hash);
    return {
      episode: { name: episodeName(location), hash, data, inexactNumbers: once(() => inexactNumbers(document)) },
    };
  }

  /** For what cannot be read as JSON. */
  resemblesEpisode(location: EpisodeLocation): boolean {
    return resemblesEpisode(this.files, location.file, () => this.bytes(location));
  }

  /** Whether a `.jsonl` file has no lines that can be read. Its first line then stands for it, and gives the cause. */
  isUnreadableThroughout(file: string): boolean {
    return (this.fileAt(file).isUnreadable ??= this.startsUnreadably(file));
  }

  private startsUnreadably(file: string): boolean {
    const start = attempt(() => startOf(this.files, file));
    return start instanceof Unreadable || isLfsPointer(start) || isWideText(start);
  }

  /** Undefined for a blank line. */
  bytes({ file, line }: EpisodeLocation): Uint8Array | undefined {
    return line === undefined
      ? this.files.read(file, LIMITS.episodeBytes)
      : readLine(this.files, file, finish(this.lineStarts(file)), line);
  }

  /** Empty for a blank line. */
  text(location: EpisodeLocation): string {
    return decode(this.bytes(location) ?? new Uint8Array());
  }

  /** Whether `hash`, in lower case, is that of the episode's canonical JSON or of its bytes. */
  hasHash(location: EpisodeLocation, hash: string): boolean {
    const loaded = this.load(location);
    return "episode" in loaded && (loaded.episode.hash === hash || sha256(this.bytes(location) ?? "") === hash);
  }

  /** Both hashes that bind to an episode; none where there is no episode. */
  hashesOf(location: EpisodeLocation): string[] {
    const loaded = this.load(location);
    return "episode" in loaded ? [loaded.episode.hash, sha256(this.bytes(location) ?? "")] : [];
  }

  /** The places in a file that may hold an episode: the file itself, or each of its lines. */
  locationsIn(file: string): EpisodeLocation[] {
    if (!isJsonLines(file)) return [{ file }];
    if (this.isUnreadableThroughout(file)) return [{ file, line: 1 }];
    return Array.from({ length: lineCount(finish(this.lineStarts(file))) }, (_, index) => ({ file, line: index + 1 }));
  }

  lineStarts(file: string): Steps<number[]> {
    const source = this.fileAt(file);
    return (source.lineStarts ??= shared(this.cached("lines", file, scanLineStarts(this.files, file))))();
  }

  /** For each place in a file, the keys of its two hashes; NaN where no episode is. */
  hashKeys(file: string): Steps<number[]> {
    const source = this.fileAt(file);
    return (source.hashKeys ??= shared(
      isJsonLines(file) ? this.cached("hashes", file, this.scanHashKeys(file)) : this.scanHashKeys(file),
    ))();
  }

  private *scanHashKeys(file: string): Steps<number[]> {
    if (!isJsonLines(file)) {
      yield;
      return hashKeysOf(this.bytes({ file }));
    }
    const starts = yield* this.lineStarts(file);
    if (this.isUnreadableThroughout(file)) return hashKeysOf(undefined);
    return yield* hashKeysOfLines(this.files, { file, starts });
  }

  private *cached(what: string, file: string, compute: Steps<number[]>): Steps<number[]> {
    const { info } = this.fileAt(file);
    const stored = this.cache.get(`${what}:${file}`) as { stamp: string; numbers: number[] } | undefined;
    if (stored && stored.stamp === info?.stamp) return stored.numbers;
    const numbers = yield* compute;
    if (info?.isSettled) this.cache.set(`${what}:${file}`, { stamp: info.stamp, numbers });
    return numbers;
  }
}
