import type { ErrorObject } from "ajv";
import { fromPointer } from "./pointer";
import { isObject, member, valueAt, type Path } from "./value";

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

  const draft = isObject(value) ? { ...value } : {};
  const copies = new Set<unknown>();
  for (const violation of violations) {
    if (violation.kind === "bad-key") drop(draft, [...violation.path, violation.key], copies);
    if (violation.kind === "bad-value") drop(draft, violation.path, copies);
  }
  return { draft: draft as Draft<T>, violations };
}

/**
 * Copies each container on the way once, as the document keeps its value. An array keeps its length, so that the
 * paths of its other items still hold.
 */
function drop(container: object, [key, ...rest]: Path, copies: Set<unknown>): void {
  if (key === undefined) return;
  const child = member(container, key);
  if (rest.length > 0 && typeof child === "object" && child !== null) {
    const copy = copies.has(child) ? child : Array.isArray(child) ? child.slice() : { ...child };
    copies.add(copy);
    Reflect.set(container, key, copy);
    drop(copy, rest, copies);
  } else if (rest.length === 0 && Array.isArray(container)) container[Number(key)] = undefined;
  else if (rest.length === 0) Reflect.deleteProperty(container, key);
}
