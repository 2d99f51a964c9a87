import type { Node } from "jsonc-parser";
import { endOf, keyOf, type JsonDocument } from "./document";
import type { Path } from "./value";

/** A number that is read as another than was written, as JSON's numbers are doubles. */
export interface InexactNumber {
  path: Path;
  written: string;
  value: number;
  /** `fraction`: only decimals past the 15th digit. `value`: whole units, or all of it. */
  loses: "fraction" | "value";
}

// Any number of up to 15 digits, with an exponent of up to two, is carried exactly. These find the others.
// V8 leaps through a text only where a pattern starts with its characters spelled out, and not with `{16}`.
const MANY_DIGITS = new RegExp(String.raw`${"[\\d.]".repeat(16)}(?<![\w."].{16})[\d.]*(?:e[+-]?\d+)?`, "gi");
const LONG_EXPONENT = /[\d.]e[+-]?\d\d\d+(?![\w"])/i;

/** The significant digits and the place of the point, which are alike for every spelling of one magnitude. */
function decimalOf(literal: string): { digits: string; point: number } {
  const [, whole = "", fraction = "", exponent = "0"] = /(\d+)\.?(\d*)(?:e([+-]?\d+))?/i.exec(literal) ?? [];
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first === -1) return { digits: "", point: 0 };
  let end = all.length;
  while (all[end - 1] === "0") end--;
  return { digits: all.slice(first, end), point: whole.length - first + Number(exponent) };
}

function lossOf(written: string): InexactNumber["loses"] | undefined {
  const value = Math.abs(Number(written));
  if (Number.isNaN(value) || String(value) === written) return undefined;
  if (value === Infinity) return "value";
  const meant = decimalOf(written);
  const isSpeltBy = (literal: string) => {
    const { digits, point } = decimalOf(literal);
    return digits === meant.digits && point === meant.point;
  };
  if (isSpeltBy(String(value))) return undefined;
  if (value === 0 || value > Number.MAX_SAFE_INTEGER) return "value";
  // Programs that print 17 digits write the double 0.1 as 0.10000000000000001.
  return isSpeltBy(value.toPrecision(17)) ? undefined : "fraction";
}

function* numbersIn(node: Node | undefined, path: Path): Generator<[Node, Path]> {
  if (node?.type === "number") yield [node, path];
  for (const [index, child] of node?.children?.entries() ?? []) {
    if (child.type === "property") yield* numbersIn(child.children?.[1], [...path, keyOf(child)]);
    else yield* numbersIn(child, [...path, index]);
  }
}

function hasSuspect(text: string): boolean {
  return LONG_EXPONENT.test(text) || (text.match(MANY_DIGITS)?.some(lossOf) ?? false);
}

/** A search of the text comes first, so that a clean file needs no tree. */
export function inexactNumbers({ text, tree }: JsonDocument): InexactNumber[] {
  if (!hasSuspect(text)) return [];
  return [...numbersIn(tree(), [])].flatMap(([node, path]) => {
    const written = text.slice(node.offset, endOf(node));
    const loses = lossOf(written);
    return loses ? [{ path, written, value: Number(written), loses }] : [];
  });
}
