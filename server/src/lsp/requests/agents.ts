import { agentLabel, BUILT_IN_AGENTS } from "../../agents/built-in";
import { describeAgent, endpointOf } from "../../agents/transports/settings";
import { SCRIPT_PREFIX } from "../../agents/resolve";
import type { AgentInfo, ExternalAgent } from "../../protocol/types";
import { relativePath } from "../../io/paths";
import type { Repository } from "../../project/repository";
import { finishInSlices } from "../../base/steps";
import type { Handler } from "./handler";
import { repositoriesAt } from "./places";

const SCRIPT_NAME = /([^/\\]+)\.agent\.jsonc?$/i;

/** A script's id holds its whole path, which is too long to show. */
export const labelOf = (id: string): string =>
  (id.startsWith(SCRIPT_PREFIX) && SCRIPT_NAME.exec(id)?.[1]) || agentLabel(id);

export const configuredAgents = ({ config }: Repository): ExternalAgent[] =>
  Array.from(config.agents, ([name, settings]) => {
    const agent = { kind: settings.type, id: `config:${name}`, label: name, description: describeAgent(settings) };
    if (settings.type === "command") return agent;
    const key = settings.api_key_env === undefined ? "" : `, with the key in ${settings.api_key_env}`;
    return { ...agent, description: agent.description + key, endpoint: endpointOf(settings) };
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
    for (const file of files.filter((each) => SCRIPT_NAME.test(each))) {
      const id = SCRIPT_PREFIX + file;
      found.push({ kind: "script", id, label: labelOf(id), description: relativePath(repository.root, file) });
    }
  }
  return found;
};
