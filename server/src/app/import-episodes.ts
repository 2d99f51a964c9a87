import { resolve } from "node:path";
import { UAV, type Config } from "../config/config";
import { readEpisode, type EpisodeFile } from "../episode/episode";
import { importTranscript, transcriptFormat } from "../episode/import";
import { parseDocument, type JsonDocument } from "../json/document";
import { InputError } from "../json/input-error";
import { formatFile } from "../json/layout";
import { LIMITS, tooLarge } from "../json/limits";
import { readNamed } from "../workspace/files";
import { isJsonLines } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import { describeLocation } from "./episodes";
import { requireFormat } from "./read-input";

/** The configuration's only domain besides `uav`, where there is no doubt. */
export function defaultDomain({ domainNames }: Config): string {
  const others = domainNames.filter((name) => name !== UAV);
  if (others.length > 1) throw new InputError(`Say which domain this is, with --domain: ${others.join(", ")}.`);
  return others[0] ?? "general";
}

/** A bare list of messages is wrapped as text, which keeps the line numbers of its errors. */
const asRequest = (document: JsonDocument): JsonDocument =>
  Array.isArray(document.value) ? parseDocument(`{"messages":${document.text}\n}`) : document;

function importOne(name: string, text: string, domain: string, warn: (message: string) => void): EpisodeFile {
  const transcript = requireFormat(
    asRequest(parseDocument(text)),
    transcriptFormat,
    `${name} is not a chat transcript`,
  );
  try {
    const imported = importTranscript(transcript, domain, (message) => warn(`${name}: ${message}`));
    const file = formatFile(imported);
    const isTooLarge = Buffer.byteLength(file) > LIMITS.episodeBytes;
    const episode = isTooLarge ? tooLarge(LIMITS.episodeBytes) : readEpisode(parseDocument(file));
    if (typeof episode === "string") throw new InputError(`the episode ${episode}.`);
    return episode;
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${name} cannot be imported: ${error.message}`) : error;
  }
}

/** The episode of a transcript, or of each line of a `.jsonl` file. */
export function importEpisodes(
  { episodes: store }: Workspace,
  path: string,
  domain: string,
  warn: (message: string) => void,
): EpisodeFile[] {
  const episodes = readNamed(path, () => store.locationsIn(resolve(path))).flatMap((location) => {
    const name = describeLocation({ ...location, file: path });
    const text = readNamed(name, () => store.text(location));
    return isJsonLines(path) && text === "" ? [] : [importOne(name, text, domain, warn)];
  });
  if (episodes.length === 0) throw new InputError(`${path} holds no transcript.`);
  return episodes;
}
