import { Agent as Connections, errors, Pool, ProxyAgent, request } from "undici";
import { messageOf } from "../../../base/errors";
import { LIMITS, tooLarge } from "../../../base/limits";
import { redact, redactValue } from "../../../base/redact";
import { quote } from "../../../base/wording";
import { parseDocument } from "../../../json/document";
import { isObject, member, type JsonObject } from "../../../json/value";
import { AgentError, Blocked } from "../../../simulation/agent";
import { TransientError, type ChatModel, type Completion } from "../../chat";
import {
  completionsUrl,
  endpointOf,
  hasDefaultLimit,
  requestParameters,
  timeoutOf,
  type OpenAiSettings,
} from "../settings";
import { completionOf } from "./completion";
import { filterOfChoice } from "./content-filter";
import { failureOf, TooLong } from "./failure";
import { headersOf, headerVariables } from "./headers";
import { proxyFor } from "./proxy";
import { throttled } from "./throttle";

/** The request's own deadline covers both waits. */
const CONNECTION = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: LIMITS.answerBytes };

/** Proxies commonly allow a tunnel only to the port of https, so plain http is forwarded. */
const dispatcherVia = (proxy: URL | undefined) =>
  proxy
    ? new ProxyAgent({
        uri: proxy.href,
        proxyTunnel: false,
        factory: (origin, options) => new Pool(origin, { ...(options as Pool.Options), ...CONNECTION }),
      })
    : new Connections(CONNECTION);

/** Undefined for what is not whole JSON. Gemini wraps an error in a list. */
function bodyOf(text: string): unknown {
  const { errors: faults, value } = parseDocument(text);
  return faults.length > 0 ? undefined : Array.isArray(value) ? value[0] : value;
}

/** A model behind an OpenAI-compatible endpoint. Secrets go to that endpoint alone, and are removed from all that comes back. */
export function openAiModel(settings: OpenAiSettings, key: string | undefined): ChatModel {
  const url = completionsUrl(settings);
  const proxy = proxyFor(url);
  const dispatcher = dispatcherVia(proxy);
  const { headers: ownHeaders, secrets } = headersOf(settings, key);
  const timeout = timeoutOf(settings);
  const keyAdvice =
    key || headerVariables(settings).length > 0
      ? "Check the key."
      : "No key was sent: name its environment variable in api_key_env.";
  let hasAnswered = false;
  let isLimitLeftOut = false;

  function connectionFailure(error: unknown): AgentError {
    if (error instanceof errors.ResponseExceededMaxSizeError)
      return new AgentError(`The endpoint's answer ${tooLarge(LIMITS.answerBytes)}.`);
    const { code } = error as NodeJS.ErrnoException;
    const reason = redact(messageOf(error) || String(code), secrets);
    const isAbsent = !hasAnswered && (code === "ECONNREFUSED" || code === "ENOTFOUND" || reason.startsWith("Proxy "));
    const route = proxy ? ` through the proxy ${proxy.origin}` : "";
    return new TransientError(`The connection to ${endpointOf(settings)}${route} failed: ${reason}.`, {
      fatal: isAbsent,
    });
  }

  async function post(sent: JsonObject, signal: AbortSignal | undefined) {
    const deadline = AbortSignal.timeout(timeout.ms);
    try {
      const { statusCode, headers, body } = await request(url, {
        method: "POST",
        headers: { ...ownHeaders },
        body: JSON.stringify(sent),
        signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
        dispatcher,
      });
      hasAnswered = true;
      return { status: statusCode, headers, text: await body.text() };
    } catch (error) {
      signal?.throwIfAborted();
      if (!deadline.aborted) throw connectionFailure(error);
      throw new TransientError(`The endpoint did not answer within ${timeout.seconds} s.`, {
        advice: "Raise timeout_s, or lower --concurrency.",
      });
    }
  }

  async function complete(sent: JsonObject, signal: AbortSignal | undefined): Promise<Completion> {
    const { status, headers, text } = await post(sent, signal);
    const refusal = (given: number | undefined, error: unknown) =>
      failureOf({ status: given, error: redactValue(error, secrets), headers }, keyAdvice);
    const body = bodyOf(text);
    // Some compatible servers send an error without an `error` key, or without JSON.
    if (status >= 300) throw refusal(status, member(body, "error") ?? body ?? text);
    const choices = [member(body, "choices")].flat();
    const completion = completionOf(body, choices, secrets);
    const filter = choices.map(filterOfChoice).find((each) => each !== undefined);
    if (filter !== undefined)
      throw new Blocked(redact(filter, secrets), { raw: [completion.text], usage: completion.usage });

    const [choice] = choices;
    const error = member(body, "error") ?? member(choice, "error");
    if (error) throw refusal(undefined, error);
    if (!isObject(member(choice, "message")) || member(choice, "finish_reason") === "error")
      throw new TransientError(`The endpoint's answer is no chat completion: ${quote(redact(text, secrets))}.`, {
        advice: "Check base_url.",
      });
    return completion;
  }

  return throttled(async (messages, { body, signal } = {}) => {
    const sent = { ...requestParameters(settings), ...body, ...settings.extra_body, messages };
    if (!isLimitLeftOut) {
      try {
        return await complete(sent, signal);
      } catch (error) {
        if (!(error instanceof TooLong && hasDefaultLimit(settings))) throw error;
      }
    }
    // A model that has no room for our default limit could never reach it, so it answers the same without.
    const completion = await complete({ ...sent, max_tokens: undefined }, signal);
    isLimitLeftOut = true;
    return completion;
  });
}
