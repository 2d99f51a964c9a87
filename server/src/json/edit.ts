import { createScanner, findNodeAtOffset, type Node } from "jsonc-parser";
import { memoizedWeakly } from "../base/collections";
import { endOf, parseDocument, type JsonDocument, type Span } from "./document";
import { formatValue, styleOf, lineStartAt } from "./layout";
import { indexLines } from "./lines";
import { keyNode, nodeAt } from "./locate";
import type { Path } from "./value";

/** A change to a value. The text around it, with its comments, key order and line ends, stays as it is. */
export type Edit =
  | { op: "set"; path: Path; value: unknown }
  | { op: "append"; path: Path; value: unknown }
  | { op: "rename"; path: Path; key: string }
  | { op: "remove"; path: Path }
  /** For a duplicate key, which no path tells from its twin. */
  | { op: "remove-property"; offset: number };

export interface Replacement extends Span {
  text: string;
}

const insertAt = (offset: number, text: string): Replacement => ({ offset, length: 0, text });
const replace = ({ offset, length }: Span, text: string): Replacement => ({ offset, length, text });

/** Found once for all edits of a document: in a file on one line, each search would pass over all of it. */
const layoutOf = memoizedWeakly(({ text }: JsonDocument) => {
  const lines = indexLines(text);
  const indentationAt = (offset: number) => /^[ \t]*/.exec(lines.text(lines.positionAt(offset).line))?.[0] ?? "";
  return { ...styleOf(text), indentationAt };
});

/** The text changes for one edit. There are none if its place is not in the document. */
export function textEditsFor(document: JsonDocument, edit: Edit): Replacement[] {
  const { text } = document;
  const root = document.tree();
  if (edit.op === "remove-property") {
    const property = root && findNodeAtOffset(root, edit.offset)?.parent;
    return property ? removeMember(text, property) : [];
  }
  const node = nodeAt(root, edit.path);
  switch (edit.op) {
    case "set": {
      if (!node) return create(document, edit.path, edit.value);
      const layout = layoutOf(document);
      return [replace(node, formatValue(edit.value, layout, layout.indentationAt(node.offset)))];
    }
    case "append":
      if (!node) return create(document, edit.path, [edit.value]);
      return node.type === "array" ? addMember(document, node, undefined, edit.value) : [];
    case "rename": {
      const key = node && keyNode(node);
      return key ? [replace(key, JSON.stringify(edit.key))] : [];
    }
    case "remove":
      return node ? removeMember(text, keyNode(node)?.parent ?? node) : [];
  }
}

function create(document: JsonDocument, path: Path, value: unknown): Replacement[] {
  const key = path.at(-1);
  if (typeof key !== "string") return [];
  const parent = nodeAt(document.tree(), path.slice(0, -1));
  if (!parent) return create(document, path.slice(0, -1), { [key]: value });
  return parent.type === "object" ? addMember(document, parent, key, value) : [];
}

/** The offset of the comma that follows `node`, past any comments. */
function commaAfter(text: string, node: Span): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** The end of the comments that follow `offset` on its line: they belong to what stands before them. */
function pastTrailingComments(text: string, offset: number): number {
  const comments = /(?:[ \t]*\/\*[^]*?\*\/)*(?:[ \t]*\/\/[^\r\n]*)?/y;
  comments.lastIndex = offset;
  return offset + (comments.exec(text)?.[0].length ?? 0);
}

function startsItsLine(text: string, offset: number): boolean {
  let before = offset - 1;
  while (text[before] === " " || text[before] === "\t") before--;
  return before < 0 || text[before] === "\n" || text[before] === "\r";
}

