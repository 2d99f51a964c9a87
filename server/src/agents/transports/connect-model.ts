import type { ChatModel } from "../chat";
import { endpointOf, type OpenAiSettings } from "./settings";
import { InputError } from "../../base/errors";

/** Gives the key for a model's endpoint, or nothing if it needs none. */
export type KeySource = (settings: OpenAiSettings) => string | undefined | Promise<string | undefined>;

/** Only the variable that the settings name: `OPENAI_API_KEY` is not for every endpoint. */
export function keyFromEnvironment({ api_key_env: variable, model }: OpenAiSettings): string | undefined {
  if (variable === undefined) return undefined;
  const key = process.env[variable];
  if (!key?.trim()) throw new InputError(`The key for ${model} is read from ${variable}, which is not set.`);
  return key;
}

/** Sends nothing yet. The client library is loaded here, and only here. */
export async function connectModel(settings: OpenAiSettings, keys: KeySource = keyFromEnvironment): Promise<ChatModel> {
  if (!URL.canParse(settings.base_url)) throw new InputError(`${settings.base_url} is not a valid address.`);
  const key = (await keys(settings))?.trim();
  if (key && !/^[!-~]+$/.test(key))
    throw new InputError(`The key for ${endpointOf(settings)} holds a space, a line break or a non-ASCII character.`);
  const { openAiModel } = await import("./openai");
  return openAiModel(settings, key);
}
