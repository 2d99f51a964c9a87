import { quote } from "../base/wording";
import { sameJson } from "../json/canonical";
import { parseDocument } from "../json/document";
import { isObject, member, type JsonObject } from "../json/value";
import type { Call } from "../model/episode/calls";
import { ARGUMENT_KEYS, isEmpty, NAME_KEYS, readCall, UnusableReply } from "../simulation/read-call";

// Calls as OpenAI's chat API and its imitators send them, whether in an answer or in a saved conversation.

export const CALL_KEYS = ["tool_calls", "function_call"];

/** How chat templates mark a call, which a server without the right parser leaves in the text. */
export const CALL_MARK = /<\|?tool_call[\w|]*>?|<function(_calls?|=\w+)>?|\[TOOL_CALLS\]|<\|python_tag\|>/i;

/** All else in a call is the server's bookkeeping, such as `id` and `index`. */
const isInvocation = ([key, value]: [string, unknown]) =>
  NAME_KEYS.includes(key) ? typeof value === "string" : ARGUMENT_KEYS.includes(key) && value !== null;

const partsOf = (call: unknown) =>
  [call, member(call, "custom"), member(call, "function")]
    .filter(isObject)
    .flatMap(Object.entries)
    .filter(isInvocation);

/** A call's name and arguments, under whichever keys it has them. */
export const invocationOf = (call: unknown): JsonObject => Object.fromEntries(partsOf(call));

const unpacked = (args: unknown) => (typeof args === "string" ? parseDocument(args).value : args);

/** Some servers repeat a part beside `function`. Throws `UnusableReply` where the two differ. */
export function readNativeCall(call: unknown): Call {
  const invocation = invocationOf(call);
  const meaningOf = (part: unknown) => unpacked(part) ?? part;
  const [lost] =
    partsOf(call).find(
      ([key, part]) => !isEmpty(meaningOf(part)) && !sameJson(meaningOf(part), meaningOf(invocation[key])),
    ) ?? [];
  if (lost) throw new UnusableReply(`gives one call two values for ${quote(lost)}.`);
  return readCall(invocation);
}

function substanceOf(call: unknown): unknown[] {
  const { name, arguments: args } = invocationOf(call);
  return [name, unpacked(args) ?? {}];
}

/** `function_call` is the older spelling. Some servers repeat a call in it, or leave it blank. */
export function nativeCallsOf(message: unknown): unknown[] {
  const calls = [member(message, "tool_calls") ?? []].flat();
  const older = [member(message, "function_call")]
    .flat()
    .filter((call) => Object.values(invocationOf(call)).some(Boolean));
  return [...calls, ...older.filter((call) => !calls.some((each) => sameJson(substanceOf(each), substanceOf(call))))];
}
