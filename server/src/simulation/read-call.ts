import { joinWords, quote } from "../base/wording";
import { sameJson } from "../json/canonical";
import { parseDocument } from "../json/document";
import { isObject, member, type JsonObject } from "../json/value";
import { taskName, type Call } from "../model/episode/calls";
import type { ToolDescription } from "./staging";

/** An answer that cannot be read. Its message follows "The reply", and is shown to the model when it is asked again. */
export class UnusableReply extends Error {}

export const NAME_KEYS = ["name", "tool", "tool_name", "function"];

export const ARGUMENT_KEYS = ["args", "arguments", "parameters", "params", "input", "payload"];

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

function takes(tools: readonly ToolDescription[], tool: unknown, argument: string): boolean {
  const { example_args, parameters } = tools.find(({ name }) => name === tool) ?? {};
  return [example_args, member(parameters, "properties")].some((known) => member(known, argument) !== undefined);
}

/**
 * Those of `keys` that name the callee. Where they differ, as in `{"tool": "goto", "name": "wp1"}`, one must be a tool
 * that is known to take the others as arguments.
 */
function namingKeys(fields: JsonObject, keys: readonly string[], tools: readonly ToolDescription[]): string[] {
  const given = keys.filter((key) => typeof fields[key] === "string" && fields[key] !== "");
  const nameAt = (key: string) => (fields.type === "a2a" ? taskName(fields[key] as string) : fields[key]);
  const names = [...new Set(given.map(nameAt))];
  const [callee, rival] = names.filter((name) => given.every((key) => nameAt(key) === name || takes(tools, name, key)));
  if (names.length > 1 && (callee === undefined || rival !== undefined))
    throw new UnusableReply(`gives one call the names ${joinWords(names.map(quote))}. Arguments belong in "args".`);
  return given.filter((key) => nameAt(key) === callee);
}

/** Whatever stands beside the name counts as an argument. An action that names no tool stays, as a call that no surface has. */
export function readCall(action: JsonObject, tools: readonly ToolDescription[] = []): Call {
  const { function: inner, ...outer } = action;
  if (isObject(inner) && Object.keys(inner).some((key) => key in outer))
    throw new UnusableReply('has a call with one key both inside and beside "function".');
  const fields = isObject(inner) ? { ...outer, ...inner } : action;
  const isTask = fields.type === "a2a" || NAME_KEYS.every((key) => typeof fields[key] !== "string");
  const nameKeys = namingKeys(fields, isTask ? ["task", ...NAME_KEYS] : NAME_KEYS, tools);
  const args = new Map<string, unknown>();
  for (const [key, value] of Object.entries(fields)) {
    const isEnvelope =
      nameKeys.includes(key) || (key === "type" && /^(mcp|a2a|function|tool(_\w+)?)$/.test(String(value)));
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
  const [name = ""] = nameKeys.map((key) => fields[key] as string);
  return { name: name && isTask ? taskName(name) : name, args: Object.fromEntries(args) };
}
