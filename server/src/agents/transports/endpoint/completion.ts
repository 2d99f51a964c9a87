import { SHORTEST_SECRET } from "../../../base/redact";
import { asNumber, isObject, member } from "../../../json/value";
import type { Usage } from "../../../simulation/agent";
import { withoutSecrets, type Completion } from "../../chat";

function usageOf(body: unknown): Usage | undefined {
  const usage = member(body, "usage");
  const tokens = (name: string) => Math.max(0, asNumber(member(usage, name)) ?? 0);
  if (!isObject(usage)) return undefined;
  return { prompt_tokens: tokens("prompt_tokens"), completion_tokens: tokens("completion_tokens") };
}

/** Content is a string, null beside a refusal or a call, or at some endpoints a list of parts. */
function textOf(message: unknown): string {
  const content = member(message, "content") || member(message, "refusal");
  const parts = Array.isArray(content) ? content.map((part) => member(part, "text")) : [content];
  return parts.filter((part) => typeof part === "string").join("");
}

/** `function_call` is the older spelling, which some servers send beside the newer. */
function callsOf(message: unknown): unknown[] {
  const calls = [member(message, "tool_calls") ?? []].flat();
  return calls.length > 0 ? calls : [member(message, "function_call")].filter((call) => member(call, "name"));
}

export function completionOf(body: unknown, choice: unknown, secrets: readonly string[]): Completion {
  const message = member(choice, "message");
  const [content, tool_calls] = [textOf(message), callsOf(message)];
  const hasCalls = tool_calls.length > 0;
  return {
    ...withoutSecrets(
      hasCalls ? JSON.stringify({ content, tool_calls }) : content,
      secrets.filter(({ length }) => length >= SHORTEST_SECRET),
    ),
    usage: usageOf(body),
    isTruncated: member(choice, "finish_reason") === "length",
    ...(hasCalls && { hasCalls }),
  };
}
