import { joinWords, quote, spellingOf } from "../../base/wording";
import type { JsonSchema } from "../../json/schema";
import { cweNumber } from "../../model/catalog/cwe";

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  object: "an object",
  array: "a list",
  null: "null",
};

function describeRange({ minimum, exclusiveMinimum, maximum }: JsonSchema): string {
  const top = maximum === undefined ? "" : ` up to ${maximum}`;
  if (exclusiveMinimum !== undefined) return ` above ${exclusiveMinimum}${top}`;
  return minimum === undefined ? top : ` from ${minimum}${top}`;
}

/** What a schema accepts, to follow "must be". */
export function describeExpected(schema: JsonSchema): string {
  if (schema.enum) return joinWords(schema.enum.map(quote), "or");
  if (schema.patternErrorMessage) return schema.patternErrorMessage;
  const names = [schema.type ?? []].flat().map((type) => {
    const name = TYPE_NAMES[type] ?? type;
    if (type === "number" || type === "integer") return name + describeRange(schema);
    if (type === "string" && "minLength" in schema) return "text that is not empty";
    return type === "array" && schema.minItems ? `a list of at least ${schema.minItems}` : name;
  });
  return joinWords(names, "or") || "a value";
}

/** The valid value that `value` is just another spelling of: `"Sensors"`, `"cwe-345"`, `"4"`. */
export function respelled(value: unknown, schema: JsonSchema): unknown {
  if (schema.pattern?.startsWith("^CWE-")) {
    const number = typeof value === "string" || typeof value === "number" ? cweNumber(value) : undefined;
    return number ? `CWE-${number}` : undefined;
  }
  if (typeof value !== "string") return undefined;
  const text = value.trim();
  if (schema.enum) return schema.enum.find((option) => spellingOf(option) === spellingOf(text));
  if (schema.pattern) return new RegExp(schema.pattern).test(text) ? text : undefined;
  if (schema.type === "boolean") return /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : undefined;

  const digits =
    schema.type === "integer" ? /^-?\d{1,15}$/ : schema.type === "number" ? /^-?\d{1,15}(\.\d+)?$/ : undefined;
  const number = Number(text);
  return digits?.test(text) && number >= (schema.minimum ?? -Infinity) && number <= (schema.maximum ?? Infinity)
    ? number
    : undefined;
}

/** The least that a schema accepts, as a start for a missing key. */
export function placeholderFor(schema: JsonSchema): unknown {
  const given = schema.default ?? schema.enum?.[0] ?? schema.examples?.[0];
  if (given !== undefined) return given;
  switch (schema.type) {
    case "object":
      return Object.fromEntries(
        (schema.required ?? []).map((key) => [key, placeholderFor(schema.properties?.[key] ?? {})]),
      );
    case "array":
      return schema.minItems ? [placeholderFor(schema.items ?? {})] : [];
    case "integer":
    case "number":
      return schema.minimum ?? 0;
    case "boolean":
      return true;
    default:
      return "";
  }
}
