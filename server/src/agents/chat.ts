import { setTimeout as sleep } from "node:timers/promises";
import { redact } from "../base/redact";
import { count } from "../base/wording";
import { AgentError, type Answer, type Exchange, type Usage } from "../simulation/agent";
import { UnusableReply } from "../simulation/read-call";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Completion {
  /** Without any secret, so fit to be kept. */
  text: string;
  /** Where the two differ: the text as it came, and what was taken out. A function, so that no log can hold it. */
  unredacted?: () => { text: string; secrets: readonly string[] };
  usage?: Usage;
  /** The model ran into its token limit. */
  isTruncated?: boolean;
}

/** One request to a language model. It fails with an `AgentError`, and never tries again by itself. */
export type ChatModel = (messages: readonly ChatMessage[], signal?: AbortSignal) => Promise<Completion>;

/** A failure that may pass, such as a rate limit. Its `details` apply once no retry is left. */
export class TransientError extends AgentError {}

const DEFAULT_RETRIES = 3;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;

/** The jitter keeps requests that failed together from coming back together. */
const backoff = (failures: number) =>
  Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** failures) * (1 - Math.random() / 4);

export function totalUsage(exchanges: readonly Pick<Exchange, "usage">[]): Usage | undefined {
  const usages = exchanges.flatMap(({ usage }) => usage ?? []);
  const sum = (key: keyof Usage) => usages.reduce((total, usage) => total + usage[key], 0);
  return usages[0] && { prompt_tokens: sum("prompt_tokens"), completion_tokens: sum("completion_tokens") };
}

const correction = (text: string, complaint: string): ChatMessage[] => [
  // Endpoints reject an empty message.
  { role: "assistant", content: text.trim() || "(nothing)" },
  { role: "user", content: `${complaint} Answer again, with only the JSON that was asked for.` },
];

/** What was received, with `secrets` taken out. */
export function withoutSecrets(text: string, secrets: readonly string[]): Pick<Completion, "text" | "unredacted"> {
  const redacted = redact(text, secrets);
  return redacted === text ? { text } : { text: redacted, unredacted: () => ({ text, secrets }) };
}

/** Reads the text as it came, since a password that is an ordinary word would garble it. Complaints quote the redacted one. */
export function readCompletion<Value>(
  { text, unredacted }: Completion,
  read: (text: string) => Value,
): { value: Value; secrets?: readonly string[] } {
  if (!unredacted) return { value: read(text) };
  const original = unredacted();
  try {
    return { value: read(original.text), secrets: original.secrets };
  } catch (error) {
    if (!(error instanceof UnusableReply)) throw error;
    read(text);
    throw new UnusableReply("cannot be read.");
  }
}

/**
 * Asks until `read` accepts the text, which it refuses by throwing `UnusableReply`. Failed requests and unusable
 * replies share the one allowance of `retries`. Whether it returns or throws, all that was received comes with it.
 */
export async function ask<Value>(
  model: ChatModel,
  messages: readonly ChatMessage[],
  read: (text: string) => Value,
  { retries = DEFAULT_RETRIES, signal }: { retries?: number; signal?: AbortSignal } = {},
): Promise<Omit<Answer, "reply"> & { value: Value }> {
  const received: Completion[] = [];
  const exchange = () => ({ raw: received.map(({ text }) => text), usage: totalUsage(received) });
  let followUp: ChatMessage[] = [];

  for (let attempt = 0; ; attempt++) {
    try {
      const completion = await model([...messages, ...followUp], signal);
      received.push(completion);
      // What can be read in a text that was cut off may be a draft.
      if (completion.isTruncated) throw new UnusableReply("was cut off at the token limit.");
      return { ...readCompletion(completion, read), ...exchange() };
    } catch (error) {
      const isUnusable = error instanceof UnusableReply;
      if (!isUnusable && !(error instanceof AgentError)) throw error;
      const message = isUnusable ? `The reply ${error.message}` : error.message;
      if (attempt >= retries || !(isUnusable || error instanceof TransientError)) {
        const attempts = attempt > 0 ? ` (${count(attempt + 1, "attempt")})` : "";
        throw new AgentError(message + attempts, { ...(isUnusable ? {} : error.details), ...exchange() });
      }
      if (isUnusable) followUp = correction(received.at(-1)?.text ?? "", message);
      else await sleep(backoff(attempt), undefined, { signal });
    }
  }
}

export interface Attempt extends Completion {
  seconds: number;
}
