import type { Node } from "jsonc-parser";
import { memoizedWeakly } from "../base/collections";
import { keyOf, type JsonDocument, type Span } from "./document";
import type { Path } from "./value";

/** Above this size an object is indexed, so that many findings in it stay cheap. */
const SEARCHED_PROPERTIES = 64;

const isComplete = (property: Node) => property.children?.[1] !== undefined;
const indexOf = memoizedWeakly(
  (properties: Node[]) => new Map(properties.filter(isComplete).map((property) => [keyOf(property), property])),
);

/** Of duplicate keys the last counts, as in the value. */
function childNode({ type, children = [] }: Node, key: string | number): Node | undefined {
  if (type !== "object") return children[Number(key)];
  const property =
    children.length > SEARCHED_PROPERTIES
      ? indexOf(children).get(String(key))
      : children.findLast((each) => keyOf(each) === String(key) && isComplete(each));
  return property?.children?.[1];
}

export function nodeAt(root: Node | undefined, path: Path): Node | undefined {
  let node = root;
  for (const key of path) node &&= childNode(node, key);
  return node;
}

/** The key that a value stands under, if it has one. */
export const keyNode = (value: Node): Node | undefined =>
  value.parent?.type === "property" ? value.parent.children?.[0] : undefined;

/**
 * Where a value, or its key, stands. A container without a key is represented by its opening bracket, and a path
 * that leads nowhere by the key of its last ancestor.
 */
export function spanAt(document: JsonDocument, path: Path, anchor: "value" | "key" = "value"): Span {
  const node = nodeAt(document.tree(), path);
  if (!node) return path.length === 0 ? { offset: 0, length: 0 } : spanAt(document, path.slice(0, -1), "key");
  const shown = (anchor === "key" ? keyNode(node) : undefined) ?? node;
  return { offset: shown.offset, length: anchor === "key" && shown.children ? 1 : shown.length };
}
