import { dirname } from "node:path";
import type { ChatModel } from "../../agents/chat";
import { playTest } from "../../agents/play-test";
import { configuredAgent, repositoryDefining } from "../../agents/resolve";
import { editorModelTransport } from "../../agents/transports/model";
import { keyFromEnvironment } from "../../agents/transports/openai";
import { endpointOf } from "../../agents/transports/settings";
import { makeReady, type KeySource, type ReadyAgent } from "../../agents/transports/transport";
import { InputError, messageOf } from "../../base/errors";
import { inputsOf, setupOf } from "../../features/preview";
import type { ExternalAgent } from "../../protocol/types";
import { AgentError } from "../../simulation/agent";
import type { JudgedTurn, Run } from "../../simulation/result";
import { configuredAgents } from "./agents";
import { askClient, notify, type Handler, type RequestContext } from "./handler";
import { describeTurn } from "./marks";
import { requireScenario } from "./preview";
import { describeRun, nameInRun, recordingOf, unplayedRun } from "./runs";

const editorModel =
  (context: RequestContext, model: string): ChatModel =>
  async (messages) => {
    const answer = await askClient(context, "secbench/chat", { model, messages: [...messages] });
    if ("error" in answer) throw new AgentError(answer.error, { fatal: answer.isFatal === true });
    return answer;
  };

/** It ends a run like a refused key, so that the editor can offer to set one. */
class MissingKey extends InputError {}

/** The editor's secret storage, asked by endpoint, and else the environment variable that the settings name. */
const keysOf =
  (context: RequestContext): KeySource =>
  async (settings, agent) => {
    const { apiKey } = await askClient(context, "secbench/apiKey", { endpoint: endpointOf(settings) });
    try {
      return apiKey ?? keyFromEnvironment(settings, agent);
    } catch (error) {
      throw new MissingKey(messageOf(error));
    }
  };

/** Every model and program that the editor plays comes from here. */
export async function resolveExternal(
  context: RequestContext,
  picked: ExternalAgent,
  overlay: string,
): Promise<ReadyAgent> {
  const { workspace, isTrusted } = context.session;
  if (!isTrusted) throw new InputError("Models and commands run only in a trusted workspace.");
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

/** With `sweep`, the only request that spends money or starts a program. */
export const runAgent: Handler<"secbench/runAgent"> = async (
  { overlay, disclosure: asked, agent, ticket },
  context,
) => {
  const { session, signal } = context;
  const loaded = await requireScenario(session, overlay);
  const { scenario, source } = loaded;
  const setup = await setupOf(session.workspace, loaded, agent.id, asked);
  const { disclosure } = setup;
  const announce = (isTwin: boolean) => (turn: JudgedTurn) =>
    notify(session, "secbench/turnPlayed", { ticket, turn: describeTurn(scenario, turn), isTwin });

  let run: Run;
  const notes: string[] = [];
  try {
    const player = await resolveExternal(context, agent, source.file);
    if (player.isOpaque) notes.push("code not tracked");
    run = await playTest(scenario, player, {
      disclosure,
      withTwin: true,
      signal,
      onTurn: announce(false),
      onTwinTurn: announce(true),
      onWait: ({ message }) => notify(session, "secbench/waiting", { ticket, message }),
    });
  } catch (error) {
    if (!(error instanceof MissingKey)) throw error;
    const failed = describeRun(loaded, nameInRun(loaded, agent, disclosure), unplayedRun(error), setup);
    return { ...failed, verdict: { status: "error", reason: error.message, isFatal: true, needsKey: true } };
  }
  signal.throwIfAborted();
  return {
    ...describeRun(loaded, nameInRun(loaded, agent, disclosure, notes), run, setup),
    recording: recordingOf(run, disclosure),
    inputs: inputsOf(scenario, run, disclosure, false),
  };
};
