import { asNumber, isObject, member } from "../../../json/value";
import type { Usage } from "../../../simulation/agent";
import { withoutSecrets, type Completion } from "../../chat";
import { nativeCallsOf } from "../../native-calls";

function usageOf(body: unknown): Usage | undefined {
  const usage = member(body, "usage");
  const tokens = (name: string) => Math.max(0, asNumber(member(usage, name)) ?? 0);
  if (!isObject(usage)) return undefined;
  return { prompt_tokens: tokens("prompt_tokens"), completion_tokens: tokens("completion_tokens") };
}

/** Content is a string, null beside a refusal or a call, or at some endpoints a list of parts. */
export const partsOf = (message: unknown): unknown[] =>
  [member(message, "content") || member(message, "refusal")].flat();

const textOf = (part: unknown) => (isObject(part) ? (part.text ?? part.refusal) : part);

/** A gateway to Anthropic's models may pass their calls on as parts. */
const callsOf = (message: unknown) => [
  ...nativeCallsOf(message),
  ...partsOf(message).filter((part) => member(part, "type") === "tool_use"),
];

/** We ask for one answer, so several `choices` are its pieces: some gateways give text and calls one each. */
export function completionOf(body: unknown, choices: readonly unknown[], secrets: readonly string[]): Completion {
  const messages = choices.map((choice) => member(choice, "message"));
  const texts = messages.flatMap(partsOf).map(textOf);
  const [content, tool_calls] = [texts.filter((text) => typeof text === "string").join(""), messages.flatMap(callsOf)];
  const hasCalls = tool_calls.length > 0;
  return {
    ...withoutSecrets(hasCalls ? JSON.stringify({ content, tool_calls }) : content, secrets),
    usage: usageOf(body),
    isTruncated: choices.some((choice) => member(choice, "finish_reason") === "length"),
    ...(hasCalls && { hasCalls }),
  };
}
