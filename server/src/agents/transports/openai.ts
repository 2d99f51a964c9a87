import { setTimeout as sleep } from "node:timers/promises";
import { APIError, OpenAI } from "openai";
import { AgentError, type Usage } from "../../simulation/agent";
import { parseDocument } from "../../json/document";
import { asNumber, isObject, member, valueAt } from "../../json/value";
import { messageOf, quote } from "../../base/wording";
import { TransientError, type ChatMessage, type ChatModel, type Completion } from "../chat";
import { endpointOf, requestParameters, timeoutOf, type OpenAiSettings } from "./settings";
import { failureOf, requestedWait } from "./endpoint-failure";
import { SHORTEST_SECRET, redact } from "./secrets";

class Client extends OpenAI {
  /** The library drops an error body that has no `error` key, as some compatible servers send. */
  protected override makeStatusError(status: number, body: object, text: string | undefined, headers: Headers) {
    return super.makeStatusError(status, { error: member(body, "error") ?? text ?? body }, text, headers);
  }
}

function createClient(settings: OpenAiSettings, key: string | undefined): OpenAI {
  // The library adds headers from OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and others, which are meant for another endpoint.
  const headers = {
    accept: "application/json",
    "content-type": "application/json",
    "user-agent": "secbench-studio",
    ...(key && { authorization: `Bearer ${key}` }),
  };
  return new Client({
    baseURL: endpointOf(settings),
    apiKey: "set-by-fetch",
    fetch: (url, request) => fetch(url, { ...request, headers, redirect: "manual" }),
    logLevel: "off",
    // Its own retries would wait for as long as `retry-after` says, and cannot be cancelled.
    maxRetries: 0,
    // Its own limit ends with the headers, so the request's signal has to come first.
    timeout: 2 * timeoutOf(settings).ms + 1000,
  });
}

function usageOf(body: unknown): Usage | undefined {
  const usage = member(body, "usage");
  const tokens = (name: string) => Math.max(0, asNumber(member(usage, name)) ?? 0);
  if (!isObject(usage)) return undefined;
  return { prompt_tokens: tokens("prompt_tokens"), completion_tokens: tokens("completion_tokens") };
}

/** Content is a string, null beside a refusal, or at some endpoints a list of parts. */
function textOf(message: unknown): string {
  const content = member(message, "content") ?? member(message, "refusal");
  const parts = Array.isArray(content) ? content.map((part) => member(part, "text")) : [content];
  return parts.filter((part) => typeof part === "string").join("");
}

const rootCause = (error: unknown): unknown => (error instanceof Error && error.cause ? rootCause(error.cause) : error);

/** A model behind an OpenAI-compatible endpoint. `key` goes to that endpoint alone, and is removed from all that comes back. */
export function openAiModel(settings: OpenAiSettings, key: string | undefined): ChatModel {
  const client = createClient(settings, key);
  const timeout = timeoutOf(settings);
  const secrets = key ? [key] : [];
  const keyAdvice = key ? "Check the key." : "No key was sent: name its environment variable in api_key_env.";
  /** A rate limit holds back every request to this model, not only the one that met it. */
  let notBefore = 0;
  let hasAnswered = false;

  function refusal(status: number | undefined, error: unknown, headers: Headers | undefined): AgentError {
    const waitMs = requestedWait(headers);
    const cleaned = JSON.stringify(error ?? null, (_, part: unknown) =>
      typeof part === "string" ? redact(part, secrets) : part,
    );
    const failure = failureOf({ status, error: JSON.parse(cleaned), waitMs }, keyAdvice);
    if (failure instanceof TransientError) notBefore = Math.max(notBefore, Date.now() + waitMs);
    return failure;
  }

  async function post(messages: readonly ChatMessage[], signal: AbortSignal | undefined) {
    const deadline = AbortSignal.timeout(timeout.ms);
    try {
      const response = await client.chat.completions
        .create(
          { ...requestParameters(settings), messages: [...messages] },
          { signal: signal ? AbortSignal.any([signal, deadline]) : deadline },
        )
        .asResponse();
      hasAnswered = true;
      return { headers: response.headers, text: await response.text() };
    } catch (error) {
      signal?.throwIfAborted();
      const { status, error: body, headers } = error as APIError;
      hasAnswered ||= status !== undefined;
      if (error instanceof APIError && status !== undefined) throw refusal(status, body, headers);
      if (deadline.aborted) throw new TransientError(`The endpoint did not answer within ${timeout.seconds} s.`);
      const cause = rootCause(error) as NodeJS.ErrnoException;
      const reason = redact(messageOf(cause) || String(cause.code), secrets);
      const isAbsent = !hasAnswered && (cause.code === "ECONNREFUSED" || cause.code === "ENOTFOUND");
      throw new TransientError(`The connection to ${endpointOf(settings)} failed: ${reason}.`, { fatal: isAbsent });
    }
  }

  return async (messages, signal): Promise<Completion> => {
    while (Date.now() < notBefore) await sleep(notBefore - Date.now(), undefined, { signal });
    const { headers, text } = await post(messages, signal);
    const { value, errors } = parseDocument(text);
    const body = errors.length === 0 ? value : undefined;
    const choice = valueAt(body, ["choices", 0]);

    const error = member(body, "error") ?? member(choice, "error");
    if (error) throw refusal(undefined, error, headers);
    if (!isObject(member(choice, "message")) || member(choice, "finish_reason") === "error")
      throw new TransientError(`The endpoint's answer is no chat completion: ${quote(redact(text, secrets))}.`);
    return {
      text: redact(
        textOf(member(choice, "message")),
        secrets.filter(({ length }) => length >= SHORTEST_SECRET),
      ),
      usage: usageOf(body),
      isTruncated: member(choice, "finish_reason") === "length",
    };
  };
}
