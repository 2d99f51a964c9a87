import { agentLabel, BUILT_IN_AGENTS } from "../../agents/built-in";
import { SCRIPT_PREFIX } from "../../agents/resolve";
import { transportFor } from "../../agents/transports";
import { finishInSlices } from "../../base/steps";
import { CONFIGURED_PREFIX } from "../../features/preview";
import { relativePath } from "../../io/paths";
import { scriptNameOf } from "../../model/file-kind";
import type { Repository } from "../../project/repository";
import type { AgentInfo, ExternalAgent } from "../../protocol/types";
import type { Handler } from "./handler";
import { repositoriesAt } from "./places";

/** A script's id holds its whole path, which is too long to show. */
export const labelOf = (id: string): string => (id.startsWith(SCRIPT_PREFIX) && scriptNameOf(id)) || agentLabel(id);

export const configuredAgents = ({ config }: Repository): ExternalAgent[] =>
  Array.from(config.agents, ([name, settings]) => {
    const { describe, credential } = transportFor(settings);
    const { endpoint, variable } = credential?.(settings) ?? {};
    const description = describe(settings) + (variable === undefined ? "" : `, with the key in ${variable}`);
    return { kind: settings.type, id: CONFIGURED_PREFIX + name, label: name, description, endpoint };
  });

export const agents: Handler<"secbench/agents"> = async ({ uri }, { session, signal }) => {
  const found = BUILT_IN_AGENTS.map(({ name, description }): AgentInfo => ({
    kind: "builtin",
    id: name,
    label: labelOf(name),
    description,
  }));
  for (const repository of repositoriesAt(session, uri)) {
    found.push(...configuredAgents(repository));
    const files = await finishInSlices(session.workspace.episodeIndex(repository).files(), signal);
    for (const file of files.filter(scriptNameOf)) {
      const id = SCRIPT_PREFIX + file;
      found.push({ kind: "script", id, label: labelOf(id), description: relativePath(repository.root, file) });
    }
  }
  return found;
};
