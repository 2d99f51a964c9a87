import type { JsonObject } from "./value";

/** How a file is laid out, so that what is added to it looks as if its author wrote it. */
export interface TextStyle {
  lineEnd: string;
  /** One level of indentation; empty in a file on one line. */
  indent: string;
}

export function styleOf(text: string): TextStyle {
  return {
    lineEnd: /\r\n?|\n/.exec(text)?.[0] ?? "\n",
    indent: /[\r\n]([ \t]+)["{[]/.exec(text)?.[1] ?? (/[\r\n]\s*\S/.test(text) ? "  " : ""),
  };
}

export function lineStartAt(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
  return start;
}

export function indentationAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStartAt(text, offset), offset))?.[0] ?? "";
}

const LONGEST_LINE = 90;

/** `value` as text for a line that starts with `indentation`. What is short and flat stays on that line. */
export function formatValue(value: unknown, layout: TextStyle, indentation = ""): string {
  if (layout.indent === "" || typeof value !== "object" || value === null) return JSON.stringify(value);
  const [inner, isList] = [indentation + layout.indent, Array.isArray(value)];
  const members: string[] = [];
  let isFlat = true;
  for (const key of Object.keys(value)) {
    const item = (value as JsonObject)[key];
    if (item === undefined) continue;
    isFlat &&= typeof item !== "object";
    members.push((isList ? "" : `${JSON.stringify(key)}: `) + formatValue(item, layout, inner));
  }
  const [open, close] = isList ? ["[", "]"] : ["{", "}"];
  if (members.length === 0) return open + close;
  if (isFlat) {
    const inline = isList ? `[${members.join(", ")}]` : `{ ${members.join(", ")} }`;
    if (indentation.length + inline.length <= LONGEST_LINE) return inline;
  }
  const { lineEnd } = layout;
  return `${open}${lineEnd}${inner}${members.join(`,${lineEnd}${inner}`)}${lineEnd}${indentation}${close}`;
}

/** A whole new file. */
export const formatFile = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
