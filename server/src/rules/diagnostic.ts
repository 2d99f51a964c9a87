import type { JsonDocument } from "../json/document";
import { indexLines } from "../json/lines";
import { spanAt } from "../json/locate";
import { toPointer } from "../json/pointer";
import type { Finding, Severity } from "./rule";

/** A finding with its place in the text. Lines and columns count from 1, in UTF-16 units. */
export interface Diagnostic {
  rule: string;
  severity: Severity;
  message: string;
  pointer: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  /** For a code frame: its first line or, of a long one, the part that starts at `column`. */
  excerpt: { text: string; column: number };
}

export interface FileDiagnostics {
  file: string;
  diagnostics: Diagnostic[];
}

const EXCERPT = { before: 40, length: 120 };

/** In the order of `findings`. `firstLine` is where the document starts in its file. */
export function locateFindings(document: JsonDocument, findings: readonly Finding[], firstLine = 1): Diagnostic[] {
  if (findings.length === 0) return [];
  const lines = indexLines(document.text);
  return findings.map(({ rule, severity, message, path, anchor, span, isConcealed }) => {
    const { offset, length } = span ?? spanAt(document, path, anchor);
    const [start, end] = [lines.positionAt(offset), lines.positionAt(offset + length)];
    const text = lines.text(start.line);
    const cut = text.length > EXCERPT.length ? Math.max(0, start.column - 1 - EXCERPT.before) : 0;
    const shown = text.slice(cut, cut + EXCERPT.length);
    return {
      rule,
      severity,
      message,
      pointer: toPointer(path),
      line: start.line + firstLine - 1,
      column: start.column,
      endLine: end.line + firstLine - 1,
      endColumn: end.column,
      // A configuration's line may hold a key that was pasted there by mistake.
      excerpt: { text: isConcealed || path[0] === "agents" || /api_?key/i.test(shown) ? "" : shown, column: cut + 1 },
    };
  });
}

export const byPosition = (a: Diagnostic, b: Diagnostic): number => a.line - b.line || a.column - b.column;
