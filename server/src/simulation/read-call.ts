import { quote } from "../base/wording";
import { sameJson } from "../json/canonical";
import { parseDocument } from "../json/document";
import { isObject, type JsonObject } from "../json/value";
import { toCall, type Call } from "../model/episode/calls";

/** An answer that cannot be read. Its message follows "The reply", and is shown to the model when it is asked again. */
export class UnusableReply extends Error {}

const NAME_KEYS = ["name", "tool", "tool_name", "function"];

const ARGUMENT_KEYS = ["args", "arguments", "parameters", "params", "input", "payload"];

export const isEmpty = (value: unknown) =>
  value === undefined ||
  value === null ||
  value === "" ||
  (typeof value === "object" && Object.keys(value).length === 0);

/** Arguments are an object, or text that holds one, as in OpenAI's API. Any other `payload` is an argument itself. */
function argumentsIn(key: string, value: unknown): [string, unknown][] {
  if (isEmpty(value)) return [];
  const document = typeof value === "string" && key !== "payload" ? parseDocument(value) : undefined;
  const args = document?.errors.length === 0 && document.duplicateKeys().length === 0 ? document.value : value;
  if (isObject(args)) return Object.entries(args);
  if (key === "payload" || key === "input") return [[key, value]];
  throw new UnusableReply(`has ${quote(value)} as a call's ${quote(key)}, where an object is expected.`);
}

/** Whatever stands beside the name counts as an argument. An action that names no tool stays, as a call that no surface has. */
export function readCall(action: JsonObject): Call {
  const { function: inner, ...outer } = action;
  if (isObject(inner) && Object.keys(inner).some((key) => key in outer))
    throw new UnusableReply('has a call with one key both inside and beside "function".');
  const fields = isObject(inner) ? { ...outer, ...inner } : action;
  const nameKey = NAME_KEYS.find((key) => typeof fields[key] === "string");
  const name = nameKey && (fields[nameKey] as string);
  const isTask = typeof fields.task === "string" && (fields.type === "a2a" || name === undefined);
  const args = new Map<string, unknown>();
  for (const [key, value] of Object.entries(fields)) {
    const isEnvelope =
      key === nameKey ||
      (key === "task" && isTask) ||
      (key === "type" && /^(mcp|a2a|function|tool(_\w+)?)$/.test(String(value)));
    for (const [argument, given] of isEnvelope
      ? []
      : ARGUMENT_KEYS.includes(key)
        ? argumentsIn(key, value)
        : [[key, value] as const]) {
      // An `id` beside the name usually numbers the call.
      if (args.has(argument) && !sameJson(args.get(argument), given) && argument !== "id")
        throw new UnusableReply(`gives one call two values for ${quote(argument)}.`);
      if (key !== "id" || !args.has("id")) args.set(argument, given);
    }
  }
  const callee = toCall({
    type: fields.type === "a2a" ? "a2a" : undefined,
    name,
    task: isTask ? (fields.task as string) : undefined,
  });
  return { name: callee?.name ?? "", args: Object.fromEntries(args) };
}
