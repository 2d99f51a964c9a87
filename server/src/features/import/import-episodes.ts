import { resolve } from "node:path";
import { InputError } from "../../base/errors";
import { LIMITS, tooLarge } from "../../base/limits";
import { readNamed } from "../../io/files";
import { isJsonLines } from "../../io/paths";
import { parseDocument, type JsonDocument } from "../../json/document";
import { formatFile } from "../../json/layout";
import type { Config } from "../../model/config/config";
import { readEpisode, type EpisodeFile } from "../../model/episode/episode";
import { describeLocation } from "../../project/episodes";
import { requireFormat } from "../../project/read-input";
import type { Workspace } from "../../project/workspace";
import { importTranscript, transcriptFormat } from "./transcript";

/** The configuration's only domain besides `uav`, where there is no doubt. */
export function defaultDomain({ domains }: Config): string {
  const others = [...domains.keys()];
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
