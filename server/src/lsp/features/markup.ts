import type { MarkupContent, MarkupKind } from "vscode-languageserver/node";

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
