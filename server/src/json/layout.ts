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

const isFlat = (value: unknown): boolean =>
  typeof value !== "object" || value === null || Object.values(value).every((item) => typeof item !== "object");

/** `value` as text for a line that starts with `indentation`. What is short and flat stays on that line. */
export function formatValue(value: unknown, layout: TextStyle, indentation = ""): string {
  if (layout.indent === "") return JSON.stringify(value);
  if (isFlat(value)) {
    const inline = JSON.stringify(value, null, 1).replace(/\n */g, " ");
    const text = Array.isArray(value) && value.length > 0 ? `[${inline.slice(2, -2)}]` : inline;
    if (typeof value !== "object" || indentation.length + text.length <= 90) return text;
  }
  const inner = indentation + layout.indent;
  const [open, close] = Array.isArray(value) ? ["[", "]"] : ["{", "}"];
  const members = Object.entries(value ?? {})
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => inner + (open === "{" ? `${JSON.stringify(key)}: ` : "") + formatValue(item, layout, inner));
  return [open, members.join(`,${layout.lineEnd}`), indentation + close].join(layout.lineEnd);
}

/** A whole new file. */
export const formatFile = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