function addMember(document: JsonDocument, container: Node, key: string | undefined, value: unknown): Replacement[] {
  const { text } = document;
  const layout = layoutOf(document);
  const space = layout.indent === "" ? "" : " ";
  const render = (indentation: string) =>
    (key === undefined ? "" : `${JSON.stringify(key)}:${space}`) + formatValue(value, layout, indentation);

  const last = container.children?.at(-1);
  if (!last) {
    const isOpenedUp = /[\r\n]/.test(text.slice(container.offset, endOf(container)));
    const outer = layout.indentationAt(container.offset);
    if (!isOpenedUp) return [insertAt(container.offset + 1, render(outer))];
    const inner = outer + layout.indent;
    return [insertAt(pastTrailingComments(text, container.offset + 1), layout.lineEnd + inner + render(inner))];
  }

  const indentation = layout.indentationAt(last.offset);
  if (!startsItsLine(text, last.offset)) return [insertAt(endOf(last), `,${space}${render(indentation)}`)];
  const line = layout.lineEnd + indentation + render(indentation);
  const trailingComma = commaAfter(text, last);
  if (trailingComma !== undefined) return [insertAt(pastTrailingComments(text, trailingComma + 1), `${line},`)];
  const lineEnd = pastTrailingComments(text, endOf(last));
  return lineEnd === endOf(last)
    ? [insertAt(lineEnd, `,${line}`)]
    : [insertAt(endOf(last), ","), insertAt(lineEnd, line)];
}

function removeMember(text: string, node: Node): Replacement[] {
  const siblings = node.parent?.children ?? [];
  const previous = siblings.at(-1) === node ? siblings.at(-2) : undefined;
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const removal = (start: number, end: number): Replacement => ({ offset: start, length: end - start, text: "" });

  let [start, end] = [node.offset, endOf(node)];
  const touchesComma =
    comma !== undefined && text.slice(...(comma < start ? [comma + 1, start] : [end, comma])).trim() === "";
  if (touchesComma && comma >= end) end = comma + 1;
  const restOfLine = /[ \t]*(\r\n?|\n)?/y;
  restOfLine.lastIndex = end;
  const [gap = "", lineBreak] = restOfLine.exec(text) ?? [];

  if (startsItsLine(text, start)) [start, end] = [lineBreak ? lineStartAt(text, start) : start, end + gap.length];
  else if (touchesComma && comma < start) start = comma;
  else if (!lineBreak) end += gap.length;

  const commaIsApart = comma !== undefined && (comma < start || comma >= end);
  return commaIsApart ? [removal(start, end), removal(comma, comma + 1)] : [removal(start, end)];
}

export function applyTextEdits(text: string, edits: readonly Replacement[]): string {
  let [result, position] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.offset - b.offset)) {
    result += text.slice(position, edit.offset) + edit.text;
    position = endOf(edit);
  }
  return result + text.slice(position);
}

/** Each edit sees the result of the one before. */
export function applyEdits(document: JsonDocument, edits: readonly Edit[]): JsonDocument {
  return edits.reduce(
    (current, edit) => parseDocument(applyTextEdits(current.text, textEditsFor(current, edit))),
    document,
  );
}

/** The text changes for edits that belong together, all relative to `document`, as an editor needs them. */
export function combinedTextEdits(document: JsonDocument, edits: readonly Edit[]): Replacement[] {
  const separate = edits.flatMap((edit) => textEditsFor(document, edit));
  if (edits.length === 1) return separate;
  const wanted = applyEdits(document, edits).text;
  const areApart = separate
    .toSorted((a, b) => a.offset - b.offset)
    .every((edit, index, sorted) => {
      const next = sorted[index + 1];
      return !next || endOf(edit) <= next.offset;
    });
  return areApart && applyTextEdits(document.text, separate) === wanted
    ? separate
    : [difference(document.text, wanted)];
}

/** The one change that turns `before` into `after`, without what they share at either end. */
export function difference(before: string, after: string): Replacement {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  if (splitsPair(before, head)) head--;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (tail > 0 && splitsPair(before, before.length - tail)) tail--;
  return { offset: head, length: before.length - head - tail, text: after.slice(head, after.length - tail) };
}

/** Editors have no position inside a CRLF or a surrogate pair. */
const splitsPair = (text: string, offset: number) =>
  offset > 0 && /^(\r\n|[\ud800-\udbff][\udc00-\udfff])$/.test(text.slice(offset - 1, offset + 1));
