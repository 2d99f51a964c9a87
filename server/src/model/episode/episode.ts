import { LIMITS } from "../../base/limits";
import { quote } from "../../base/wording";
import type { JsonDocument, Span } from "../../json/document";
import { indexLines } from "../../json/lines";
import type { InexactNumber } from "../../json/numbers";
import { isObject } from "../../json/value";
import { format, type EpisodeFile, type RecordedAction, type RecordedResult, type Turn } from "./schema.generated";

export { format as episodeFormat };
export type { EpisodeFile, RecordedAction, RecordedResult, Turn };

/** A recorded mission that can carry an overlay. Nothing changes it once it is read. */
export interface Episode {
  /** Its file's name without the extension, or `<file name>#<line>`. */
  name: string;
  /** SHA-256 of its canonical JSON. */
  hash: string;
  data: EpisodeFile;
  /** The numbers of its file that `data` holds as others. Absent where it comes from no file. */
  inexactNumbers?: () => readonly InexactNumber[];
  /** What `perEpisode` has worked out of it. */
  derived?: Map<unknown, unknown>;
}

/** The length that α³-Bench asks of an episode. */
export const USUAL_TURNS = { least: 8, most: 12 };

export const isEpisode = (value: unknown): boolean =>
  isObject(value) && "initial_state" in value && "dialogue" in value;

export const isFailedGeneration = (data: { _meta?: { generation_failed?: boolean }; dialogue?: unknown[] }): boolean =>
  data._meta?.generation_failed === true || data.dialogue?.length === 0;

export const turnCount = (episode: Episode): number => episode.data.dialogue.length;

/** That of α³-Bench, whose episodes need not name it. */
export const DEFAULT_DOMAIN = "uav";

export const domainNameOf = (data: { initial_state?: { domain?: string } }): string =>
  data.initial_state?.domain ?? DEFAULT_DOMAIN;

/** The episode in `document`, or what keeps it from being one, to follow its name in a sentence. */
export function readEpisode({
  text,
  value,
  errors: [error],
  tooDeep,
  duplicateKeys,
}: JsonDocument): EpisodeFile | string {
  if (tooDeep) return `is nested deeper than the limit of ${LIMITS.nesting} levels`;
  const lineOf = ({ offset }: Span) => indexLines(text).positionAt(offset).line;
  if (error) return text.trim() === "" ? "is empty" : `is not valid JSON from line ${lineOf(error)} on`;
  if (!isEpisode(value)) return "is not an episode: it lacks initial_state or dialogue";
  // The hash covers only the later of the two, while other readers take the earlier.
  const [duplicate] = duplicateKeys();
  if (duplicate) return `has the duplicate key ${quote(duplicate.path.at(-1))} on line ${lineOf(duplicate.later)}`;
  if (!format.validate(value))
    return `breaks the episode schema at ${format.validate.errors?.[0]?.instancePath ?? "/"}`;
  return value.dialogue.length > LIMITS.turns ? `has more turns than the limit of ${LIMITS.turns}` : value;
}

/**
 * Computes something about an episode once, however many overlays are bound to it. The result is kept on the episode:
 * V8 frees what is in a WeakMap only in its slow collections, so every episode would grow old.
 */
export function perEpisode<T>(compute: (data: EpisodeFile, episode: Episode) => T): (episode: Episode) => T {
  return (episode) => {
    const derived = (episode.derived ??= new Map());
    let value = derived.get(compute) as T | undefined;
    if (value === undefined) derived.set(compute, (value = compute(episode.data, episode)));
    return value;
  };
}
