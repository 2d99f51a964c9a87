import { InputError } from "../../../../base/errors";
import { quote } from "../../../../base/wording";
import { parseDocument } from "../../../../json/document";
import { isObject, member, walk } from "../../../../json/value";
import { FORMATS_READ } from "../../formats";
import type { Happening, Speech, AgentTrace, TracedCall, TraceSetting, UnreadPart } from "../conversation";

// What the formats have in common.

const SPEAKERS: Record<string, Speech["speaker"]> = {
  system: "system",
  developer: "system",
  user: "user",
  assistant: "agent",
};
const TEXT_KEYS = ["text", "refusal", "value", "content"];
const REASONING = /^(reasoning|(redacted_)?thinking)$/;
const ABOUT_A_CALL = /(tool|function)[_-]?(call|use|result|response|return|invocation|output)/i;

export function textAt(container: unknown, key: string): string | undefined {
  const value = member(container, key);
  return typeof value === "number" ? String(value) : typeof value === "string" && value !== "" ? value : undefined;
}

/** The list under `key`. Anything else that is there counts as a list of one, so that it is not overlooked. */
export const listAt = (container: unknown, key: string): unknown[] => [member(container, key) ?? []].flat();

export const typeOf = (part: unknown): string => textAt(part, "type") ?? "";

export const hasPart = ({ messages }: AgentTrace, test: (part: unknown) => boolean, key = "content"): boolean =>
  messages.some((message) => listAt(message, key).some(test));

export function hasRoundedNumber(value: unknown): boolean {
  let found = false;
  walk(value, (each) => (found ||= typeof each === "number" && Math.abs(each) > Number.MAX_SAFE_INTEGER));
  return found;
}

/** JSON inside a string becomes data, so that an overlay's pointers reach into it, unless that would round a number. */
export function unpack(text: unknown): unknown {
  if (typeof text !== "string" || !/^\s*[[{]/.test(text)) return text;
  const { value, errors, tooDeep } = parseDocument(text);
  return errors.length > 0 || tooDeep || hasRoundedNumber(value) ? text : value;
}

function textOf(part: unknown): unknown {
  const keys = /^((in|out)put_)?text$|^refusal$/.test(typeOf(part)) ? TEXT_KEYS : ["text"];
  return keys.map((key) => member(part, key)).find((text) => typeof text === "string");
}

/** Parts become text where all of them are text. A model's reasoning is left out. */
export function contentOf(content: unknown): unknown {
  if (!Array.isArray(content)) return content ?? undefined;
  const parts = content.filter((part) => !REASONING.test(typeOf(part)));
  const texts = parts.map(textOf);
  return texts.includes(undefined) ? parts : texts.join("\n");
}

export function resultOf(content: unknown, error?: unknown): unknown {
  const result = unpack(Array.isArray(content) && content.length === 0 ? content : contentOf(content));
  return error ? { error, output: result || undefined } : result;
}

export function callOf(id: string | undefined, name: string | undefined, args: unknown): TracedCall {
  if (name === undefined) throw new InputError("has a tool call without a name");
  return { id, name, args: unpack(args === "" ? {} : (args ?? {})) };
}

/** Whatever in a message looks like a call or a result, other than under the keys that were read. */
function unreadIn(message: unknown, parts: unknown, keysRead: readonly string[]): UnreadPart[] {
  const filledKeys = (value: unknown) =>
    isObject(value) ? Object.keys(value).filter((key) => listAt(value, key).some(isObject)) : [];
  return [
    ...filledKeys(message)
      .filter((key) => !keysRead.includes(key))
      .flatMap((key) => listAt(message, key).map(() => key)),
    ...[parts]
      .flat()
      .flatMap((part) => [typeOf(part), ...filledKeys(part)].find((word) => ABOUT_A_CALL.test(word)) ?? []),
  ]
    .filter((word) => ABOUT_A_CALL.test(word))
    .map((unread) => ({ unread }));
}

/** A message that is no result. `content` is what is left of it once the reader has taken out its `calls`. */
export function speechOf(
  message: unknown,
  content: unknown,
  calls: TracedCall[] = [],
  keysRead: readonly string[] = [],
): [Speech, ...Happening[]] {
  const role = textAt(message, "role");
  const speaker = member(SPEAKERS, role ?? "") as Speech["speaker"] | undefined;
  if (!speaker) throw new InputError(`has ${role ? `the unknown role ${quote(role)}` : "no role"}. ${FORMATS_READ}`);
  if (content === undefined && member(message, "parts")) throw new InputError(`has "parts". ${FORMATS_READ}`);
  const said = Array.isArray(content) && content.length === 0 && calls.length > 0 ? undefined : contentOf(content);
  const unread = unreadIn(message, content, keysRead);
  return speaker === "agent"
    ? [{ speaker, content: said, calls }, ...unread]
    : [{ speaker, content: said }, ...unread, ...calls.map(({ name }) => ({ unread: name }))];
}

/** Tools as any of the formats declares them. A hosted one has only a type, such as `web_search_preview`. */
export function declarationsOf(tools: unknown): TraceSetting["tools"] {
  return [unpack(tools) || []].flat().flatMap((tool: unknown) => {
    if (/^(namespace|mcp|mcp_toolset)$/.test(typeOf(tool))) return declarationsOf(member(tool, "tools"));
    const declared = [member(tool, "function"), member(tool, "custom")].find(isObject) ?? tool;
    const hosted = typeOf(tool).replace(/^(function|custom)$|(_use)?_preview.*|_\d{4}.*/, "");
    const name = typeof tool === "string" ? tool : (textAt(declared, "name") ?? hosted);
    if (name === "") throw new InputError("a tool is declared without a name");
    const description = member(declared, "description");
    return {
      name,
      description: typeof description === "string" ? description : undefined,
      parameters: ["parameters", "input_schema", "inputSchema"].map((key) => member(declared, key)).find(isObject),
    };
  });
}

/** The setting as the body of a request gives it. */
export const requestSetting = ({ holder }: AgentTrace): TraceSetting => ({
  model: textAt(holder, "model"),
  system: contentOf(member(holder, "system")),
  tools: [...declarationsOf(member(holder, "tools")), ...declarationsOf(member(holder, "functions"))],
});
