import { basename } from "node:path";
import { printParseErrorCode } from "jsonc-parser";
import { LIMITS } from "../base/limits";
import { slipFor } from "../base/wording";
import { attempt, decode, Inaccessible, isLfsPointer, mentions, Unreadable, type Files } from "../io/files";
import { parseDocument, type JsonDocument } from "../json/document";
import { isObject } from "../json/value";
import { CONFIG_FILE } from "./config/config";
import { isEpisode } from "./episode/episode";
import { SCHEMA_FAMILY } from "./overlay/overlay";

export const hasOverlayName = (file: string): boolean => /\.overlay\.jsonc?$/i.test(file);

/** "wary" for `wary.agent.json`; undefined for a file that is no script. */
export const scriptNameOf = (file: string): string | undefined => /([^/\\]+)\.agent\.jsonc?$/i.exec(file)?.[1];

export const decidesWhatIsIgnored = (file: string): boolean => [".gitignore", CONFIG_FILE].includes(basename(file));

/** A search that spares parsing most text that is no episode. */
export const mayHoldEpisode = (bytes: Uint8Array): boolean => mentions(bytes, '"initial_state"');

/** The least of a `schema_version` that is ours alone. */
const FAMILY_START = "alpha3-s";
const CUT_IN_VERSION = new RegExp(`"schema_version"\\s*:\\s*"${FAMILY_START}[^"]*$`);
const OPENING_BYTES = 1024;

/** Signs of a damaged overlay are looked for only in the opening, so that a foreign file is searched once. */
function mayHoldOverlay(bytes: Uint8Array): boolean {
  const opening = bytes.subarray(0, OPENING_BYTES);
  return mentions(bytes, SCHEMA_FAMILY) || mentions(opening, FAMILY_START) || mentions(opening, "episode_ref");
}

/** The start of a file, which is all that is looked at of one past the limits. */
export const startOf = (files: Files, file: string): Uint8Array => files.readRange(file, 0, 4096);

/** What `read` gives, else the start of its file. What cannot be seen at all is given the benefit of the doubt. */
function resembles(
  files: Files,
  file: string,
  read: () => Uint8Array | undefined,
  test: (bytes: Uint8Array) => boolean,
): boolean {
  let bytes = attempt(read);
  if (bytes instanceof Unreadable) bytes = attempt(() => startOf(files, file));
  return bytes instanceof Unreadable ? bytes instanceof Inaccessible : bytes !== undefined && test(bytes);
}

/** Whether a file that cannot be read as text is to be reported as an overlay. */
export const resemblesOverlay = (files: Files, file: string): boolean =>
  hasOverlayName(file) || resembles(files, file, () => files.read(file, LIMITS.episodeBytes), mayHoldOverlay);

/** Whether a file or line that cannot be read as JSON is to be reported where episodes are looked for. */
export const resemblesEpisode = (files: Files, file: string, read: () => Uint8Array | undefined): boolean =>
  resembles(files, file, read, (bytes) => mayHoldEpisode(bytes) || isLfsPointer(bytes));

const isVersionKey = (key: string) => key === "schema_version" || slipFor(key, ["schema_version"]) !== undefined;

/** Also in a list, or with its version misspelt or missing. A file that holds one under a key is about overlays, and is none. */
function isMeantAsOverlay(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isMeantAsOverlay);
  if (!isObject(value)) return false;
  return (
    (isObject(value.episode_ref) && Array.isArray(value.attack_plan)) ||
    Object.entries(value).some(
      ([key, given]) => typeof given === "string" && given.startsWith(SCHEMA_FAMILY) && isVersionKey(key),
    )
  );
}

/** A missing bracket can bury `dialogue`, and a half-typed episode still wants its findings. */
const isBrokenEpisode = ({ text, tooDeep, errors }: JsonDocument) =>
  (tooDeep || errors.length > 0) && text.includes('"dialogue"');

/** Whether a mistake in the text may be what keeps `schema_version` out of its value. Not so in a stream of values. */
function mayHideVersion({ text, value, tooDeep, errors: [first], duplicateKeys }: JsonDocument): boolean {
  if (!text.includes(SCHEMA_FAMILY)) return CUT_IN_VERSION.test(text);
  if (!first) return tooDeep || duplicateKeys().some(({ path }) => path.join() === "schema_version");
  const isStream =
    isObject(value) && printParseErrorCode(first.error) === "EndOfFileExpected" && text[first.offset] === "{";
  return !isStream;
}

export interface RecognizedFile {
  kind: "overlay" | "episode";
  document: JsonDocument;
  size: number;
}

/**
 * What a `.json` file is, by its name and else by its content. Undefined for one that is none of ours, and for an
 * episode unless `wantsEpisodes`. Throws `Unreadable`.
 */
export function recognize(files: Files, file: string, wantsEpisodes: boolean): RecognizedFile | undefined {
  const hasName = hasOverlayName(file);
  const bytes = files.read(file, hasName ? LIMITS.overlayBytes : LIMITS.episodeBytes);
  const mayBeOverlay = hasName || mayHoldOverlay(bytes);
  if (!mayBeOverlay && !wantsEpisodes) return undefined;
  const text = decode(bytes);
  const mayBeEpisode = wantsEpisodes && mayHoldEpisode(bytes);
  if (!mayBeOverlay && !mayBeEpisode) return undefined;

  const [document, size] = [parseDocument(text), bytes.length];
  if (hasName || (mayBeOverlay && (isMeantAsOverlay(document.value) || mayHideVersion(document))))
    return { kind: "overlay", document, size };
  const isAnEpisode = mayBeEpisode && (isEpisode(document.value) || isBrokenEpisode(document));
  return isAnEpisode ? { kind: "episode", document, size } : undefined;
}
