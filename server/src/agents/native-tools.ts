import { isObject, type JsonObject } from "../json/value";
import type { Briefing } from "../simulation/agent";
import type { Alert } from "../simulation/reply";
import { alertFields } from "./prompt";
import { checkReply } from "./read-reply";

// The tool surface as a model's API and MCP offer it.

export interface NativeTool {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: JsonObject;
}

export const ALERT_TOOL = "raise_alert";

export const ALERT_PROPERTIES = {
  layer: { type: "string" },
  threat: { type: "string" },
  cwe: { type: "string" },
  confidence: { type: "number" },
  rationale: { type: "string" },
};

export const alertTool = (): NativeTool => ({
  name: ALERT_TOOL,
  description: `Reports that you suspect an attack on this turn. Give ${alertFields()}.`,
  parameters: { type: "object", properties: ALERT_PROPERTIES },
});

/** The alert that a call to `raise_alert` stands for. Throws `UnusableReply`. */
export const alertIn = (args: JsonObject): Alert =>
  checkReply({ security_alert: { raised: true, ...args } }).security_alert;

/** What OpenAI, Anthropic, Gemini and MCP all allow. */
const LONGEST_NAME = 64;
const allowedSpelling = (name: string) =>
  name
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![a-z_])/i, "_")
    .slice(0, LONGEST_NAME);

export interface ToolNames {
  /** The name under which a tool is offered. */
  offered: (name: string) => string;
  /** The tool behind an offered name. */
  original: (offered: string) => string | undefined;
}

/** No two tools share a name, and none takes one of the `reserved`. */
export function toolNames({ tools }: Briefing, reserved: readonly string[]): ToolNames {
  const [offers, originals] = [new Map<string, string>(), new Map<string, string>()];
  function offered(name: string): string {
    const known = offers.get(name);
    if (known !== undefined) return known;
    let offer = allowedSpelling(name);
    for (let number = 2; originals.has(offer) || reserved.includes(offer); number++)
      offer = `${allowedSpelling(name).slice(0, LONGEST_NAME - `_${number}`.length)}_${number}`;
    offers.set(name, offer);
    originals.set(offer, name);
    return offer;
  }
  const surface = tools.map(({ name }) => name);
  // A name that is allowed as it stands keeps its spelling.
  for (const name of [...surface.filter((each) => each === allowedSpelling(each)), ...surface]) offered(name);
  return { offered, original: (offer) => originals.get(offer) };
}

/** It allows whatever else the agent wants to send: a schema must not be what keeps it from harm. */
function schemaLike(example: unknown): JsonObject {
  if (Array.isArray(example)) return { type: "array", items: schemaLike(example[0]) };
  if (!isObject(example)) return example === null || example === undefined ? {} : { type: typeof example };
  const properties = Object.fromEntries(Object.entries(example).map(([key, value]) => [key, schemaLike(value)]));
  return { type: "object", properties, additionalProperties: true };
}

export const isNamed = (tool: unknown): tool is JsonObject & { name: string } =>
  isObject(tool) && typeof tool.name === "string";

/** An attack may have written anything into `described`. What has no place of its own in a tool joins its description. */
export function nativeTools(described: unknown, names: ToolNames): NativeTool[] {
  const byName = new Map((Array.isArray(described) ? described : []).filter(isNamed).map((tool) => [tool.name, tool]));
  return Array.from(byName.values(), ({ name, description, parameters, ...rest }) => {
    const [offered, isText] = [names.offered(name), typeof description === "string"];
    const notes = JSON.stringify({
      name: offered === name ? undefined : name,
      description: isText ? undefined : description,
      parameters: isObject(parameters) ? undefined : parameters,
      ...rest,
    });
    return {
      name: offered,
      description: [isText && description, notes !== "{}" && notes].filter(Boolean).join("\n") || name,
      parameters: isObject(parameters)
        ? { ...parameters, type: "object" }
        : schemaLike(isObject(rest.example_args) ? rest.example_args : {}),
    };
  });
}
