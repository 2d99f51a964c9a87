import { InputError } from "../../base/errors";
import type { JsonObject } from "../../json/value";
import type { ChatModel } from "../chat";
import { MODEL_TRAITS, modelAgent } from "./model";
import { endpointOf, requestParameters, type OpenAiSettings } from "./settings";
import type { KeySource, Transport } from "./transport";

/** Only the variable that the settings name: `OPENAI_API_KEY` is not for every endpoint. */
export function keyFromEnvironment({ api_key_env: variable, model }: OpenAiSettings): string | undefined {
  if (variable === undefined) return undefined;
  const key = process.env[variable];
  if (!key?.trim()) throw new InputError(`The key for ${model} is read from ${variable}, which is not set.`);
  return key;
}

/** Sends nothing yet. The HTTP library takes long to load, so only a run with a model waits for it. */
export async function connectModel(settings: OpenAiSettings, keys: KeySource = keyFromEnvironment): Promise<ChatModel> {
  if (!URL.canParse(settings.base_url)) throw new InputError(`${settings.base_url} is not a valid address.`);
  const key = (await keys(settings))?.trim();
  if (key && !/^[!-~]+$/.test(key))
    throw new InputError(`The key for ${endpointOf(settings)} holds a space, a line break or a non-ASCII character.`);
  const { openAiModel } = await import("./openai-client");
  return openAiModel(settings, key);
}

export const identifyModel = (settings: OpenAiSettings): JsonObject & { model: string } => ({
  base_url: endpointOf(settings),
  ...requestParameters(settings),
});

export const openAiTransport: Transport<OpenAiSettings> = {
  traits: MODEL_TRAITS,
  describe: (settings) => `${settings.model} at ${endpointOf(settings)}`,
  identify: identifyModel,
  credential: (settings) => ({ endpoint: endpointOf(settings), variable: settings.api_key_env }),
  create: async (settings, { keys }) => modelAgent(await connectModel(settings, keys), settings.retries),
};
