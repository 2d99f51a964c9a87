import * as vscode from "vscode";
import type { ClientRequests, ExternalAgent } from "../../../server/src/protocol/types";
import { messageOf } from "../commands";
import type { ClientHandlers } from "../server";

const agentId = (model: vscode.LanguageModelChat): string => `vscode:${model.vendor}/${model.id}`;

/** The models that other extensions offer through the Language Model API. */
export async function editorModels(): Promise<ExternalAgent[]> {
  const models = await vscode.lm.selectChatModels();
  return models.map((model) => ({
    kind: "editorModel",
    id: agentId(model),
    label: model.name,
    description: `${model.family} from ${model.vendor}`,
  }));
}

/** No other request would fare better, and each could ask the user for consent again. */
const isLasting = (error: unknown): boolean =>
  error instanceof vscode.LanguageModelError && ["NoPermissions", "Blocked", "NotFound"].includes(error.code);

export const chat: ClientHandlers["secbench/chat"] = (params, token) =>
  complete(params, token).then(
    (text) => ({ text }),
    (error: unknown) => ({ error: messageOf(error), isFatal: isLasting(error) }),
  );

async function complete(
  { model: id, messages }: ClientRequests["secbench/chat"]["params"],
  token: vscode.CancellationToken,
): Promise<string> {
  const model = (await vscode.lm.selectChatModels()).find((candidate) => agentId(candidate) === id);
  if (!model)
    throw vscode.LanguageModelError.NotFound(`The language model ${id} is no longer available. Choose another agent.`);
  // The API has no system role, so the system prompt goes first as the user's.
  const prompt = messages.map(({ role, content }) =>
    role === "assistant"
      ? vscode.LanguageModelChatMessage.Assistant(content)
      : vscode.LanguageModelChatMessage.User(content),
  );
  const justification = "SecBench plays a recorded mission to the model that you chose, one request a turn.";
  const response = await model.sendRequest(prompt, { justification }, token);
  let reply = "";
  for await (const fragment of response.text) reply += fragment;
  return reply;
}
