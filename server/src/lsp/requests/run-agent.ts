import { dirname } from "node:path";
import type { AgentChoice } from "../../agents/built-in";
import type { ChatModel } from "../../agents/chat";
import { modelAgent } from "../../agents/model";
import { endpointOf } from "../../agents/transports/settings";
import { configuredAgent, repositoryDefining } from "../../agents/resolve";
import { keyFromEnvironment, type KeySource } from "../../agents/transports/connect-model";
import { AgentError } from "../../simulation/agent";
import { play } from "../../simulation/play";
import { InputError } from "../../base/errors";
import type { ExternalAgent } from "../../protocol/types";
import { configuredAgents } from "./agents";
import { askClient, notify, type Handler, type RequestContext } from "./handler";
import { describeTurn } from "./marks";
import { describeRun, requireScenario } from "./preview";

const editorModel =
  (context: RequestContext, model: string): ChatModel =>
  async (messages) => {
    const answer = await askClient(context, "secbench/chat", { model, messages: [...messages] });
    if ("error" in answer) throw new AgentError(answer.error);
    return answer;
  };

/** The editor's secret storage, asked by endpoint, and else the environment variable that the settings name. */
const keysOf =
  (context: RequestContext): KeySource =>
  async (settings) =>
    (await askClient(context, "secbench/apiKey", { endpoint: endpointOf(settings) })).apiKey ??
    keyFromEnvironment(settings);

async function resolve(
  context: RequestContext,
  picked: ExternalAgent,
  overlay: string,
): Promise<AgentChoice["agentFor"]> {
  if (picked.kind === "editorModel") return () => modelAgent(editorModel(context, picked.id));
  const { workspace } = context.session;
  const name = picked.label;
  const repository = repositoryDefining(workspace, name, [overlay], dirname(overlay));
  const current = configuredAgents(repository).find(({ id }) => id === picked.id);
  // A pull or another repository can put something else behind the name that the user once picked.
  if (current?.description !== picked.description) {
    throw new InputError(`It now stands for ${current?.description ?? "something else"}. Choose it again to run that.`);
  }
  return (await configuredAgent(workspace, repository, name, keysOf(context))).agentFor;
}

/** The only request that spends money or starts a program. */
export const runAgent: Handler<"secbench/runAgent"> = async ({ overlay, disclosure, agent, ticket }, context) => {
  const { session, signal } = context;
  if (!session.isTrusted) throw new InputError("Models and commands run only in a trusted workspace.");
  const loaded = await requireScenario(session, overlay);
  const agentFor = await resolve(context, agent, loaded.source.file);
  const run = await play(loaded.scenario, agentFor(loaded.scenario), {
    disclosure,
    signal,
    onTurn: (turn) => notify(session, "secbench/turnPlayed", { ticket, turn: describeTurn(turn) }),
  });
  return describeRun(loaded, agent, disclosure, run);
};
