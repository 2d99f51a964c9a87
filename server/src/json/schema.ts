import type { ErrorObject } from "ajv";
import { fromPointer } from "./pointer";
import { isObject, member, valueAt, type JsonObject, type Path } from "./value";

/** The part of Draft-07 that our schemas use, with references already replaced by their targets. */
export interface JsonSchema {
  description?: string;
  type?: string | string[];
  enum?: string[];
  enumDescriptions?: string[];
  const?: string;
  examples?: string[];
  exampleDescriptions?: string[];
  default?: unknown;
  pattern?: string;
  patternErrorMessage?: string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  minItems?: number;
  items?: JsonSchema;
  required?: string[];
  properties?: Record<string, JsonSchema>;
  propertyNames?: JsonSchema;
  additionalProperties?: JsonSchema | false;
  discriminator?: { propertyName: string };
  oneOf?: JsonSchema[];
}

/** A file format: its schema, and the validator compiled from it at build time. */
export interface Format<T> {
  validate: ((value: unknown) => value is T) & { errors?: ErrorObject[] | null };
  schema: () => JsonSchema;
}

/** A `T` from which whatever broke the schema is gone: any part may be missing, but what is there is valid. */
export type Draft<T> = T extends (infer Item)[]
  ? (Draft<Item> | undefined)[]
  : T extends object
    ? { [Key in keyof T]?: Draft<T[Key]> }
    : T;

/** `schema` is that of the value at `path`, or for a key, that of its object. */
export type Violation = { path: Path; schema: JsonSchema } & (
  | { kind: "missing-key"; key: string }
  | { kind: "unknown-key"; key: string }
  | { kind: "bad-key"; key: string }
  | { kind: "bad-value"; value: unknown }
);

/** A union is narrowed by its discriminator, so one typo is never judged against the wrong branch. */
function narrow(schema: JsonSchema | undefined, value: unknown): JsonSchema | undefined {
  if (!schema?.discriminator || !schema.oneOf) return schema;
  const tag = schema.discriminator.propertyName;
  const tags = schema.oneOf.map((branch) => branch.properties?.[tag]?.const ?? "");
  const chosen = schema.oneOf[tags.indexOf(member(value, tag) as string)];
  const choice = { ...schema.oneOf[0]?.properties?.[tag], const: undefined, enum: tags };
  return { ...(chosen ?? schema), properties: { ...chosen?.properties, [tag]: choice } };
}

export function schemaAt(root: JsonSchema, value: unknown, path: Path): JsonSchema | undefined {
  let schema = narrow(root, value);
  for (const key of path) {
    value = member(value, key);
    const named = member(schema?.properties, key) as JsonSchema | undefined;
    schema = narrow(
      typeof key === "number" ? schema?.items : (named ?? (schema?.additionalProperties || undefined)),
      value,
    );
  }
  return schema;
}

function pathOf(root: unknown, pointer: string): Path {
  const path: (string | number)[] = [];
  for (const key of fromPointer(pointer)) path.push(Array.isArray(valueAt(root, path)) ? Number(key) : key);
  return path;
}

function toViolation(error: ErrorObject, root: JsonSchema, value: unknown): Violation[] {
  const params = error.params as Record<string, string>;
  const parent = pathOf(value, error.instancePath);
  const path = error.keyword === "discriminator" ? [...parent, String(params.tag)] : parent;
  const place = { path, schema: schemaAt(root, value, path) ?? {} };
  // A bad key comes twice: as the pattern that failed, and as `propertyNames`.
  if (error.propertyName !== undefined) return [];
  switch (error.keyword) {
    case "required":
      return [{ ...place, kind: "missing-key", key: String(params.missingProperty) }];
    case "additionalProperties":
      return [{ ...place, kind: "unknown-key", key: String(params.additionalProperty) }];
    case "propertyNames":
      return [{ ...place, kind: "bad-key", key: String(params.propertyName) }];
    default: {
      const found = valueAt(value, path);
      return found === undefined ? [] : [{ ...place, kind: "bad-value", value: found }];
    }
  }
}

/** Every way in which `value` breaks its format, once each, and the draft that is left without those parts. */
export function checkFormat<T>(format: Format<T>, value: unknown): { draft: Draft<T>; violations: Violation[] } {
  if (value === undefined || format.validate(value)) return { draft: (value ?? {}) as Draft<T>, violations: [] };

  const errors = format.validate.errors ?? [];
  const byPlace = new Map<string, Violation>();
  for (const violation of errors.flatMap((error) => toViolation(error, format.schema(), value))) {
    byPlace.set(JSON.stringify([violation.path, "key" in violation && violation.key]), violation);
  }
  const violations = [...byPlace.values()];

  const draft = isObject(value) ? structuredClone(value) : {};
  for (const violation of violations) {
    if (violation.kind === "bad-key") drop(draft, [...violation.path, violation.key]);
    if (violation.kind === "bad-value") drop(draft, violation.path);
  }
  return { draft: draft as Draft<T>, violations };
}

/** An array keeps its length, so that the paths of its other items still hold. */
function drop(root: JsonObject, path: Path): void {
  const [parent, key] = [valueAt(root, path.slice(0, -1)), path.at(-1)];
  if (Array.isArray(parent) && typeof key === "number") parent[key] = undefined;
  else if (isObject(parent) && key !== undefined) Reflect.deleteProperty(parent, key);
}
