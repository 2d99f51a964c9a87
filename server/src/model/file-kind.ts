import { basename } from "node:path";
import { LIMITS } from "../base/limits";
import { decode, type Files } from "../io/files";
import { parseDocument, type JsonDocument } from "../json/document";
import { member } from "../json/value";
import { CONFIG_FILE } from "./config/config";
import { isEpisode } from "./episode/episode";
import { SCHEMA_FAMILY } from "./overlay/overlay";

export const hasOverlayName = (file: string): boolean => /\.overlay\.jsonc?$/i.test(file);

/** "wary" for `wary.agent.json`; undefined for a file that is no script. */
export const scriptNameOf = (file: string): string | undefined => /([^/\\]+)\.agent\.jsonc?$/i.exec(file)?.[1];

export const decidesWhatIsIgnored = (file: string): boolean => [".gitignore", CONFIG_FILE].includes(basename(file));

/** A search that spares parsing most text that is no episode. */
export const mayHoldEpisode = (text: string): boolean => text.includes('"initial_state"');

export const mayHoldTaxonomy = (text: string): boolean => text.includes('"threats"');

function declaresOverlay(value: unknown): boolean {
  const version = member(value, "schema_version");
  return typeof version === "string" && version.startsWith(SCHEMA_FAMILY);
}

/** A missing bracket can bury `dialogue`, and a half-typed episode still wants its findings. */
const isBrokenEpisode = ({ text, tooDeep, errors }: JsonDocument) =>
  (tooDeep || errors.length > 0) && text.includes('"dialogue"');

const holds = (bytes: Uint8Array, text: string) =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(text);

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
  const mayBeOverlay = hasName || holds(bytes, SCHEMA_FAMILY);
  if (!mayBeOverlay && !wantsEpisodes) return undefined;
  const text = decode(bytes);
  const mayBeEpisode = wantsEpisodes && mayHoldEpisode(text);
  if (!mayBeOverlay && !mayBeEpisode) return undefined;

  const [document, size] = [parseDocument(text), bytes.length];
  if (hasName || declaresOverlay(document.value) || (mayBeOverlay && document.tooDeep))
    return { kind: "overlay", document, size };
  const isAnEpisode = mayBeEpisode && (isEpisode(document.value) || isBrokenEpisode(document));
  return isAnEpisode ? { kind: "episode", document, size } : undefined;
}
