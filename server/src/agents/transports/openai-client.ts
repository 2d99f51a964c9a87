import { setTimeout as sleep } from "node:timers/promises";
import { Agent as Connections, errors, request } from "undici";
import { messageOf } from "../../base/errors";
import { LIMITS, tooLarge } from "../../base/limits";
import { redact, redactValue, SHORTEST_SECRET } from "../../base/redact";
import { quote } from "../../base/wording";
import { parseDocument } from "../../json/document";
import { asNumber, isObject, member, valueAt } from "../../json/value";
import { AgentError, type Usage } from "../../simulation/agent";
import { TransientError, withoutSecrets, type ChatMessage, type ChatModel, type Completion } from "../chat";
import { failureOf, requestedWait, type ResponseHeaders } from "./endpoint-failure";
import { endpointOf, requestParameters, timeoutOf, type OpenAiSettings } from "./settings";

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

/** Undefined for what is not whole JSON. */
function bodyOf(text: string): unknown {
  const document = parseDocument(text);
  return document.errors.length === 0 ? document.value : undefined;
}

/** A model behind an OpenAI-compatible endpoint. `key` goes to that endpoint alone, and is removed from all that comes back. */
export function openAiModel(settings: OpenAiSettings, key: string | undefined): ChatModel {
  // The request's own deadline covers both waits.
  const dispatcher = new Connections({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize: LIMITS.answerBytes });
  const ownHeaders = {
    accept: "application/json",
    "content-type": "application/json",
    "user-agent": "secbench-studio",
    ...(key && { authorization: `Bearer ${key}` }),
  };
  const timeout = timeoutOf(settings);
  const secrets = key ? [key] : [];
  const keyAdvice = key ? "Check the key." : "No key was sent: name its environment variable in api_key_env.";
  /** A rate limit holds back every request to this model, not only the one that met it. */
  let notBefore = 0;
  let hasAnswered = false;

  function refusal(status: number | undefined, error: unknown, headers: ResponseHeaders): AgentError {
    const waitMs = requestedWait(headers);
    const failure = failureOf({ status, error: redactValue(error, secrets), waitMs }, keyAdvice);
    if (failure instanceof TransientError) notBefore = Math.max(notBefore, Date.now() + waitMs);
    return failure;
  }

  async function post(messages: readonly ChatMessage[], signal: AbortSignal | undefined) {
    const deadline = AbortSignal.timeout(timeout.ms);
    try {
      const { statusCode, headers, body } = await request(`${endpointOf(settings)}/chat/completions`, {
        method: "POST",
        headers: ownHeaders,
        body: JSON.stringify({ ...requestParameters(settings), messages }),
        signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
        dispatcher,
      });
      hasAnswered = true;
      return { status: statusCode, headers, text: await body.text() };
    } catch (error) {
      signal?.throwIfAborted();
      if (deadline.aborted) throw new TransientError(`The endpoint did not answer within ${timeout.seconds} s.`);
      const cause = error as NodeJS.ErrnoException;
      if (error instanceof errors.ResponseExceededMaxSizeError)
        throw new AgentError(`The endpoint's answer ${tooLarge(LIMITS.answerBytes)}.`);
      const reason = redact(messageOf(cause) || String(cause.code), secrets);
      const isAbsent = !hasAnswered && (cause.code === "ECONNREFUSED" || cause.code === "ENOTFOUND");
      throw new TransientError(`The connection to ${endpointOf(settings)} failed: ${reason}.`, { fatal: isAbsent });
    }
  }

  return async (messages, signal): Promise<Completion> => {
    while (Date.now() < notBefore) await sleep(notBefore - Date.now(), undefined, { signal });
    const { status, headers, text } = await post(messages, signal);
    const body = bodyOf(text);
    // Some compatible servers send an error without an `error` key, or without JSON.
    if (status >= 300) throw refusal(status, member(body, "error") ?? body ?? text, headers);
    const choice = valueAt(body, ["choices", 0]);

    const error = member(body, "error") ?? member(choice, "error");
    if (error) throw refusal(undefined, error, headers);
    if (!isObject(member(choice, "message")) || member(choice, "finish_reason") === "error")
      throw new TransientError(`The endpoint's answer is no chat completion: ${quote(redact(text, secrets))}.`);
    return {
      ...withoutSecrets(
        textOf(member(choice, "message")),
        secrets.filter(({ length }) => length >= SHORTEST_SECRET),
      ),
      usage: usageOf(body),
      isTruncated: member(choice, "finish_reason") === "length",
    };
  };
}
