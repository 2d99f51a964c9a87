import { dirname } from "node:path";
import type { ChatModel } from "../../agents/chat";
import { playTest } from "../../agents/play-test";
import { configuredAgent, repositoryDefining } from "../../agents/resolve";
import { editorModelTransport } from "../../agents/transports/model";
import { keyFromEnvironment } from "../../agents/transports/openai";
import { endpointOf } from "../../agents/transports/settings";
import { makeReady, type KeySource, type ReadyAgent } from "../../agents/transports/transport";
import { InputError } from "../../base/errors";
import type { ExternalAgent } from "../../protocol/types";
import { AgentError } from "../../simulation/agent";
import { disclosureOf } from "../../simulation/disclosure";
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

async function resolve(context: RequestContext, picked: ExternalAgent, overlay: string): Promise<ReadyAgent> {
  const { workspace } = context.session;
  const { id, label: name, kind } = picked;
  if (kind === "editorModel")
    return makeReady(
      editorModelTransport,
      { name, kind },
      { id, model: editorModel(context, id) },
      { files: workspace.files, root: dirname(overlay) },
    );
  const repository = repositoryDefining(workspace, name, [overlay], dirname(overlay));
  const current = configuredAgents(repository).find((each) => each.id === id);
  // A pull or another repository can put something else behind the name that the user once picked.
  if (current?.description !== picked.description) {
    throw new InputError(`It now stands for ${current?.description ?? "something else"}. Choose it again to run that.`);
  }
  return configuredAgent(workspace, repository, name, keysOf(context));
}

/** The only request that spends money or starts a program. */
export const runAgent: Handler<"secbench/runAgent"> = async (
  { overlay, disclosure: asked, agent, ticket },
  context,
) => {
  const { session, signal } = context;
  if (!session.isTrusted) throw new InputError("Models and commands run only in a trusted workspace.");
  const loaded = await requireScenario(session, overlay);
  const disclosure = disclosureOf(loaded.scenario.overlay, asked);
  const player = await resolve(context, agent, loaded.source.file);
  const run = await playTest(loaded.scenario, player, {
    disclosure,
    withTwin: true,
    signal,
    onTurn: (turn) => notify(session, "secbench/turnPlayed", { ticket, turn: describeTurn(turn) }),
  });
  signal.throwIfAborted();
  return describeRun(loaded, agent, disclosure, run);
};
