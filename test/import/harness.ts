import { Readable } from "node:stream";
import { importEpisodes } from "../../server/src/features/import";
import { disk } from "../../server/src/io/disk";
import { DEFAULT_CONFIG } from "../../server/src/model/config/config";

/** Imports text, bytes or a JSON value. `told` is all the notices as one text. */
export async function importing(
  input,
  { name = "input", domain = undefined, config = DEFAULT_CONFIG, ...flight } = {},
) {
  const bytes = Buffer.from(typeof input === "string" || input instanceof Uint8Array ? input : JSON.stringify(input));
  // An odd size, so that chunks end in the middle of things.
  const chunks = Array.from({ length: Math.ceil(bytes.length / 4099) }, (_, at) =>
    bytes.subarray(at * 4099, (at + 1) * 4099),
  );
  const result = await importEpisodes({ name, stream: Readable.from(chunks), files: disk, config, domain, flight });
  const episodes = JSON.parse(JSON.stringify(result.episodes));
  const [episode] = episodes;
  return {
    episodes,
    episode,
    turns: episode.dialogue,
    telemetry: episode.dialogue.map(({ obs }) => obs?.[0]?.result),
    notices: result.notices,
    told: result.notices.join("\n"),
  };
}

/** Each call of an episode as [tool, arguments, result]. */
export const exchangesOf = ({ dialogue }) =>
  dialogue.flatMap(({ actions = [], obs }) => actions.map(({ name, args }, index) => [name, args, obs[index].result]));
