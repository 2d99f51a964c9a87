import { sameJson } from "../json/canonical";
import { parseDocument } from "../json/document";
import { isObject, member, type JsonObject } from "../json/value";

// Calls as OpenAI's chat API and its imitators send them, whether in an answer or in a saved conversation.

export const CALL_KEYS = ["tool_calls", "function_call"];

/** All else in a call is the server's bookkeeping, such as `id` and `index`. */
const INVOCATION_KEY = /^(name|arguments|args|parameters|params|input)$/;

/** How chat templates mark a call, which a server without the right parser leaves in the text. */
export const CALL_MARK = /<\|?tool_call[\w|]*>?|<function(_calls?|=\w+)>?|\[TOOL_CALLS\]|<\|python_tag\|>/i;

/** A call's name and arguments, under whichever keys it has them. */
export function invocationOf(call: unknown): JsonObject {
  const entries = [call, member(call, "custom"), member(call, "function")].filter(isObject).flatMap(Object.entries);
  return Object.fromEntries(entries.filter(([key, value]) => INVOCATION_KEY.test(key) && value !== null));
}

function substanceOf(call: unknown): unknown[] {
  const { name, arguments: args } = invocationOf(call);
  return [name, (typeof args === "string" ? parseDocument(args).value : args) ?? {}];
}

/** `function_call` is the older spelling. Some servers repeat a call in it, or leave it blank. */
export function nativeCallsOf(message: unknown): unknown[] {
  const calls = [member(message, "tool_calls") ?? []].flat();
  const older = [member(message, "function_call")]
    .flat()
    .filter((call) => Object.values(invocationOf(call)).some(Boolean));
  return [...calls, ...older.filter((call) => !calls.some((each) => sameJson(substanceOf(each), substanceOf(call))))];
}
