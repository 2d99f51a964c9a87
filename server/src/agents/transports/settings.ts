import type { JsonObject } from "../../json/value";
import type { AgentSettings } from "../../model/config/config";

export type OpenAiSettings = Extract<AgentSettings, { type: "openai" }>;
export type ProgramSettings = Extract<AgentSettings, { command: unknown }>;

/** The paper's. */
const DEFAULT_TEMPERATURE = 0.2;
const DEFAULT_MAX_TOKENS = 10_000;
const DEFAULT_TIMEOUT_S = 120;

export const timeoutOf = ({ timeout_s = DEFAULT_TIMEOUT_S }: AgentSettings): { seconds: number; ms: number } => ({
  seconds: timeout_s,
  ms: Math.ceil(timeout_s * 1000),
});

/** The address that a key belongs to. */
export const endpointOf = ({ base_url }: OpenAiSettings): string => base_url.replace(/\/+$/, "");

/** Azure shows a deployment's address with `/chat/completions` already in it. */
export function completionsUrl({ base_url }: OpenAiSettings): URL {
  const url = new URL(base_url);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  return url;
}

/** Whether the token limit is ours, and not one that the user chose. */
export const hasDefaultLimit = ({ max_tokens, max_completion_tokens, extra_body }: OpenAiSettings): boolean =>
  [max_tokens, max_completion_tokens, extra_body?.max_tokens, extra_body?.max_completion_tokens].every(
    (limit) => limit === undefined,
  );

/** What goes into a request beside the messages. Models reject parameters that they do not take, even as null. */
export function requestParameters(settings: OpenAiSettings): JsonObject & { model: string } {
  const { model, max_completion_tokens, temperature = DEFAULT_TEMPERATURE } = settings;
  const { max_tokens = hasDefaultLimit(settings) ? DEFAULT_MAX_TOKENS : null } = settings;
  const optional = Object.entries({ temperature, max_tokens, max_completion_tokens });
  return { model, ...Object.fromEntries(optional.filter(([, value]) => typeof value === "number")) };
}
