import type { MarkupContent, MarkupKind } from "vscode-languageserver/node";

type Part = string | false | undefined;

export const paragraphs = (...parts: Part[]): string => parts.filter(Boolean).join("\n\n");

/** A list of the facts that have a value. */
export const facts = (entries: Record<string, Part>): string =>
  Object.entries(entries)
    .flatMap(([name, value]) => (value ? `- ${name}: ${value}` : []))
    .join("\n");

export const table = (head: string[], rows: (string | number)[][]): string =>
  [head, head.map(() => ":--"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

/** Undoes the little Markdown that we write: escapes, code, bold, links and a table's rule. */
const asPlainText = (markdown: string): string =>
  markdown.replace(
    /\\(.)|`([^`]*)`|\[((?:\\.|[^\]])*)\]\([^)]*\)|\*\*|\n(?:\| :-- )+\|/g,
    (_, escaped?: string, code?: string, label?: string) => escaped ?? code ?? asPlainLabel(label),
  );

const asPlainLabel = (label: string | undefined) => (label ? asPlainText(label) : "");

/** `formats` are those that the client can show. */
export const toMarkup = (markdown: string, formats: MarkupKind[] | undefined): MarkupContent =>
  formats?.includes("markdown")
    ? { kind: "markdown", value: markdown }
    : { kind: "plaintext", value: asPlainText(markdown) };
