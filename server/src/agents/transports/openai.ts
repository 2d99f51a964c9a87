import { InputError } from "../../base/errors";
import { joinWords } from "../../base/wording";
import { canonicalHash } from "../../json/canonical";
import type { JsonObject } from "../../json/value";
import type { ChatModel } from "../chat";
import { headerVariables, identifyHeaders } from "./endpoint/headers";
import { ownPromptOf } from "./endpoint/own-prompt";
import { identifyHistory, MODEL_TRAITS, modelAgent, promptFor, type Manner } from "./model";
import { endpointOf, requestParameters, type OpenAiSettings } from "./settings";
import type { Host, KeySource, Transport } from "./transport";

/** Only the variable that the settings name: `OPENAI_API_KEY` is not for every endpoint. */
export function keyFromEnvironment({ api_key_env: variable }: OpenAiSettings, agent: string): string | undefined {
  if (variable === undefined) return undefined;
  const key = process.env[variable];
  if (!key?.trim()) throw new InputError(`The key for ${agent} is read from ${variable}, which is not set.`);
  return key;
}

/** Sends nothing yet. The HTTP library takes long to load, so only a run with a model waits for it. */
export async function connectModel(
  settings: OpenAiSettings,
  keys: KeySource = keyFromEnvironment,
  agent = settings.model,
): Promise<ChatModel> {
  if (!URL.canParse(settings.base_url)) throw new InputError(`${settings.base_url} is not a valid address.`);
  const key = (await keys(settings, agent))?.trim();
  const { openAiModel } = await import("./endpoint/client");
  return openAiModel(settings, key);
}

/** A setting at its default is left out, so that it makes no other agent. What may hold a secret is hashed. */
export function identifyModel(settings: OpenAiSettings): JsonObject & { model: string } {
  const [headers, { extra_body = {} }] = [identifyHeaders(settings), settings];
  return {
    base_url: endpointOf(settings),
    ...requestParameters(settings),
    ...(headers && { headers }),
    ...(Object.keys(extra_body).length > 0 && { extra_body: canonicalHash(extra_body) }),
  };
}

const mannerOf = (settings: OpenAiSettings, host: Host): Manner => ({
  ...settings,
  ownPrompt: ownPromptOf(settings, host),
});

export const openAiTransport: Transport<OpenAiSettings> = {
  traits: MODEL_TRAITS,
  describe(settings) {
    const { model, system_prompt: prompt } = settings;
    const sent = [...(typeof prompt === "object" ? [prompt.file] : []), ...headerVariables(settings)];
    return `${model} at ${endpointOf(settings)}${sent.length > 0 ? `, which is sent ${joinWords(sent)}` : ""}`;
  },
  identify(settings, host, disclosure) {
    const { ownPrompt, reply_format = "text" } = mannerOf(settings, host);
    return {
      ...identifyModel(settings),
      ...(ownPrompt !== undefined && { system_prompt: canonicalHash(ownPrompt) }),
      ...(reply_format !== "text" && { reply_format }),
      ...identifyHistory(settings, disclosure),
    };
  },
  prompt: (settings, host) => (domain) => promptFor(mannerOf(settings, host), domain),
  credential: (settings) => ({ endpoint: endpointOf(settings), variable: settings.api_key_env }),
  secretVariables: (settings) => [settings.api_key_env ?? [], headerVariables(settings)].flat(),
  async create(settings, host, name) {
    const manner = mannerOf(settings, host);
    return modelAgent(await connectModel(settings, host.keys, name), manner);
  },
};
