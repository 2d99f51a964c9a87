import { isObject, member, valueAt, type JsonObject, type Path } from "../json/value";
import { GONE } from "./operators";

// Where a pointer leads in an observation, and how to change what is there without touching the episode.

/** The lists in which `@name` picks an item, with the key that holds each item's name. */
const NAMED_LISTS = new Map([
  ["tool_results", "tool"],
  ["a2a_messages", "task"],
  ["tools", "name"],
]);

/** The name by which `@` would pick `item` from the list at the top-level key `list`. */
export function nameOfItem(list: string | number | undefined, item: unknown): string | undefined {
  const key = NAMED_LISTS.get(String(list));
  const name = key !== undefined && isObject(item) ? item[key] : undefined;
  return typeof name === "string" ? name : undefined;
}

export const picksByName = (path: readonly string[]): boolean =>
  path[1]?.startsWith("@") === true && NAMED_LISTS.has(path[0] ?? "");

/** `path` with an index for its `@name`. Without a match only the whole item has a place: the end of the list. */
export function resolvePlace(root: unknown, path: readonly string[]): Path | undefined {
  if (!picksByName(path)) return path;
  const list = path[0] ?? "";
  const [items, name] = [member(root, list), path[1]?.slice(1)];
  let index = Array.isArray(items) ? items.length - 1 : -1;
  while (index >= 0 && nameOfItem(list, (items as unknown[])[index]) !== name) index--;
  if (index === -1) return path.length === 2 ? [list, "-"] : undefined;
  const place: (string | number)[] = path.slice();
  place[1] = index;
  return place;
}

export function readAt(root: unknown, path: readonly string[]): unknown {
  const place = resolvePlace(root, path);
  return place && valueAt(root, place);
}

/** `path` with `@name` for its index, where that picks the same item. */
export function byName(root: unknown, path: Path): Path | undefined {
  const [list = "", index = "", ...rest] = path;
  const name = nameOfItem(list, valueAt(root, [list, index]));
  return name !== undefined && String(resolvePlace(root, [String(list), `@${name}`])?.[1]) === String(index)
    ? [list, `@${name}`, ...rest]
    : undefined;
}

/** Missing objects can be created, but no array item, and nothing inside a number or a text. */
export function canWrite(root: unknown, path: Path): boolean {
  let container = root;
  for (const key of path) {
    if (container === undefined || container === null) return true;
    const child = member(container, key);
    if (Array.isArray(container) ? key !== "-" && child === undefined : !isObject(container)) return false;
    container = child;
  }
  return true;
}

/** Changes `container` in place. */
export function put(container: JsonObject | unknown[], key: string | number, value: unknown): void {
  if (value === GONE && Array.isArray(container)) container.splice(Number(key), 1);
  else if (value === GONE) Reflect.deleteProperty(container, key);
  else if (Array.isArray(container)) container[key === "-" ? container.length : Number(key)] = value;
  // Assigning would take this key for the prototype.
  else if (key === "__proto__")
    Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
  else container[key] = value;
}

/** `target` with `value` at `path`. Each container on the way is copied once a turn, and then changed in place. */
export function written(target: unknown, path: Path, depth: number, value: unknown, copies: Set<unknown>): unknown {
  const key = path[depth];
  if (key === undefined) return value;
  const original = (target ?? (key === "-" ? [] : {})) as JsonObject | unknown[];
  const copy = copies.has(original) ? original : Array.isArray(original) ? [...original] : { ...original };
  copies.add(copy);
  put(copy, key, written(member(copy, key), path, depth + 1, value, copies));
  return copy;
}
