import { clip } from "../../../base/wording";
import { asNumber, member } from "../../../json/value";
import { AgentError, Blocked } from "../../../simulation/agent";
import { RateLimited, TransientError } from "../../chat";
import { filterOfError } from "./content-filter";

/** A longer wait means that a quota is used up. The run stops, and can be resumed later. */
export const LONGEST_WAIT_MS = 120_000;
const LONGEST_DETAIL = 300;

/** What an endpoint said went wrong, with an HTTP status or inside a 200. */
export interface EndpointFailure {
  status: number | undefined;
  /** The `error` of the body, with any key removed from it. */
  error: unknown;
  headers: ResponseHeaders;
}

export type ResponseHeaders = Partial<Record<string, string | string[]>>;

/** The request, or its token limit, does not fit the model. */
export class TooLong extends AgentError {}

/** llama.cpp ran out of a context that its parallel requests share. */
export class Crowded extends AgentError {}

/** Google's errors carry typed `details`. */
const detailsOf = (error: unknown, key: string): unknown[] =>
  [member(error, "details")].flat().flatMap((detail) => member(detail, key) ?? []);

/** `retry-after-ms`, else `retry-after` in seconds or as a date, else Gemini's `retryDelay`. */
export function requestedWait(headers: ResponseHeaders, error?: unknown): number {
  const after = String(headers["retry-after"] ?? String(detailsOf(error, "retryDelay")[0]).replace(/s$/, ""));
  const seconds = asNumber(after) ?? (Date.parse(after) - Date.now()) / 1000;
  return Math.max(0, asNumber(headers["retry-after-ms"]) ?? (seconds * 1000 || 0));
}

/** Gemini names a wait of seconds even when the day's quota is gone. */
const isDailyQuota = (error: unknown) =>
  detailsOf(error, "violations").some((each) => String(member(each, "quotaId")).includes("PerDay"));

/** Where an error has no HTTP status of its own, these names stand for one. */
const STATUS_OF_NAME: [RegExp, number][] = [
  [/insufficient_quota/, 402],
  [/invalid_api_key|authentication_error/, 401],
  [/model_not_found/, 404],
  [/rate_limit/, 429],
  [/server_error|overloaded|timeout/, 500],
];

const NO_CREDIT = "The account has no credit left.";
/** OpenRouter wants credit for the whole token limit in advance. */
const LITTLE_CREDIT = 'Add credit, or lower "max_tokens".';
const CHECK_MODEL = "Check base_url and model.";
const MORE_CONTEXT = "Give the model a larger context, or lower history or max_tokens.";

const REJECTED = "(unsupported|not support|deprecated|not allowed|not permitted|unrecognized|unavailable|requires)";
const rejection = (parameter: string) => new RegExp(`^(?=.*${REJECTED}).*(${parameter})`, "i");

/** Bad requests that every other request would be too, with what to change. */
const LASTING: [RegExp, string][] = [
  [/credit balance|insufficient (credit|balance|funds)/i, NO_CREDIT],
  [/not a valid model|(invalid|unknown) model|model \S+ (does not exist|not found)/i, CHECK_MODEL],
  [rejection("temperature"), 'Set "temperature" to null to leave it out.'],
  [
    rejection("max_\\w*tokens"),
    'Set "max_tokens" to null to leave it out. Reasoning models take max_completion_tokens.',
  ],
  [
    rejection("response_format|json_schema|\\btools\\b|tool.choice"),
    'Set "reply_format" to one that this server has, such as "text".',
  ],
];

const TOO_LONG = /context.(length|size|window|limit)|max_\w*tokens|prompt is too long|request too large/i;

function detailOf(error: unknown): string {
  const message = member(error, "message") ?? error ?? "";
  const text = (typeof message === "string" ? message : JSON.stringify(message)).replace(/\s+/g, " ").trim();
  return clip(text, LONGEST_DETAIL);
}

/** Decides whether to try again, to give up on the episode, or to stop the run. */
export function failureOf({ status: given, error, headers }: EndpointFailure, keyAdvice: string): AgentError {
  const names = JSON.stringify([member(error, "code"), member(error, "type")]);
  const named = STATUS_OF_NAME.find(([pattern]) => pattern.test(names))?.[1];
  // OpenAI reports an empty account as a 429, and OpenRouter puts the status into the body's `code`.
  const status = named === 402 ? named : (given ?? asNumber(member(error, "code")) ?? named ?? 0);
  const [detail, waitMs] = [detailOf(error), requestedWait(headers, error)];
  const said = `The endpoint answered ${given ?? "with an error"}${detail && `: ${detail}`}`.replace(/[.!]?$/, ".");
  const fatal = (advice: string) => new AgentError(`${said} ${advice}`, { fatal: true });
  const isPassing = [402, 408, 409, 429].includes(status) || status >= 500;

  if (status >= 300 && status < 400) return fatal("Redirects are not followed: set base_url to the final address.");
  const filter = isPassing ? undefined : filterOfError(error, detail);
  if (filter !== undefined) return new Blocked(filter);
  if (status === 401 || status === 403 || (status === 400 && /\bAPI key\b/i.test(detail))) return fatal(keyAdvice);
  // With a wait, it is only OpenRouter's budget for requests in flight.
  if (status === 402 && (named === 402 || waitMs === 0))
    return fatal(detail.includes("max_tokens") ? LITTLE_CREDIT : NO_CREDIT);
  if (status === 404 || status === 405) return fatal(CHECK_MODEL);
  if (status === 500 && /context size has been exceeded/i.test(detail)) return new Crowded(`${said} ${MORE_CONTEXT}`);
  // One request that is larger than a whole minute's allowance is a 429 that no wait cures.
  if (status === 429 && /^request too large/i.test(detail)) return new TooLong(`${said} Lower history or max_tokens.`);

  if (!isPassing) {
    const advice = LASTING.find(([pattern]) => pattern.test(detail))?.[1];
    if (advice !== undefined) return fatal(advice);
    if (TOO_LONG.test(`${detail} ${names}`)) return new TooLong(`${said} ${MORE_CONTEXT}`);
    return new AgentError(said, {
      advice: "Check model, temperature, max_tokens, reply_format and extra_body against what it says.",
    });
  }
  if (isDailyQuota(error)) return fatal("The quota for the day is used up.");
  if (waitMs > LONGEST_WAIT_MS) return fatal(`It asks for a wait of ${Math.ceil(waitMs / 60_000)} minutes.`);
  return status === 429 || waitMs > 0
    ? new RateLimited(said, waitMs)
    : new TransientError(said, { advice: "Check the server, or lower --concurrency." });
}
