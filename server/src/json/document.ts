import { parseTree, printParseErrorCode, visit, type Node, type ParseError } from "jsonc-parser";
import { LIMITS } from "../base/limits";
import type { JsonObject, Path } from "./value";

export interface Span {
  offset: number;
  length: number;
}

export const endOf = ({ offset, length }: Span): number => offset + length;

/** A text with as much of its value as could be read. Parsing never throws. */
export interface JsonDocument {
  text: string;
  /** Undefined when the text holds no value, or is nested too deeply. Of duplicate keys the last counts. */
  value: unknown;
  errors: readonly ParseError[];
  tooDeep: boolean;
  /** Built on first use: a clean file never needs it. */
  tree: () => Node | undefined;
  duplicateKeys: () => readonly DuplicateKey[];
}

export interface DuplicateKey {
  path: Path;
  /** The two properties. */
  earlier: Node;
  later: Node;
}

const SYNTAX = { allowTrailingComma: true };
const GARBLING = /^(UnexpectedEndOf(String|Number)|Invalid(Unicode|EscapeCharacter|Character))$/;

export function parseDocument(text: string): JsonDocument {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return parseTolerantly(text);
  }
  const keys = countKeys(value, 0);
  if (keys === Infinity) return tooDeep(text);
  let root: Node | undefined;
  const tree = () => (root ??= parseTree(text));
  // JSON.parse drops a duplicate silently, which leaves the value with fewer keys than the text.
  const duplicateKeys = () => (keys === countQuoteColons(text) ? [] : findDuplicateKeys(tree()));
  return { text, value, errors: [], tooDeep: false, tree, duplicateKeys };
}

/** Comments, trailing commas and half-typed text. */
function parseTolerantly(text: string): JsonDocument {
  if (isNestedTooDeeply(text)) return tooDeep(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, SYNTAX);
  // A string or number with an error in it was not read as it was meant, so it stands as null.
  const garbled = new Set(
    errors.filter(({ error }) => GARBLING.test(printParseErrorCode(error))).map(({ offset }) => offset),
  );
  const value = root && valueOf(root, garbled);
  return { text, value, errors, tooDeep: false, tree: () => root, duplicateKeys: () => findDuplicateKeys(root) };
}

function tooDeep(text: string): JsonDocument {
  return { text, value: undefined, errors: [], tooDeep: true, tree: () => undefined, duplicateKeys: () => [] };
}

/** Infinity stands for nesting past the limit. */
function countKeys(container: unknown, depth: number): number {
  if (typeof container !== "object" || container === null) return 0;
  if (depth >= LIMITS.nesting) return Infinity;
  let count = 0;
  // Neither loop allocates, and an iterator would be deoptimised by each new kind of array.
  if (Array.isArray(container)) {
    for (let index = 0; index < container.length; index++) count += countKeys(container[index], depth + 1);
  } else {
    for (const key in container) count += 1 + countKeys((container as JsonObject)[key], depth + 1);
  }
  return count;
}

/** At least the number of keys in strict JSON, and more only where a string starts with a colon. */
function countQuoteColons(text: string): number {
  let count = 0;
  for (let colon = text.indexOf(":"); colon !== -1; colon = text.indexOf(":", colon + 1)) {
    let before = colon - 1;
    while (text.charCodeAt(before) <= 0x20) before--;
    if (text.charCodeAt(before) !== 0x22) continue;
    let backslashes = 0;
    while (text.charCodeAt(before - 1 - backslashes) === 0x5c) backslashes++;
    if (backslashes % 2 === 0) count++;
  }
  return count;
}

/** The parser recurses and recovers from stray brackets in its own way, so it is asked itself, and stopped in time. */
function isNestedTooDeeply(text: string): boolean {
  let depth = 0;
  const enter = () => {
    if (++depth > LIMITS.nesting) throw new RangeError();
  };
  const leave = () => depth--;
  try {
    visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave }, SYNTAX);
    return false;
  } catch {
    return true;
  }
}

/** Unlike the library's `getNodeValue`, this gives the same plain objects as JSON.parse. */
function valueOf(node: Node, garbled: ReadonlySet<number>): unknown {
  if (node.type === "array") return node.children?.map((item) => valueOf(item, garbled));
  if (node.type !== "object") return garbled.has(node.offset) ? null : node.value;
  const complete = (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [{ key, value }] : [],
  );
  return Object.fromEntries(complete.map(({ key, value }) => [key.value, valueOf(value, garbled)]));
}

export const keyOf = (property: Node): string => String(property.children?.[0]?.value);

function findDuplicateKeys(node: Node | undefined, path: Path = [], found: DuplicateKey[] = []): DuplicateKey[] {
  if (node?.type === "array") node.children?.forEach((item, index) => findDuplicateKeys(item, [...path, index], found));
  if (node?.type !== "object") return found;
  const seen = new Map<string, Node>();
  for (const later of node.children ?? []) {
    const key = keyOf(later);
    const earlier = seen.get(key);
    if (earlier) found.push({ path: [...path, key], earlier, later });
    seen.set(key, later);
    findDuplicateKeys(later.children?.[1], [...path, key], found);
  }
  return found;
}
