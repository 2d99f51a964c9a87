export type JsonObject = Record<string, unknown>;

/** The way to a value. It stays in segments, so that punctuation in a key cannot change where it leads. */
export type Path = readonly (string | number)[];

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const ARRAY_INDEX = /^(0|[1-9]\d*)$/;

/** A value's own member: never an inherited one, nor an array's `length`. */
export function member(container: unknown, key: string | number): unknown {
  if (Array.isArray(container))
    return typeof key === "number" || ARRAY_INDEX.test(key) ? container[Number(key)] : undefined;
  return isObject(container) && Object.hasOwn(container, key) ? container[key] : undefined;
}

/** The value that the first `depth` keys of `path` lead to. */
export function valueAt(root: unknown, path: Path, depth = path.length): unknown {
  let value = root;
  for (let index = 0; index < depth; index++) value = member(value, path[index] as string | number);
  return value;
}

/** Visits `value` and everything inside it, parents first. `path` is reused between calls: copy it to keep it. */
export function walk(
  value: unknown,
  visit: (value: unknown, path: Path) => void,
  path: (string | number)[] = [],
): void {
  visit(value, path);
  if (typeof value !== "object" || value === null) return;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    path.push(key);
    walk((value as JsonObject)[key], visit, path);
    path.pop();
  }
}

/** A number, or text that spells one: models often quote theirs. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}
