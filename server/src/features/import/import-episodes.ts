import { InputError } from "../../base/errors";
import { Unreadable, type Files } from "../../io/files";
import type { Config } from "../../model/config/config";
import { DEFAULT_DOMAIN, type EpisodeFile } from "../../model/episode/episode";
import { adviseOnTools } from "./consequential-tools";
import { importFlight } from "./flights/import-flight";
import { givenIn, type FlightOptions } from "./flights/options";
import { containerOf } from "./formats";
import { Notices } from "./notices";
import { AS_FLAGS, type OptionNames } from "./option-names";
import { openSource, type ImportSource } from "./source";
import { importTraces } from "./traces/import-traces";

export interface ImportRequest {
  /** How messages name the input. */
  name: string;
  stream: AsyncIterable<Buffer>;
  files: Files;
  config: Config;
  domain?: string;
  flight: FlightOptions;
  /** Flags, unless the front has other names for the options. */
  names?: OptionNames;
}

/** The configuration's only domain besides `uav`, where there is no doubt. */
function defaultDomain({ domains }: Config, names: OptionNames): string {
  const others = [...domains.keys()];
  if (others.length > 1)
    throw new InputError(`Say which domain this is, with ${names.of("domain")}: ${others.join(", ")}.`);
  return others[0] ?? "general";
}

async function episodesIn(source: ImportSource, request: ImportRequest, notices: Notices): Promise<EpisodeFile[]> {
  const { files, config, domain, flight } = request;
  const container = containerOf(source);
  if (container === "ulog" || container === "csv")
    return [await importFlight(source, container, { ...flight, files, domain: domain ?? DEFAULT_DOMAIN }, notices)];

  const option = givenIn(flight);
  if (option) throw new Unreadable(`is not a flight log, so ${notices.names.of(option)} does not apply`);
  const episodes = await importTraces(source, container, domain ?? defaultDomain(config, notices.names), notices);
  const advice = adviseOnTools(episodes, config);
  if (advice) notices.say(advice);
  return episodes;
}

/** The episodes of a flight log or of agent traces, and what the user should know of them. Nothing is written. */
export async function importEpisodes(request: ImportRequest): Promise<{ episodes: EpisodeFile[]; notices: string[] }> {
  const notices = new Notices(request.names ?? AS_FLAGS);
  const chunks = request.stream[Symbol.asyncIterator]();
  try {
    const episodes = await episodesIn(await openSource(request.name, chunks), request, notices);
    return { episodes, notices: notices.sentences };
  } catch (error) {
    throw error instanceof Unreadable ? new InputError(`${request.name} ${error.message}.`) : error;
  } finally {
    // A refusal can come before the end of the input, which would stay open.
    void chunks.return?.();
  }
}
