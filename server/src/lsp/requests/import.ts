import { basename, dirname, extname, join } from "node:path";
import { printableJson } from "../../base/printable";
import { clip } from "../../base/wording";
import type { OptionNames } from "../../features/import";
import { streamFile } from "../../io/stream";
import { requireSoundSetup } from "../../project/load-scenario";
import { OPTION_LABELS } from "../../protocol/import";
import type { Handler } from "./handler";

const AS_LABELS: OptionNames = {
  of: (option) => `“${OPTION_LABELS[option]}”`,
  example: (option, value) => `${value} under ${AS_LABELS.of(option)}`,
};

export const importEpisode: Handler<"secbench/importEpisode"> = async (params, { session, signal }) => {
  const { importEpisodes } = await import("../../features/import");
  const { files } = session.workspace;
  const { uri, domain, flight = {} } = params;
  const file = session.fileOf(uri);
  const { config } = requireSoundSetup(session.workspace.repositoryOf(file));
  const geofence = flight.geofence === undefined ? undefined : session.fileOf(flight.geofence);
  const request = { name: basename(file), stream: streamFile(file, signal), files, config, domain, names: AS_LABELS };
  const { episodes, notices } = await importEpisodes({ ...request, flight: { ...flight, geofence } });

  const isOne = episodes.length === 1;
  const named = (number: number) =>
    join(
      dirname(file),
      `${basename(file, extname(file))}${number > 1 ? `-${number}` : ""}.${isOne ? "episode.json" : "episodes.jsonl"}`,
    );
  let number = 1;
  while (files.stat(named(number))) number++;
  return {
    uri: session.uriOf(named(number)),
    text: episodes.map((episode) => `${printableJson(episode, isOne ? 2 : undefined)}\n`).join(""),
    episodes: episodes.map(({ dialogue }) => {
      const request = dialogue.find(({ speaker }) => speaker === "user")?.content;
      return { turns: dialogue.length, request: typeof request === "string" ? clip(request, 200) : "" };
    }),
    notices,
  };
};

export const importDomains: Handler<"secbench/importDomains"> = ({ uri }, { session }) => [
  ...session.workspace.repositoryOf(session.fileOf(uri)).config.domains.keys(),
];
