import { clip } from "../../base/wording";
import { asNumber, member } from "../../json/value";
import { AgentError } from "../../simulation/agent";
import { TransientError } from "../chat";

/** A longer wait means that a quota is used up. The run stops, and can be resumed later. */
const LONGEST_WAIT_MS = 120_000;
const LONGEST_DETAIL = 300;

/** What an endpoint said went wrong, with an HTTP status or inside a 200. */
export interface EndpointFailure {
  status: number | undefined;
  /** The `error` of the body, with any key removed from it. */
  error: unknown;
  waitMs: number;
}

export type ResponseHeaders = Partial<Record<string, string | string[]>>;

/** `retry-after-ms`, else `retry-after` in seconds or as a date. */
export function requestedWait(headers: ResponseHeaders): number {
  const after = String(headers["retry-after"] ?? "");
  const seconds = asNumber(after) ?? (Date.parse(after) - Date.now()) / 1000;
  return Math.max(0, asNumber(headers["retry-after-ms"]) ?? (seconds * 1000 || 0));
}

/** Where an error has no HTTP status of its own, these names stand for one. */
const STATUS_OF_NAME: [RegExp, number][] = [
  [/insufficient_quota/, 402],
  [/invalid_api_key|authentication_error/, 401],
  [/model_not_found/, 404],
  [/rate_limit/, 429],
  [/server_error|overloaded|timeout/, 500],
];

function detailOf(error: unknown): string {
  const message = member(error, "message") ?? error ?? "";
  const text = (typeof message === "string" ? message : JSON.stringify(message)).replace(/\s+/g, " ").trim();
  return clip(text, LONGEST_DETAIL);
}

/** Decides whether to try again, to give up on the episode, or to stop the run. */
export function failureOf({ status: given, error, waitMs }: EndpointFailure, keyAdvice: string): AgentError {
  const names = JSON.stringify([member(error, "code"), member(error, "type")]);
  const named = STATUS_OF_NAME.find(([pattern]) => pattern.test(names))?.[1];
  // OpenAI reports an empty account as a 429, and OpenRouter puts the status into the body's `code`.
  const status = named === 402 ? named : (given ?? asNumber(member(error, "code")) ?? named ?? 0);
  const detail = detailOf(error);
  const said = `The endpoint answered ${given ?? "with an error"}${detail && `: ${detail}`}`.replace(/[.!]?$/, ".");
  const fatal = (advice: string) => new AgentError(`${said} ${advice}`, { fatal: true });

  if (status >= 300 && status < 400) return fatal("Redirects are not followed: set base_url to the final address.");
  // OpenRouter's 403 for an input that moderation or a guardrail stopped concerns that one episode.
  const isFlagged = /flagged|moderation|guardrail|injection/i.test(JSON.stringify(error));
  if (status === 401 || (status === 403 && !isFlagged) || (status === 400 && /\bAPI key\b/i.test(detail)))
    return fatal(keyAdvice);
  // With a wait, it is only OpenRouter's budget for requests in flight.
  if (status === 402 && (named === 402 || waitMs === 0)) return fatal("The account has no credit left.");
  if (status === 404 || status === 405) return fatal("Check base_url and model.");
  if (status === 400 && /unsupported|not support/i.test(detail) && /temperature|max_\w*tokens/.test(detail))
    return fatal("Set that parameter to null to leave it out. Reasoning models take max_completion_tokens.");

  if (![402, 408, 409, 429].includes(status) && status < 500) return new AgentError(said);
  if (waitMs > LONGEST_WAIT_MS) return fatal(`It asks for a wait of ${Math.ceil(waitMs / 60_000)} minutes.`);
  return new TransientError(said);
}
