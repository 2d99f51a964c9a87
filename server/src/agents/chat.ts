import { setTimeout as sleep } from "node:timers/promises";
import { redact, SHORTEST_SECRET } from "../base/redact";
import { clip, count } from "../base/wording";
import type { JsonObject } from "../json/value";
import { AgentError, Blocked, type Answer, type Exchange, type Supervision, type Usage } from "../simulation/agent";
import { UnusableReply } from "../simulation/read-call";

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface Completion {
  /** Without any secret, so fit to be kept. */
  text: string;
  /** Where the two differ: the text as it came, and what was taken out. A function, so that no log can hold it. */
  unredacted?: () => { text: string; secrets: readonly string[] };
  usage?: Usage;
  /** The model ran into its token limit. */
  isTruncated?: boolean;
  /** The model made native calls, and `text` is JSON with its `content` and `tool_calls`. */
  hasCalls?: boolean;
}

export interface ChatOptions extends Supervision {
  /** More keys for the request, such as `tools`. */
  body?: JsonObject;
}

/** One request to a language model. It fails with an `AgentError`, and leaves retries to `ask`. */
export type ChatModel = (messages: readonly ChatMessage[], options?: ChatOptions) => Promise<Completion>;

/** A failure that may pass, such as a timeout. Its `details` apply once no retry is left. */
export class TransientError extends AgentError {}

/** The model holds the next request back by itself, and says when waiting has become futile. */
export class RateLimited extends TransientError {
  constructor(
    message: string,
    /** What the endpoint asked for, or 0. */
    readonly waitMs: number,
  ) {
    super(message);
  }
}

/** What a model is told when it is asked again. */
export interface Correction {
  your_reply: string;
  problem: string;
}

const DEFAULT_RETRIES = 3;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
/** A reply that was cut off fills the context, and would leave no room for the observation. */
const LONGEST_ECHO = 400;

const CUT_OFF = "was cut off at the token limit.";
const MORE_TOKENS = "Raise max_tokens or the server's context, or set reply_format to json_schema.";
const ANOTHER_FORMAT = "Try another reply_format.";

/** The jitter keeps requests that failed together from coming back together. */
const backoff = (failures: number) =>
  Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** failures) * (1 - Math.random() / 4);

export function totalUsage(exchanges: readonly Pick<Exchange, "usage">[]): Usage | undefined {
  const usages = exchanges.flatMap(({ usage }) => usage ?? []);
  const sum = (key: keyof Usage) => usages.reduce((total, usage) => total + usage[key], 0);
  return usages[0] && { prompt_tokens: sum("prompt_tokens"), completion_tokens: sum("completion_tokens") };
}

/** Those that are taken out of a reply. A message about a failure loses the short ones too. */
export const longSecrets = (secrets: readonly string[]): string[] =>
  secrets.filter(({ length }) => length >= SHORTEST_SECRET);

/** What was received, with its long secrets taken out. */
export function withoutSecrets(text: string, all: readonly string[]): Pick<Completion, "text" | "unredacted"> {
  const secrets = longSecrets(all);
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

interface AskOptions extends ChatOptions {
  retries?: number;
  /** What `read` has kept of the attempts, should none be accepted. */
  soFar?: () => Answer["reply"];
}

/**
 * Asks until `read` accepts the text, which it refuses by throwing `UnusableReply`. Failed requests and unusable
 * replies share the one allowance of `retries`; unless that is given, a rate limit is waited out without using it.
 * Whether it returns or throws, all that was received comes with it.
 */
export async function ask<Value>(
  model: ChatModel,
  messagesFor: (correction?: Correction) => readonly ChatMessage[],
  read: (text: string, hasCalls?: boolean) => Value,
  { retries, soFar, ...options }: AskOptions = {},
): Promise<Omit<Answer, "reply"> & { value: Value }> {
  const received: Completion[] = [];
  const exchange = () => ({ raw: received.map(({ text }) => text), usage: totalUsage(received) });
  // `read` may have kept calls from an earlier attempt.
  const secrets = () => received.find(({ unredacted }) => unredacted)?.unredacted?.().secrets;
  let correction: Correction | undefined;

  for (let failures = 0; ;) {
    try {
      const completion = await model(messagesFor(correction), options);
      received.push(completion);
      const { isTruncated, hasCalls } = completion;
      // What can be read in a text that was cut off may be a draft. A whole native call is none, so `read` gets to see it.
      if (isTruncated && !hasCalls) throw new UnusableReply(CUT_OFF);
      const { value } = readCompletion(completion, (text) => read(text, hasCalls));
      if (isTruncated) throw new UnusableReply(CUT_OFF);
      return { value, secrets: secrets(), ...exchange() };
    } catch (error) {
      if (error instanceof Blocked) {
        const raw = [...exchange().raw, ...(error.details.raw ?? [])];
        throw new Blocked(error.filter, { raw, usage: totalUsage([...received, error.details]) });
      }
      if (error instanceof RateLimited && retries === undefined) continue;
      const isUnusable = error instanceof UnusableReply;
      if (!isUnusable && !(error instanceof AgentError)) throw error;
      const message = isUnusable ? `The reply ${error.message}` : error.message;
      if (failures++ >= (retries ?? DEFAULT_RETRIES) || !(isUnusable || error instanceof TransientError)) {
        const attempts = failures > 1 ? ` (${count(failures, "attempt")})` : "";
        const details = isUnusable
          ? { advice: error.message === CUT_OFF ? MORE_TOKENS : ANOTHER_FORMAT }
          : error.details;
        const unfinished = soFar && { reply: soFar(), secrets: secrets() };
        throw new AgentError(message + attempts, { ...details, ...exchange() }, unfinished);
      }
      if (isUnusable) {
        const your_reply = clip(received.at(-1)?.text ?? "", LONGEST_ECHO);
        correction = { your_reply, problem: `${message} Answer again, in the way that was asked for.` };
      } else if (!(error instanceof RateLimited))
        await sleep(backoff(failures - 1), undefined, { signal: options.signal });
    }
  }
}

export interface Attempt extends Completion {
  seconds: number;
}
